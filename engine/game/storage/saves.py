"""A world's digest and its file. Both cover the live rows, field by field, by name.

So neither depends on how long the tables have grown, on caches, or on when a city was last read.
Nor on the size class: a stored array is as long as in the largest, and a number has 64 bits. A
field that is newer than a file is zero in the world that it gives.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.scenario import Scenario

from ...jit.formats import format_of
from ...jit.records import columns
from ...mechanics.seats.turns import count_rounds
from ...round import entries
from ...state.layout import TABLES, header_of, table_of
from ...state.sizes import LARGEST
from ...tables.rulebook import Rulebook, rulebooks_for
from ..worlds import Worlds
from .archives import read_archive, write_archive
from .invariants import check_invariants
from .ranges import check_ranges, require

FORMAT_VERSION = 1
# Each stored table, and the field of the header that counts its live rows, if not all are.
_STORED = {
    "players": None,
    "movers": "mover_count",
    "blocks": None,
    "grid": None,
    "timers": "timer_count",
    "cities": "city_rows",
    "armies": "army_rows",
    "reports": None,
}
# How many arrays the files have that do not say: in all, and then for terrain and a growing map.
_FIRST_COUNTS = 146, 1, 13
_ROUNDS = ("rounds_played", "step_rounds")
_NOT_STORED = (
    *("world.directory", "world.sizes", "world.land_revision", "world.searches"),
    *("world.changed_tiles", "world.journal_count", "world.transcript_count"),
    "world.spiral",  # but where the map grows
    # These two change no game, so they are in the file's header and in no digest.
    *("world.rounds_played", "world.step_rounds"),
    # `recount_traffic` works these out.
    *("players.threat", "players.last_threat", "cities.links.traffic", "armies.previous"),
    *("players.alliance", "players.next_ally"),  # but the first where alliances form in play
)


def digest_world(worlds: Worlds, index: int) -> str:
    book = worlds.book_of(index)
    digest = hashlib.sha256(book.scenario.digest.encode())
    for name, column in _widened(book, worlds.settled(index)):
        digest.update(name.encode())
        digest.update(column.astype(column.dtype.newbyteorder("<")).tobytes())
    return digest.hexdigest()[:32]


def save_world(worlds: Worlds, index: int, to: Path | BinaryIO) -> None:
    book = worlds.book_of(index)
    buffer = worlds.settled(index)
    count = sum(1 for _ in stored_fields(book, buffer))
    header = {"scenario": book.scenario.model_dump(mode="json"), "arrays": count}
    header |= {name: int(header_of(buffer)[name]) for name in _ROUNDS}
    write_archive(to, "world", FORMAT_VERSION, header, _widened(book, buffer))


def load_world(path: Path, *, journal: bool, data: bytes | None = None) -> Worlds:
    header, arrays = read_archive(path, "world", FORMAT_VERSION, data)
    with _as_damage(path):
        validate(Scenario, header["scenario"], "scenario")  # so that no other file is read
        scenario = load_scenario(header["scenario"])
    [book] = rulebooks_for([scenario], 1)
    with _as_damage(path):
        worlds = Worlds(book.for_game(0), 1, journal=journal)
        worlds.reserve(_row_count(arrays, "cities"), _row_count(arrays, "armies"))
        whole = len(arrays) == header.get("arrays", _first_count(scenario))
        # The header comes first, so the tables' lengths are known when their turn comes.
        for name, column in stored_fields(worlds.book, worlds.buffers[0]):
            if name in arrays or not whole:
                _fill(name, column, arrays.pop(name))
        if arrays:
            raise ValueError(f"{min(arrays)!r:.60} is no field, unless a newer Fiefdom wrote it")
        check_world(worlds.book, worlds.buffers[0])
        _restore_rounds(worlds, header)
    entries.recount(worlds.book.table, worlds.buffers[0])
    worlds.grow_tables()
    return worlds


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: damaged: it lacks {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: damaged: {error}") from None


def check_world(book: Rulebook, buffer: NDArray[np.uint8]) -> None:
    """Raise `InvariantError`, which names a field, unless a settled world is fit to play on."""
    check_ranges(book, dict(stored_fields(book, buffer)))
    check_invariants(book, buffer)


def _first_count(scenario: Scenario) -> int:
    return int(np.dot(_FIRST_COUNTS, [1, bool(scenario.game.terrain), bool(scenario.frontier)]))


def _fill(name: str, column: NDArray[Any], stored: NDArray[Any]) -> None:
    if stored.shape != (shape := _stored_form(name, column)[0]):
        raise ValueError(f"{name} has the wrong shape, {stored.shape} for {shape}")
    if stored.shape != column.shape:
        stored, beyond = np.split(stored, column.shape[1:], axis=1)
        require(~beyond.any(axis=1), name, "has more items than the game")
    with np.errstate(all="ignore"):
        column[...] = stored
    if stored.dtype != column.dtype and not np.array_equal(column, stored):
        raise ValueError(f"{name} has a value that {column.dtype} cannot hold")


def _widened(book: Rulebook, buffer: NDArray[np.uint8]) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, column in stored_fields(book, buffer):
        wide = np.zeros(*_stored_form(name, column))
        wide[tuple(map(slice, column.shape))] = column
        yield name, wide


def _stored_form(name: str, column: NDArray[Any]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """The shape and dtype that a column has in a file."""
    table, *path = name.split(".")
    if table not in TABLES or not path:
        return column.shape, column.dtype
    field, shape = format_of(TABLES[table], LARGEST), column.shape[:1]
    for part in path:
        field = field.base[part]
        shape += field.shape
    return shape, np.dtype(np.int64) if field.kind == "i" else column.dtype


def _restore_rounds(worlds: Worlds, header: dict[str, Any]) -> None:
    """A file that does not give them is taken to be at the start of its step."""
    counted = 0, int(count_rounds(worlds.book.rules, worlds.open(0)))
    for name, default in zip(_ROUNDS, counted, strict=True):
        value = header.get(name, default)
        if not isinstance(value, int) or not 0 <= value < 2**31:
            raise ValueError(f"{name} is {value!r:.40}")
        worlds.headers[name] = value


def _row_count(arrays: dict[str, Any], name: str) -> int:
    """Every column must be that long, so that a small file cannot ask for much memory."""
    rows: int = arrays[f"{name}.tile"].size
    for field, column in columns(np.zeros(0, format_of(TABLES[name], LARGEST)), name):
        if field in arrays and arrays[field].shape != (rows, *column.shape[1:]):
            raise ValueError(f"{field} has the wrong shape for the {rows:,} rows of {name}.tile")
    return rows


def stored_fields(book: Rulebook, buffer: NDArray[np.uint8]) -> Iterator[tuple[str, NDArray[Any]]]:
    header, lengths = header_of(buffer), book.lengths | {"reports": book.kept_reports}
    yield from _stored_columns(header, "world")
    for name, count in _STORED.items():
        rows = int(header[count]) if count else lengths.get(name)
        yield from _stored_columns(table_of(buffer, name)[:rows], name)
    if book.scenario.game.terrain:
        yield "ground", table_of(buffer, "ground")[: book.lengths["ground"]]
    if book.scenario.frontier:
        yield from columns(header["spiral"], "spiral")
        yield from columns(table_of(buffer, "zones")[: book.lengths["zones"]], "zones")
    if book.scenario.game.alliances:
        yield "players.alliance", table_of(buffer, "players")["alliance"]
    lengths["shipments"] = int(header["city_rows"]) * int(book.rules.politics.shipment_cap)
    for name in ("diplomacy", "relations", "shipments", "pools") * book.scenario.game.has_politics:
        yield from columns(table_of(buffer, name)[: lengths[name]], name)


def _stored_columns(rows: NDArray[Any], table: str) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, column in columns(rows, table):
        if not any(f"{name}.".startswith(f"{field}.") for field in _NOT_STORED):
            yield name, column
