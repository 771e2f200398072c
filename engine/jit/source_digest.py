"""A digest of the sources that a function's machine code can come from.

They are its own file and, in turn, what that imports from Fiefdom, from its own package or from
its own folder. Only unindented imports count, since compiled code reaches globals alone. A pattern
finds them: to parse every file would slow each start.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

_IMPORT = re.compile(r"\n(?:from +([\w.]+) +)?import *(\((?:#.*\n|[^)#])*\)|(?:.*\\\r?\n)*.*)")
_NAME = re.compile(r"[\w.]+")


class _Source(NamedTuple):
    digest: bytes
    imports: list[str]
    spec: object  # of the module as it was read. A reload replaces it


_sources: dict[str, _Source] = {}  # as first read, since a later edit does not change what runs


def source_digest(function: Callable[..., Any]) -> bytes:
    """Raise `OSError` if the function has no file, as in a notebook."""
    own = _read(Path(function.__code__.co_filename), function.__globals__.get("__package__"), None)
    digest, modules = hashlib.sha256(own.digest), list(own.imports)
    seen = set(modules)
    for name in modules:
        source = _source_of(name)
        digest.update(source.digest)
        modules += [other for other in source.imports if other not in seen]
        seen.update(source.imports)
    return digest.digest()


def _source_of(module: str) -> _Source:
    spec = getattr(sys.modules.get(module), "__spec__", None)
    if module not in _sources or _sources[module].spec is not spec:
        path = _file_of(module)
        if path is None:  # a package with no `__init__`
            return _Source(b"", [], spec)
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        _sources[module] = _read(path, package, spec)
    return _sources[module]


def _read(path: Path, package: str | None, spec: object) -> _Source:
    source, package = path.read_bytes(), package or ""
    followed = ("fiefdom", package.partition(".")[0])
    imports = [
        name
        for name in dict.fromkeys(_imports(source.decode(errors="replace"), package))
        if name.partition(".")[0] in followed or (not package and _lies_in(path.parent, name))
    ]
    return _Source(hashlib.sha256(source).digest(), imports, spec)


def _imports(source: str, package: str) -> Iterator[str]:
    for origin, listed in _IMPORT.findall(f"\n{source}"):
        if not origin:  # `import a.b` gives the use of both `a` and `a.b`
            for name in _NAME.findall(listed):
                yield from accumulate(name.split("."), "{}.{}".format)
            continue
        with suppress(ImportError):  # a line of a docstring may look like a relative import
            origin = resolve_name(origin, package)
            yield origin
            if _folders_of(origin):
                members = (f"{origin}.{name}" for name in _NAME.findall(listed))
                yield from filter(_file_of, members)


def _lies_in(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    return os.path.isfile(f"{folder}/{top}.py") or os.path.isdir(f"{folder}/{top}")


def _file_of(module: str) -> Path | None:
    """Also of one that has yet to be imported, so that the order of imports makes no difference."""
    if module in sys.modules:
        file = getattr(sys.modules[module], "__file__", None)
        return Path(file) if file else None
    parent, _, name = module.rpartition(".")
    spec = PathFinder.find_spec(name, _folders_of(parent))
    return Path(spec.origin) if spec and spec.origin else None


def _folders_of(package: str) -> list[str]:
    """Where its modules lie. None do in a plain module."""
    if package in sys.modules:
        return list(vars(sys.modules[package]).get("__path__", ()))
    file = _file_of(package) if package else None
    return [str(file.parent)] if file and file.stem == "__init__" else []
