"""The replay file: each column of each table is an array, in the narrowest type that holds it."""

from pathlib import Path
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import validate
from fiefdom.engine.game.storage.archives import MAX_UNPACKED_BYTES, read_archive, write_archive

from .checks import check_column, check_tables
from .header import Header
from .tables import TABLES, Rows, dtype_of

FORMAT_VERSION = 1
SUFFIX = ".replay"


def write_replay(path: Path, header: Header, tables: dict[str, Rows]) -> None:
    _check_size(path, sum(rows.nbytes for rows in tables.values()))
    arrays = {
        f"{table}.{name}": _narrow(tables[table][name])
        for table, columns in TABLES.items()
        for name in columns
    }
    write_archive(path, "replay", FORMAT_VERSION, {"game": header.model_dump(mode="json")}, arrays)


def read_replay(path: Path) -> tuple[Header, dict[str, Rows]]:
    stored, arrays = read_archive(path, "replay", FORMAT_VERSION)
    header = validate(Header, stored.get("game"), f"{path}: damaged")
    dtypes = {table: dtype_of(table, header.names) for table in TABLES}
    try:
        lengths = {table: arrays[f"{table}.step"].size for table in TABLES}
        _check_size(path, sum(lengths[table] * dtypes[table].itemsize for table in TABLES))
        tables = {table: np.zeros(lengths[table], dtypes[table]) for table in TABLES}
        for table, columns in TABLES.items():
            for name in columns:
                array, column = arrays.pop(f"{table}.{name}"), tables[table][name]
                check_column(header, table, name, array, column.shape)
                column[...] = array
        check_tables(header, tables)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{path}: damaged: it lacks {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: damaged: {error}") from None
    return header, tables


def _check_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{path}: its tables pass the limit of {MAX_UNPACKED_BYTES:,} bytes")


def _narrow(column: Rows) -> Any:
    """Laid out unit by unit, or resource by resource, which packs better than row by row."""
    if column.dtype.kind != "i":
        return np.asfortranarray(column)
    extreme = max(int(column.max(initial=0)) + 1, -int(column.min(initial=0)))
    return column.astype(np.min_scalar_type(-extreme), order="F")
