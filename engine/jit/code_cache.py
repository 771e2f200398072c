"""Entries' machine code on disk. The cache only saves time, so no fault in it is an error.

Each file holds one entry for one signature, after a checksum. Its name is a digest of all that the
code depends on, so versions and machines that share a folder never touch each other's files.
Processes that start together compile each entry only once.
"""

import functools
import gc
import hashlib
import os
import pickle
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core import caching, compiler, config, event, registry, serialize, sigutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

from .linking import WholeProgram
from .source_digest import source_digest

PATIENCE_SECONDS = 300  # for another process's compile, since that process may be suspended
DAY = 24 * 3600
KEPT_DAYS = 30  # since a file was last used
_NOTICE = "compiling for first use, which takes up to a minute; the result is kept for later runs"
_OUR_FILES = re.compile(r"fiefdom-\w+-[0-9a-f]{32}\.(code|lock)")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CachedEntry(registry.CPUDispatcher):  # type: ignore[misc]
    """Numba's dispatcher, which waits for a compile that another process has begun."""

    def __init__(self, function: Callable[..., Any]) -> None:
        options = {"nopython": True, "nogil": True, "boundscheck": True, "error_model": "numpy"}
        options |= {"_nrt": False, "no_cfunc_wrapper": True}
        super().__init__(function, {}, options, WholeProgram)
        with suppress(OSError):  # it has no source file
            self._cache = _Cache(function, self.targetctx)

    def compile(self, signature: Any) -> Any:
        kinds, kept = _kinds(signature), isinstance(self._cache, _Cache)
        if kinds in self.overloads or (kept and self._cache.fetch(kinds)):
            return super().compile(signature)
        _say(_NOTICE)
        # The wait counts as compiling: it is announced, and no training budget is charged for it.
        compiling = event.trigger_event("numba:compile", {"dispatcher": self})
        with compiling, self._cache.locked(kinds) if kept else nullcontext(), _collector_paused():
            _load_declarations(self.targetctx)
            return super().compile(signature)


def timing_compiles(record: Callable[[float], object]) -> Any:
    """A context, on leaving which `record` is given the seconds of compiling, if there was any."""
    return event.install_timer("numba:compile", record)


def _load_declarations(context: Any) -> None:
    """Have Numba import its own parts and take in the new kernels, where Ctrl-C cannot reach.

    Cut short, it would never take in the rest, and every later compile would fail. Python raises
    `KeyboardInterrupt` in the main thread only, which passes it on once the other has ended.
    """
    if not global_compiler_lock.is_locked():  # or this thread is inside a compile already
        # As Python exits it starts no thread, and the compile does this work itself.
        with suppress(RuntimeError), ThreadPoolExecutor(1, "fiefdom") as helper:
            helper.submit(global_compiler_lock(context.refresh)).result()


