"""The container of stored worlds and replays: a NumPy `.npz` of arrays with a JSON header."""

import io
import json
import math
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, atomic_write, check_format
from fiefdom.configs.version import VERSION

MAX_UNPACKED_BYTES = 2**30
MAX_HEADER_BYTES = 2**26
_HEADER = "header.json"
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}  # the others may unpack past a stated size


def write_archive(
    to: Path | BinaryIO,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Iterable[tuple[str, Any]],
) -> None:
    """Each of the named `arrays` is written as it comes, so all need not be in memory at once."""
    stamp = {"format": f"fiefdom-{kind}", "version": version, "fiefdom": VERSION}
    opened = atomic_write(to, FileKind.stamped(kind)) if isinstance(to, Path) else nullcontext(to)
    with opened as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_HEADER, json.dumps({**stamp, **header}))
        for name, array in arrays:
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)


def read_archive(
    path: Path, kind: str, newest: int, data: bytes | None = None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The header and arrays of a file of this kind and of a version up to `newest`.

    Given the file's `data`, the path only names it in errors.
    """
    try:
        with zipfile.ZipFile(path if data is None else io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes")
            if {member.compress_type for member in archive.infolist()} - _METHODS:
                raise ValueError("it is packed by another method than deflate")
            names = archive.namelist()
            if _HEADER in names and archive.getinfo(_HEADER).file_size > MAX_HEADER_BYTES:
                raise InputError(f"{path}: its header passes {MAX_HEADER_BYTES:,} bytes")
            header = json.loads(archive.read(_HEADER)) if _HEADER in names else None
            check_format(path, header, kind, newest)
            members = [name for name in names if name.endswith(".npy")]
            return header or {}, {name[:-4]: _read_array(archive, name) for name in members}
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except Exception as error:  # the parsers raise all kinds, from `KeyError` to `TokenError`
        raise InputError(f"{path}: cut off, damaged or not a Fiefdom {kind} ({error})") from None


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """NumPy allocates what an array's header claims, so the claim is checked first."""
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        if dtype.kind not in "biuf":
            raise ValueError(f"{name} holds {dtype!s:.40}, and not numbers")
        spare = archive.getinfo(name).file_size - member.tell() - math.prod(shape) * dtype.itemsize
        if spare:  # a checksum is tested only once all of its member has been read
            raise ValueError(f"{name} is {'longer' if spare > 0 else 'shorter'} than it claims")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)
