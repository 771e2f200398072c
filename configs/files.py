"""Writing a file so that a crash leaves the old one or the new one, and never half of either."""

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from fiefdom.configs.errors import InputError

RETRY_SECONDS = (0.01, 0.05, 0.25, 1)


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which replaces `path` once the block has run to its end."""
    draft = path.parent / f".{uuid.uuid4().hex[:12]}.part"
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if draft.is_file():
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    """Atomically, as UTF-8, and with the same line endings on every system."""
    with atomic_write(path) as file:
        file.write(text.encode())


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
