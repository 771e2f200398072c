"""Entries' machine code on disk. Processes that start together compile each entry only once."""

import functools
import gc
import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import caching, event, registry, sigutils
from numba.core.runtime import rtsys

PATIENCE_SECONDS = 300  # for another process's compile, since that process may be suspended
_IMPORT = re.compile(rb"\nfrom (fiefdom[\w.]*) import")


class Entry(registry.CPUDispatcher):  # type: ignore[misc]
    """Numba's dispatcher, which waits for a compile that another process has begun."""

    def enable_caching(self) -> None:
        with suppress(RuntimeError):  # no folder can be written
            self._cache = _Cache(self.py_func)

    def compile(self, signature: Any) -> Any:
        if not isinstance(self._cache, _Cache) or self._cache.holds(signature, self.targetctx):
            return super().compile(signature)
        # The wait counts as compiling: it is announced, and no training budget is charged for it.
        compiling = event.trigger_event("numba:compile", {"dispatcher": self})
        with compiling, self._cache.locked(), _collector_paused():
            return super().compile(signature)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A compile makes millions of objects, which the collector would search again and again."""
    with ExitStack() as afterwards:
        if gc.isenabled():
            afterwards.callback(gc.enable)
        gc.disable()
        yield


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    """Numba notices changes to an entry's own file alone, so the folder's name covers the rest."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        root = os.environ.get("FIEFDOM_CACHE_DIR") or platformdirs.user_cache_dir("fiefdom")
        self._cache_path = str(Path(root, _digest(function.__module__)).absolute())


class _Files(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = [_Locator]


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Files

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Or a routine would be compiled once to be linked, and again to be called from Python."""
        return super()._index_key(tuple(sigutils.normalize_signature(signature)[0]), codegen)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that a compile can need, which is a third of a start."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def holds(self, signature: Any, context: Any) -> bool:
        with suppress(OSError):  # Windows refuses to open an index that is being replaced
            return self._index_key(signature, context.codegen()) in self._cache_file._load_index()
        return False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The lock only saves work, so where it cannot be had the compile goes ahead."""
        from filelock import FileLock  # slow to import, and most runs compile nothing

        path = Path(self.cache_path, f"{self._impl.filename_base}.lock")
        with ExitStack() as held:
            with suppress(OSError, NotImplementedError):
                held.enter_context(FileLock(path, timeout=PATIENCE_SECONDS))
            yield


def _digest(module: str) -> str:
    """Of a module's source, and of all of Fiefdom's that it imports."""
    modules, sources = [module], hashlib.sha256()
    for name in modules:
        digest, imported = _read(name)
        sources.update(digest)
        modules += [other for other in imported if other not in modules]
    return sources.hexdigest()[:16]


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """The digest of a module's own source, and the modules of Fiefdom's that it imports."""
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    files = sorted(path.parent.glob("*.py")) if path.name == "__init__.py" else [path]
    source = b"".join(b"\n" + file.read_bytes() for file in files if file.is_file())
    imported = dict.fromkeys(name.decode() for name in _IMPORT.findall(source))
    return hashlib.sha256(source).digest(), list(imported)
