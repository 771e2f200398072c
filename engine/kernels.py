"""How Python becomes machine code: the two decorators, and the cache of what they compile.

A `@kernel` is compiled when compiled code calls it, and is plain Python when Python calls it.
An `@entry` is where Python crosses into compiled code. Neither may allocate: with no reference
counts to keep, handing a record to a helper costs next to nothing.
"""

import functools
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

from fiefdom.engine.compiler import WholeProgram, register_kernel

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT
_OPTIONS = {
    "_nrt": False,
    "boundscheck": True,
    "nogil": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}
_IMPORT = re.compile(rb"^from (fiefdom[\w.]*) import", re.MULTILINE)
_entries: set[Any] = set()


def kernel(function: Function) -> Function:
    """Let compiled code call `function`."""
    register_kernel(function, checked=True)
    return function


def unchecked(function: Function) -> Function:
    """A hot kernel, with no bounds checks. What it writes may overlap no other argument."""
    register_kernel(function, checked=False)
    return function


def inlined(function: Function) -> Function:
    """An unchecked kernel that is always copied into its callers, so that constants fold."""
    register_kernel(function, checked=False, inline=True)
    return function


def vectorised(function: Function) -> Function:
    """An unchecked kernel whose loop is long or of fixed length, which Numba optimises apart."""
    options = _OPTIONS | {"boundscheck": False, "no_cpython_wrapper": True}
    return cast(Function, register_jitable(**options)(function))


def entry(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the result on disk."""
    if not COMPILED:
        return function
    folder = _cache_folder(function.__module__)
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiler = numba.njit(cache=folder is not None, pipeline_class=WholeProgram, **_OPTIONS)
        dispatcher = compiler(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    _entries.add(dispatcher)
    return cast(Function, dispatcher)


def _cache_folder(module: str) -> Path | None:
    """Numba notices changes to an entry's own file alone, so the folder's name covers the rest."""
    modules, sources = [module], hashlib.sha256()
    for name in modules:
        source = _source(name)
        sources.update(source)
        imported = dict.fromkeys(match.decode() for match in _IMPORT.findall(source))
        modules += [other for other in imported if other not in modules]
    root = os.environ.get("FIEFDOM_CACHE_DIR") or platformdirs.user_cache_dir("fiefdom")
    folder = Path(root) / sources.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@functools.cache
def _source(module: str) -> bytes:
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    files = sorted(path.parent.glob("*.py")) if path.name == "__init__.py" else [path]
    return b"".join(file.read_bytes() for file in files if file.is_file())


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause of a first compile."""

    announced = False

    def on_start(self, compile_event: Any) -> None:
        if not self.announced and compile_event.data["dispatcher"] in _entries:
            self.announced = True
            print(
                "fiefdom: compiling for first use, which takes up to a minute; "
                "later runs start at once",
                file=sys.stderr,
            )

    def on_end(self, compile_event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
