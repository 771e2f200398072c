"""Finding a user's agent class in a file or an importable module. That code is trusted: it runs."""

import hashlib
import importlib
import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from fiefdom.agents.base import AgentError
from fiefdom.agents.users import FORMS, UserAgent, describe_fault, form_of
from fiefdom.configs.errors import InputError, unknown


def is_importable(name: str) -> bool:
    if not all(part.isidentifier() for part in name.split(".")):
        return False
    try:
        return importlib.util.find_spec(name) is not None
    except (ImportError, ValueError):
        return False


class ImportedAgent(UserAgent):
    """A class from a module. It is pickled as where to find it."""

    def __init__(self, source: Path | str, class_name: str | None, options: dict[str, Any]) -> None:
        self.origin = source, class_name, options
        try:
            module = (
                _run_file(source) if isinstance(source, Path) else importlib.import_module(source)
            )
        except (Exception, SystemExit) as error:
            raise AgentError(f"{source}: {describe_fault(error)}") from error
        kind = _find_class(module, str(source), class_name)
        try:
            inspect.signature(kind).bind(**options)
        except TypeError as error:
            raise InputError(
                f"{source}: {kind.__name__}{inspect.signature(kind)}: {error}"
            ) from None
        super().__init__(kind, options)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.origin, {"label": self.label, "name": self.name}


def _run_file(path: Path) -> ModuleType:
    """Import a file once for each content. It may import its neighbours, and shares none of them."""
    content = hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:16]
    name, folder = f"fiefdom_agent_{content}", str(path.parent)
    if name in sys.modules:
        return sys.modules[name]
    known = set(sys.modules)
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    sys.path.insert(0, folder)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    finally:
        sys.path.remove(folder)
        for other in set(sys.modules) - known - {name}:
            if _is_neighbour(other, path.parent):
                del sys.modules[other]
    sys.path.append(folder)  # for what it imports later, as it plays
    return module


def _is_neighbour(module: str, folder: Path) -> bool:
    top = folder / module.partition(".")[0]
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    return file == top.with_suffix(".py") or file.is_relative_to(top)


def _find_class(module: ModuleType, source: str, class_name: str | None) -> type:
    classes = {
        name: value
        for name, value in vars(module).items()
        if isinstance(value, type) and form_of(value)
    }
    if class_name is not None:
        if class_name not in classes:
            raise InputError(f"{source}: {unknown('agent class', class_name, classes)}")
        return classes[class_name]
    own = {kind for kind in classes.values() if kind.__module__ == module.__name__}
    candidates = own or set(classes.values())
    if not candidates:
        raise InputError(f"{source}: no class in it has a method {' or '.join(FORMS)}")
    if len(candidates) > 1:
        names = sorted(kind.__name__ for kind in candidates)
        raise InputError(f"{source}: holds {', '.join(names)}; name one, as in {source}:{names[0]}")
    return candidates.pop()
