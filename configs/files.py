"""Writing a file whole or not at all, and only in place of a file of its own kind."""

import os
import re
import shlex
import sys
import tempfile
import time
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from .errors import InputError

RETRY_SECONDS = (0.01, 0.05, 0.25, 1)
SIGNATURE_BYTES = 2**16


class FileKind(NamedTuple):
    """A kind of output, which is known by its content and not by its name."""

    name: str  # ends the sentence "it is not ..."
    signature: bytes  # a regular expression for the start of the file, or of a zip's first member

    @classmethod
    def stamped(cls, kind: str) -> Self:
        """Files with the header that `check_format` reads: as JSON, or in safetensors' metadata."""
        stamp = rb'\{\s*\\?"format\\?": \\?"fiefdom-%b\\?"' % kind.encode()
        return cls(f"a Fiefdom {kind} file", rb'(.{8}\{"__metadata__":\{"fiefdom":")?' + stamp)

    def matches(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                start = file.read(SIGNATURE_BYTES)
            if start.startswith(b"PK"):
                with zipfile.ZipFile(path) as archive, archive.open(archive.namelist()[0]) as file:
                    start = file.read(SIGNATURE_BYTES)
        except Exception:  # a zip can be unreadable in many ways, and is then not known to be ours
            return False
        return re.match(self.signature, start, re.DOTALL) is not None


def check_replaceable(path: Path, kind: FileKind) -> None:
    """Refuse a path that holds anything but a file of this kind, or an empty file."""
    if os.path.lexists(path) and not (
        os.path.isfile(path) and (path.stat().st_size == 0 or kind.matches(path))
    ):
        raise InputError(f"{path} exists and is not {kind.name}; move it, or write elsewhere")


def check_writable(path: Path, kind: FileKind) -> None:
    """Refuse, before long work, a path that `atomic_write` would refuse after it."""
    check_replaceable(path, kind)
    with _writing(path):
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def atomic_write(path: Path, kind: FileKind) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` once the block has run to its end."""
    draft = path.parent / f".{uuid.uuid4().hex[:12]}.part"
    try:
        with _writing(path):
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            check_replaceable(path, kind)
            _replace(draft, path)
    finally:
        if os.path.isfile(draft):
            draft.unlink()


def write_text(path: Path, kind: FileKind, text: str) -> None:
    """Atomically, as UTF-8, and with the same line endings on every system."""
    with atomic_write(path, kind) as file:
        file.write(text.encode())


def quoted(path: Path) -> str:
    """The path as one word of a command for this system's shell."""
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program reads `path`, which is seldom for long."""
    for pause in RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def check_format(path: Path, header: object, kind: str, newest: int) -> int:
    """The version of a stored file whose `header` has "format" and "version" keys."""
    if not isinstance(header, dict) or header.get("format") != f"fiefdom-{kind}":
        raise InputError(f"{path}: not a Fiefdom {kind} file")
    version = header.get("version")
    if not isinstance(version, int) or not 1 <= version <= newest:
        raise InputError(
            f"{path}: has {kind} format {version!r:.20}, and this Fiefdom reads up to {newest}; "
            "a newer Fiefdom wrote it"
        )
    return version


def user_path(path: str | Path) -> Path:
    """A path as a user gave it, which may begin with `~`."""
    return Path(os.path.expanduser(path))
