"""A user's own `nn.Module` as a network. It is named as an agent is, and its code is trusted."""

import importlib
from dataclasses import replace
from pathlib import Path
from typing import Self, cast

import torch
from torch import Tensor, nn

from fiefdom.configs.errors import InputError
from fiefdom.configs.limits import MAX_PLANE_RADIUS

from ..spec_syntax import Spec, parse_spec
from ..users.agent import copy_agent, describe_fault, map_radius_of
from ..users.modules import find_class, is_importable, load_module
from .architecture import NetworkNames
from .model import TRIAL_ROWS
from .networks import Network, NetworkInputs, NetworkOutputs


class UserNetwork(Network):
    """The class is made with the `NetworkNames`, and then the spec's parameters.

    Its `forward` takes the features, then any planes and any memory. It returns the logits, the
    values, and then any memory.
    """

    def __init__(self, spec: Spec, names: NetworkNames) -> None:
        super().__init__()
        self.spec, self.options = spec, spec.parsed_options()
        self.features, self.actions, kind = len(names.features), len(names.actions), _class_of(spec)
        try:
            self.module = kind(names, **self.options)
        except Exception as error:
            raise self._fault(describe_fault(error)) from error
        self.map_radius = map_radius_of(self.module)
        self.memory_size = getattr(self.module, "memory_size", 0)
        self.eval()  # PPO compares chances over time, which dropout and batch statistics would blur
        self._try_out(len(names.planes))

    @classmethod
    def as_stored(cls, spec: str, code: str | None, names: NetworkNames, source: Path) -> Self:
        """With the class and parameters of a file's `spec`, from the `code` that the user named."""
        stored = parse_spec(spec)
        if code is None:
            raise InputError(
                f"{source}: its network is a class of your own, and opening a file runs no code. "
                f"If you trust it, add :network=FILE, where that holds its class. "
                f"In training it came from {stored.source!r:.200}"
            )
        named = parse_spec(code)
        with torch.random.fork_rng([]):
            class_name = named.class_name or stored.class_name
            return cls(replace(stored, source=named.source, class_name=class_name), names)

    def forward(self, inputs: NetworkInputs, valued: bool = True) -> NetworkOutputs:
        features, planes, memory = inputs
        given = [features] + [planes] * bool(self.map_radius) + [memory] * bool(self.memory_size)
        rows = len(features)
        try:
            outputs = self.module(*given)
        except Exception as error:
            raise self._fault(describe_fault(error)) from error
        wanted = {"logits": (rows, self.actions), "values": (rows,)}
        wanted |= {"memory": (rows, self.memory_size)} if self.memory_size else {}
        if not isinstance(outputs, tuple) or len(outputs) != len(wanted):
            raise self._fault(f"forward must return a tuple of {', '.join(wanted)}")
        for (name, shape), output in zip(wanted.items(), outputs, strict=True):
            found = tuple(output.shape) if isinstance(output, Tensor) else type(output).__name__
            if found != shape and (name, found) != ("values", (rows, 1)):
                raise self._fault(
                    f"for {rows} rows, the shape of its {name} is {found}, not {shape}"
                )
        memory = outputs[2] if self.memory_size else memory
        return NetworkOutputs(outputs[0], outputs[1].reshape(rows), memory)

    def clone(self) -> Self:
        try:
            return cast(
                Self, copy_agent(self)
            )  # it allows for tensors that a forward pass has left
        except InputError as error:
            raise self._fault(f"it cannot be copied ({error.__cause__!s:.120})") from error

    def _try_out(self, planes: int) -> None:
        radius, size = self.map_radius, self.memory_size
        if radius is not None and not (type(radius) is int and 1 <= radius <= MAX_PLANE_RADIUS):
            raise self._fault(f"map_radius is 1 to {MAX_PLANE_RADIUS} tiles, not {radius!r:.60}")
        if type(size) is not int or size < 0:
            raise self._fault(f"memory_size is a whole number, not {size!r:.60}")
        side = 2 * radius + 1 if radius else 0
        shapes = (self.features,), (planes, side, side), (size,)
        with torch.enable_grad():
            outputs = self.clone()(
                NetworkInputs(*(torch.zeros(TRIAL_ROWS, *shape) for shape in shapes))
            )
        if not outputs.logits.requires_grad:
            raise self._fault("its logits depend on no parameter that can be trained")

    def _fault(self, cause: str) -> InputError:
        return InputError(f"network {self.spec.describe(self.spec.source)}: {cause}")


def spec_of(kind: type) -> str:
    """The spec that finds this class again."""
    found = getattr(importlib.import_module(kind.__module__), kind.__qualname__, None)
    if found is not kind:
        raise InputError(f"network {kind.__name__}: define it at the top level of a module")
    return f"{kind.__module__}:{kind.__name__}"


def _class_of(parts: Spec) -> type[nn.Module]:
    source = parts.python_file() or parts.source
    if isinstance(source, str) and not is_importable(source):
        raise InputError(f"network {parts.source}: no such Python file or module")
    module, what = load_module(source), "is a torch.nn.Module"
    return find_class(module, parts.source, parts.class_name, _is_module, what)


def _is_module(kind: type) -> bool:
    return issubclass(kind, nn.Module)
