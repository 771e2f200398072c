"""A hash of a Python object that is the same in every process, and a pickle that travels.

A pickle's own bytes will not do for the hash: they hold file names, line numbers, addresses, and
the order in which a set happened to fall.
"""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from ..base import Agent, Parameter
from ..users.agent import is_library

# What Python keeps in a class for its own use.
_BOOKKEEPING = {
    "__dict__",
    "__doc__",  # a dataclass's holds its defaults as text, with sets in any order
    "__firstlineno__",
    "__module__",
    "__slotnames__",
    "__weakref__",
}
# Stored tournaments know entrants by these hashes, so Fiefdom's public names count as being in the
# modules that first held them.
_FIRST_MODULES = {
    name: f"fiefdom.{module}"
    for module, names in {
        "agents.search.rollouts": "roll_out",
        "configs.scenario": "Scenario",
        "engine.calculator": "BattleResult battle",
        "engine.codes": "Refusal",
        "engine.knowledge": "Knowledge",
        "engine.orders": "Attack Downgrade Exchange Found Recall Research Support Train Upgrade "
        "OrderRefusedError parse_order",
        "engine.plain_view": "View",
        "engine.world": "World",
        "envs.batch": "Step",
    }.items()
    for name in names.split()
}


def fingerprint(value: object) -> str:
    """A hash of data, and of the user's own code that it uses. A library counts by name alone."""
    return _Reader().digest(value).hex()[:16]


def pickle_with_code(value: object) -> bytes:
    """A pickle that holds the user's own classes and functions, where it can, not their names."""
    reader = _Reader()
    reader.digest(value)
    names = (reader.modules & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names]
    try:
        with suppress(Exception):  # a module may hold a lock, say, and then goes by name
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            return bytes(cloudpickle.dumps(value))
    finally:
        for module in modules:
            with suppress(ValueError):
                cloudpickle.unregister_pickle_by_value(module)
    return bytes(cloudpickle.dumps(value))


class _Reader:
    def __init__(self) -> None:
        self.modules: set[str] = set()  # the user's own, among those met
        self._met: dict[int, tuple[object, bytes]] = {}  # holding an object keeps its id its own

    def digest(self, value: Any) -> bytes:
        kind = type(value)
        if value is None or kind in (bool, int, float, complex, str):
            return hashlib.sha256(ascii(value).encode()).digest()
        if kind in (bytes, bytearray):
            return hashlib.sha256(b"bytes " + value).digest()
        if id(value) not in self._met:
            self._met[id(value)] = value, b"cycle"
            parts = [self.digest(part) for part in self._parts(value)]
            joined = b"".join(sorted(parts) if isinstance(value, set | frozenset) else parts)
            self._met[id(value)] = value, hashlib.sha256(kind.__name__.encode() + joined).digest()
        return self._met[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple) or isinstance(value, set | frozenset | Parameter):
            return list(value)
        if type(value) is dict:
            return list(value.items())
        if (torch := sys.modules.get("torch")) and torch.is_tensor(value):
            return [value.detach().cpu().double().numpy()]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, value.tobytes()]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names]
        if isinstance(value, ModuleType):
            own = self._is_users(value.__name__)
            names = [name for name in vars(value) if own and not name.startswith("__")]
            return [value.__name__, {name: vars(value)[name] for name in names}]
        if isinstance(value, type | FunctionType):
            if not self._is_users(value.__module__):
                moved = _FIRST_MODULES if str(value.__module__).startswith("fiefdom.") else {}
                return [moved.get(value.__qualname__, value.__module__), value.__qualname__]
            return _class_parts(value) if isinstance(value, type) else _function_parts(value)
        return [value.content()] if isinstance(value, Agent) else _state(value)

    def _is_users(self, name: str | None) -> bool:
        top = str(name).partition(".")[0]
        file = getattr(sys.modules.get(str(name)), "__file__", None)
        if top == "fiefdom" or top in sys.stdlib_module_names:
            return False
        if name != "__main__" and file and is_library(file):
            return False
        self.modules.add(str(name))
        return True


def _class_parts(kind: type) -> list[Any]:
    members = {name: one for name, one in vars(kind).items() if name not in _BOOKKEEPING}
    return [kind.__name__, kind.__bases__, members]


def _function_parts(function: FunctionType) -> list[Any]:
    used = sorted(set(_names(function.__code__)) & function.__globals__.keys())
    outside = {name: function.__globals__[name] for name in used if not name.startswith("__")}
    defaults = function.__defaults__, function.__kwdefaults__
    return [function.__code__, defaults, function.__closure__, outside]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _state(value: Any) -> list[Any]:
    """What pickle would store of it."""
    if isinstance(value, cached_property):
        return [value.func]
    if hasattr(type(value), "cache_info"):  # a function under `functools.cache`
        return [value.__wrapped__]
    reducer = cloudpickle.Pickler.dispatch_table.get(type(value))
    try:
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:
        return []  # such as a lock, which says nothing of how an agent plays
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]