def _kinds(signature: Any) -> tuple[Any, ...]:
    """With no return type, or an entry would compile once to be linked and again to be called."""
    return tuple(sigutils.normalize_signature(signature)[0])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The collector would spend a tenth of a compile on searching its millions of objects."""
    with ExitStack() as afterwards:
        if gc.isenabled():
            afterwards.callback(gc.enable)
        gc.disable()
        yield


class _Cache(caching.NullCache):  # type: ignore[misc]
    """One entry's files."""

    def __init__(self, function: Callable[..., Any], context: Any) -> None:
        self._function, self._context, self._sources = function, context, source_digest(function)
        self._fetched: dict[tuple[Any, ...], bytes] = {}
        chosen = os.environ.get("FIEFDOM_CACHE_DIR")
        self._chosen = Path(os.path.expanduser(chosen)).absolute() if chosen else None

    def fetch(self, kinds: tuple[Any, ...]) -> bool:
        """Read the code for `load_overload`, from no further than where it would be written."""
        name = self._name(kinds)
        for folder in _folders(self._chosen):
            if code := _read(folder / name):
                self._fetched[kinds] = code
                return True
            if _is_writable(folder):
                break
        return False

    def load_overload(self, signature: Any, context: Any) -> Any:
        kinds = _kinds(signature)
        if kinds not in self._fetched and not self.fetch(kinds):
            return None
        rtsys.initialize(context)  # Numba would import all that a compile can need: a slow start
        return compiler.CompileResult._rebuild(context, *pickle.loads(self._fetched.pop(kinds)))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # their addresses hold in this process alone
            return
        if path := self._destination(_kinds(signature)):
            _prune(path.parent)
            _write(path, serialize.dumps(result._reduce()))
        else:
            _say_not_kept("no folder can be written")

    @contextmanager
    def locked(self, kinds: tuple[Any, ...]) -> Iterator[None]:
        """The lock only saves work, so where it cannot be had the compile goes ahead."""
        from filelock import FileLock  # slow to import, and most runs compile nothing

        with ExitStack() as held:
            if path := self._destination(kinds):
                with suppress(OSError, NotImplementedError):
                    held.enter_context(FileLock(path.with_suffix(".lock"), PATIENCE_SECONDS))
            yield

    def _destination(self, kinds: tuple[Any, ...]) -> Path | None:
        folder = next(filter(_is_writable, _folders(self._chosen)), None)
        return folder / self._name(kinds) if folder else None

    def _name(self, kinds: tuple[Any, ...]) -> str:
        function = self._function
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        causes = (
            (self._sources, function.__module__, function.__qualname__),
            (function.__code__.co_firstlineno, function.__code__.co_code),
            cells and serialize.dumps(cells),
            [(type(kind).__name__, kind.name) for kind in kinds],
            (numba.__version__, llvmlite.__version__, int(config.OPT)),
            (sys.implementation.cache_tag, getattr(sys, "abiflags", "")),
            self._context.codegen().magic_tuple(),  # the system and the processor
        )
        digest = hashlib.sha256(repr(causes).encode()).hexdigest()[:32]
        return f"fiefdom-{function.__code__.co_name.strip('<>')}-{digest}.code"


def _folders(chosen: Path | None) -> Iterator[Path]:
    """Each stands in for the one before it, where that cannot be written."""
    if chosen:
        yield chosen
    yield Path(platformdirs.user_cache_dir("fiefdom"))
    with suppress(OSError):
        yield from _own_temporary_folder()


def _own_temporary_folder() -> Iterator[Path]:
    """Unless another user could have put code in it. On Windows each user has their own."""
    user = os.getuid() if hasattr(os, "getuid") else None
    folder = Path(tempfile.gettempdir(), "fiefdom-cache" if user is None else f"fiefdom-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if user is None or (status.st_uid == user and not status.st_mode & 0o022):
        yield folder


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"a full disk may still take an empty file")
        return True
    return False


def _read(path: Path) -> bytes | None:
    """None if the file is missing, damaged or still being written."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    code = stored[_CHECKSUM_BYTES:]
    if stored[:_CHECKSUM_BYTES] != _checksum(path, code):
        return None
    with suppress(OSError):
        if _days_unused(path) > 1:
            os.utime(path)
    return code


def _write(path: Path, code: bytes) -> None:
    try:
        path.unlink(missing_ok=True)  # a damaged one may be another user's
        path.write_bytes(_checksum(path, code) + code)
    except OSError as error:
        _say_not_kept(f"{path.parent}: {error.strerror}")
        with suppress(OSError):
            path.unlink()


def _checksum(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()


def _prune(folder: Path) -> None:
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(OSError):
                if _OUR_FILES.fullmatch(path.name) and _days_unused(path) > KEPT_DAYS:
                    path.unlink()


def _days_unused(path: Path) -> float:
    return (time.time() - path.stat().st_mtime) / DAY


def _say_not_kept(cause: str) -> None:
    _say(f"cannot keep compiled code ({cause}); FIEFDOM_CACHE_DIR can name another folder")


@functools.cache  # so that it is said once
def _say(message: str) -> None:
    print(f"fiefdom: {message}", file=sys.stderr)
