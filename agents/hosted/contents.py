"""Which files make up a user's agent. They are found by reading its code, never by running it."""

import ast
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder, all_suffixes
from importlib.util import find_spec
from pathlib import Path

from ..users.agent import is_library

# What a tournament writes, which is no part of an agent that lies beside it.
RESULTS_FILE, LOCK_FILE = "results.sqlite", "results.lock"
CSV_FILE, REPORT_FILE = "games.csv", "report.html"
_LOG_FILES = "logs/*-????????.log"

_FOREIGN_MARKS = (RESULTS_FILE, "pyvenv.cfg", "conda-meta")  # a folder with one is no agent's
_CLUTTER = ("__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
_IMPORTERS = ("import_module", "__import__")


def folder_files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """All files under `folder`, but for hidden ones, caches, environments and tournaments."""
    if folder.resolve() in above:  # a link back up the tree
        return
    for path in _entries(folder):
        if os.path.isdir(path):
            yield from folder_files(path, above | {folder.resolve()})
        elif os.path.isfile(path):
            yield path


def script_files(root: Path, first: Iterable[Path], texts: Iterable[str] = ()) -> set[Path]:
    """The `first` files, what they import from `root`, and the files there that they name.

    A file is named by a string in the code or among `texts`, or by one for each part of its path.
    """
    found, waiting, strings = set(), list(first), set(texts)
    while waiting:
        file = waiting.pop()
        if file in found:
            continue
        found.add(file)
        for node in _nodes(file):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                strings.add(node.value)
            for start, name in _imports(node, root, file):
                waiting += _module_files(start, name)
    names = {part for text in strings for part in text.replace("\\", "/").split("/")}
    return found | set(_named_files(root, names))


def module_files(name: str) -> tuple[Path, set[Path]] | None:
    """The folder that an importable module is found from, and its files; None if there is none."""
    specs = _locate(name)
    if not specs or not specs[-1].has_location:
        return None
    file = Path(str(specs[-1].origin))
    root = file.parents[len(specs) - 1 + (specs[-1].submodule_search_locations is not None)]
    own = {file, *_module_files(root, name)}
    return root, own if is_library(root) else script_files(root, own)


def _locate(name: str) -> list[ModuleSpec]:
    """A spec for each part of a dotted name. `find_spec` alone would run the packages' code."""
    top, *rest = name.split(".")
    if not all(part.isidentifier() for part in (top, *rest)):
        return []
    try:
        spec = find_spec(top)
    except ValueError:  # it is loaded and has no spec, like `__main__`
        return []
    specs = []
    while spec:
        specs.append(spec)
        if not rest:
            return specs
        spec = PathFinder.find_spec(rest.pop(0), list(spec.submodule_search_locations or ()))
    return []


def _entries(folder: Path) -> list[Path]:
    written = (CSV_FILE, REPORT_FILE) if os.path.exists(folder / RESULTS_FILE) else ()
    return [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", RESULTS_FILE, LOCK_FILE))
        and path.name not in (*_CLUTTER, *written)
        and not path.match(_LOG_FILES)
        and not any(os.path.exists(path / mark) for mark in _FOREIGN_MARKS)
    ]


def _named_files(folder: Path, names: set[str], depth: int = 8) -> Iterator[Path]:
    for path in _entries(folder):
        if path.name in names and os.path.isfile(path):
            yield path
        elif path.name in names and os.path.isdir(path) and depth:
            yield from _named_files(path, names, depth - 1)


def _nodes(file: Path) -> Iterable[ast.AST]:
    if file.suffix != ".py":
        return ()
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.walk(ast.parse(file.read_bytes()))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()  # importing it will say what is wrong


def _imports(node: ast.AST, root: Path, file: Path) -> Iterator[tuple[Path, str]]:
    """The dotted names that a statement may import, each with the folder that it starts from."""
    names: list[str] = []
    match node:
        case ast.Import(names=aliases):
            names = [alias.name for alias in aliases]
        case ast.ImportFrom(module=module, names=aliases, level=level):
            names = [f"{module or ''}.{alias.name}".lstrip(".") for alias in aliases]
            if level:
                start = file.parents[min(level, len(file.parents)) - 1]
                yield from ((start, name) for name in names if start.is_relative_to(root))
                return
        case ast.Call(
            func=ast.Name(id=called) | ast.Attribute(attr=called),
            args=[ast.Constant(value=str(name)), *_],
        ) if called in _IMPORTERS:
            names = [name]
    shared = {"fiefdom", *sys.stdlib_module_names} if names else ()
    yield from ((root, name) for name in names if name.partition(".")[0] not in shared)


def _module_files(folder: Path, name: str) -> Iterator[Path]:
    """The file of a module, or all of the package that it is in."""
    for part in name.split("."):
        if not part.isidentifier():
            return
        if os.path.isfile(folder / part / "__init__.py"):
            yield from folder_files(folder / part)
            return
        candidates = (folder / f"{part}{suffix}" for suffix in all_suffixes())
        yield from filter(os.path.isfile, candidates)
        folder /= part
