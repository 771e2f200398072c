"""The replay file: each column of each table is an array, in the narrowest type that holds it."""

from pathlib import Path
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import validate
from fiefdom.engine.game.storage.archives import MAX_UNPACKED_BYTES, read_archive, write_archive

from .checks import check_column, check_tables
from .header import Header
from .tables import POLITICAL_COLUMNS, TABLES, Rows, dtype_of

FORMAT_VERSION = 1
SUFFIX = ".replay"
FIRST_COLUMNS = 136  # in Fiefdom 1.0: a file with fewer is damaged, and not merely old
FIRST_POLITICAL_COLUMNS = 49  # the same, of those that only a game with politics has


def write_replay(path: Path, header: Header, tables: dict[str, Rows]) -> None:
    _check_size(path, sum(rows.nbytes for rows in tables.values()))
    arrays = {
        key: _narrow(tables[table][name])
        for key, (table, name) in _columns_of(header).items()
        if key not in header.absent
    }
    write_archive(
        path, "replay", FORMAT_VERSION, {"game": header.model_dump(mode="json")}, arrays.items()
    )


def read_replay(path: Path) -> tuple[Header, dict[str, Rows]]:
    stored, arrays = read_archive(path, "replay", FORMAT_VERSION)
    header = validate(Header, stored.get("game"), f"{path}: damaged")
    dtypes = {table: dtype_of(table, header.names) for table in TABLES}
    expected = _columns_of(header)
    absent = [key for key in expected if key not in arrays]
    if len(expected) - len(absent) < FIRST_COLUMNS + header.politics * FIRST_POLITICAL_COLUMNS:
        raise InputError(f"{path}: damaged: it lacks {absent[0]!r}")
    lengths = {table: np.size(arrays.get(f"{table}.step", ())) for table in TABLES}
    _check_size(path, sum(lengths[table] * dtypes[table].itemsize for table in TABLES))
    tables = {table: np.zeros(lengths[table], dtypes[table]) for table in TABLES}
    try:
        for table, columns in TABLES.items():
            for name, column in columns.items():
                if (array := arrays.pop(f"{table}.{name}", None)) is not None:
                    check_column(header, table, name, array, tables[table][name].shape)
                tables[table][name] = (column.low or 0) if array is None else array
        check_tables(header, tables)
    except ValueError as error:
        raise InputError(f"{path}: damaged: {error}") from None
    return header.model_copy(update={"absent": frozenset(absent)}), tables


def _columns_of(header: Header) -> dict[str, tuple[str, str]]:
    """Under each array's name, its table and column."""
    every = {f"{table}.{name}": (table, name) for table in TABLES for name in TABLES[table]}
    return {key: every[key] for key in every if header.politics or key not in POLITICAL_COLUMNS}


def _check_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{path}: its tables pass the limit of {MAX_UNPACKED_BYTES:,} bytes")


def _narrow(column: Rows) -> Any:
    """Laid out unit by unit, or resource by resource, which packs better than row by row."""
    if column.dtype.kind != "i":
        return np.asfortranarray(column)
    extreme = max(int(column.max(initial=0)) + 1, -int(column.min(initial=0)))
    return column.astype(np.min_scalar_type(-extreme), order="F")
