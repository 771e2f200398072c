"""Finding a user's class in a file or an importable module. That code is trusted: it runs.

Many agents have a `utils.py`. So each file is loaded inside a private package that stands for its
folder, and an `import utils` in that package, whenever it runs, finds the package's own.
"""

import builtins
import hashlib
import importlib
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from fiefdom.configs.errors import InputError, unknown

from ..base import AgentError
from .agent import FORMS, UserAgent, describe_fault, form_of

PREFIX = "fiefdom_agent_"  # of the private packages


def is_importable(name: str) -> bool:
    if not all(part.isidentifier() for part in name.split(".")):
        return False
    try:
        return find_spec(name) is not None
    except ModuleNotFoundError as error:
        return not f"{name}.".startswith(f"{error.name}.")  # else its package lacks a library
    except (Exception, SystemExit):
        return True  # its package is there and broken, which importing it will report


class ImportedAgent(UserAgent):
    """A class from a module. It is pickled as where to find it."""

    def __init__(self, source: Path | str, class_name: str | None, options: dict[str, Any]) -> None:
        self.origin = source, class_name, options
        what = f"has a method {' or '.join(FORMS)}"
        kind = find_class(load_module(source), str(source), class_name, form_of, what)
        try:
            inspect.signature(kind).bind(**options)
        except TypeError as error:
            raise InputError(
                f"{source}: {kind.__name__}{inspect.signature(kind)}: {error}"
            ) from None
        super().__init__(kind, options)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.origin, {"label": self.label, "name": self.name}


def load_module(source: Path | str) -> ModuleType:
    """Run a Python file, or import a module by its name."""
    try:
        return _run_file(source) if isinstance(source, Path) else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise AgentError(f"{source}: {describe_fault(error)}") from error


def find_class(
    module: ModuleType,
    source: str,
    class_name: str | None,
    fits: Callable[[type], object],
    what: str,
) -> type:
    """The class of this name, or else the only one that `fits`. `what` says in words which do."""
    classes = {
        name: one for name, one in vars(module).items() if isinstance(one, type) and fits(one)
    }
    if class_name is not None:
        if class_name not in classes:
            raise InputError(f"{source}: {unknown('class', class_name, classes)}")
        return classes[class_name]
    own = {kind for kind in classes.values() if kind.__module__ == module.__name__}
    candidates = own or set(classes.values())
    if not candidates:
        raise InputError(f"{source}: no class in it {what}")
    if len(candidates) > 1:
        names = sorted(kind.__name__ for kind in candidates)
        raise InputError(f"{source}: holds {', '.join(names)}; name one, as in {source}:{names[0]}")
    return candidates.pop()


def _run_file(path: Path) -> ModuleType:
    """Run a file once for each content. Its name is the same in every process, as pickle needs."""
    package = PREFIX + hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]
    name = f"{package}.{path.stem.replace('.', '_')}"
    if name in sys.modules:
        return sys.modules[name]
    _add_package(package, str(path.parent))
    loader = _AgentLoader(name, str(path))
    spec = spec_from_loader(name, loader, is_package=False)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _add_package(package: str, folder: str) -> None:
    spec = ModuleSpec(package, None)
    spec.submodule_search_locations = [folder]
    sys.modules[package] = module_from_spec(spec)
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    if folder not in sys.path:
        sys.path.append(folder)  # for libraries that import by name on the agent's behalf


class _Finder:
    """Gives `_AgentLoader` the Python files of the private packages."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _AgentLoader(name, spec.loader.path)
        return spec


_FINDER = _Finder()


class _AgentLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        importer = partial(_import, self.name.partition(".")[0])
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importer}
        # From source, since cached bytecode misses an edit that is made within the same second.
        exec(self.source_to_code(self.get_data(self.path), self.path), vars(module))


def _import(
    package: str,
    name: str,
    globals: Any = None,
    locals: Any = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> ModuleType:
    top = name.partition(".")[0]
    if level or not _is_private(package, top):
        return __import__(name, globals, locals, fromlist, level)
    module = __import__(f"{package}.{name}", globals, locals, fromlist)
    return module if fromlist else sys.modules[f"{package}.{top}"]


@cache
def _is_private(package: str, name: str) -> bool:
    """Whether `name` is a neighbour. One that the program itself has imported stays shared."""
    [folder] = sys.modules[package].__path__
    neighbour = PathFinder.find_spec(name, [folder])
    if neighbour is None or name in sys.stdlib_module_names:
        return False
    if neighbour.origin is None:  # a bare folder, which gives way to any real module, as usual
        return name not in sys.modules and getattr(find_spec(name), "origin", None) is None
    loaded = getattr(sys.modules.get(name), "__file__", None)
    return loaded is None or os.path.realpath(loaded) != os.path.realpath(neighbour.origin)
