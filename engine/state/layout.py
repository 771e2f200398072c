"""A world as one run of bytes: a header, then its tables.

So a world is cloned by one copy, and compiled code hands it on as one pointer. There,
`world.cities` looks the table up in the header's directory; in Python, `Opened` does the same.
"""

from typing import TYPE_CHECKING, Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from ..jit.buffers import opens
from ..jit.compiler import allow_negative_indices
from ..jit.records import CACHE_LINE, Array, Record
from .frontier import Spiral, Zone
from .rows import (
    ArmyRow,
    Block,
    CityRow,
    Contact,
    JournalRow,
    Player,
    ReportRow,
    SeatRow,
    Sleep,
    Surroundings,
    Timer,
)
from .terrain import Lookout, Trail

Buffers = NDArray[np.uint8]  # (world, byte)
RECENT_CHANGES = 32

TABLES: dict[str, np.dtype[Any]] = {
    "players": Player.dtype,
    "seats": SeatRow.dtype,
    "movers": np.dtype(np.int32),  # the players who act in this round, in order of seat
    "shuffled": np.dtype(np.int32),  # working space, a row for each player
    "blocks": Block.dtype,
    "grid": np.dtype(np.int32),  # for each tile, its city's row plus one
    "timers": Timer.dtype,
    "cities": CityRow.dtype,
    "surroundings": Surroundings.dtype,
    "contacts": Contact.dtype,  # a run for each city
    "sleeps": Sleep.dtype,  # one for each city
    "armies": ArmyRow.dtype,
    "reports": ReportRow.dtype,  # a ring for each player
    "ground": np.dtype(np.uint8),  # these three have rows only in a game with terrain
    "trails": Trail.dtype,
    "lookouts": Lookout.dtype,  # one for each city
    "zones": Zone.dtype,  # of a growing map
    "journal": JournalRow.dtype,
    "transcript": np.dtype(np.int16),  # each round's actions, in the order of its movers
}


class WorldHeader(Record, tables=TABLES):
    seed: int
    draws: int
    tile_salt: int  # breaks ties between tiles
    second: int
    ending: int
    players_alive: int  # those yet to join too
    joined: int  # the seats before this one have had their chance to join
    needs_judging: bool
    mover_count: int
    step_rounds: int  # how many this step has
    rounds_played: int  # of those
    timer_count: int
    city_rows: int  # ever used
    free_city: int
    army_rows: int
    free_army: int
    settled_blocks: int
    revision: int  # counts the times that a tile has changed hands
    land_revision: int  # the revision at which the ground last changed
    searches: int  # counts the uses of `trails`
    journal_count: int
    transcript_count: int
    directory: Annotated[Array[int], np.int64, len(TABLES), 2]  # each table's offset and length
    changed_tiles: Annotated[Array[int], np.int32, RECENT_CHANGES]  # a ring, by revision
    spiral: Spiral


if TYPE_CHECKING:

    class State(WorldHeader):
        """A world, as kernels see it."""

        players: Array[Player]
        seats: Array[SeatRow]
        movers: Array[int]
        shuffled: Array[int]
        blocks: Array[Block]
        grid: Array[int]
        timers: Array[Timer]
        cities: Array[CityRow]
        surroundings: Array[Surroundings]
        contacts: Array[Contact]
        sleeps: Array[Sleep]
        armies: Array[ArmyRow]
        reports: Array[ReportRow]
        ground: Array[int]
        trails: Array[Trail]
        lookouts: Array[Lookout]
        zones: Array[Zone]
        journal: Array[JournalRow]
        transcript: Array[int]
else:
    State = WorldHeader


def blank_world(lengths: dict[str, int]) -> NDArray[np.uint8]:
    """The bytes of an empty world whose tables have these lengths, or else no rows."""
    rows = [lengths.get(name, 0) for name in TABLES]
    sizes = [
        WorldHeader.dtype.itemsize,
        *np.multiply(rows, [row.itemsize for row in TABLES.values()]),
    ]
    ends = np.cumsum([-(-size // CACHE_LINE) * CACHE_LINE for size in sizes])
    buffer = np.zeros(ends[-1], np.uint8)
    header_of(buffer)["directory"] = list(zip(ends, rows, strict=False))
    return buffer


def header_of(buffers: NDArray[np.uint8]) -> NDArray[Any]:
    """A view of the header of one world, or of each of several."""
    return buffers[..., : WorldHeader.dtype.itemsize].view(WorldHeader.dtype)[..., 0]


def table_of(buffers: NDArray[np.uint8], name: str) -> NDArray[Any]:
    """A view of one table of one world, or of each of several that are laid out alike."""
    directory = header_of(buffers)["directory"].reshape(-1, len(TABLES), 2)[0]
    offset, length = directory[list(TABLES).index(name)]
    return buffers[..., offset : offset + length * TABLES[name].itemsize].view(TABLES[name])


class Opened:
    """One world's header fields and tables as attributes, for Python."""

    def __init__(self, buffer: NDArray[np.uint8]) -> None:
        vars(self).update(_buffer=buffer, _header=header_of(buffer)[()])

    def __getattr__(self, name: str) -> Any:
        if name in TABLES:
            return vars(self).setdefault(name, table_of(self._buffer, name))
        return getattr(self._header, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._header[name] = value


allow_negative_indices(Player.dtype)  # `world.players[NONE]` stands for the owner of event tiles


@opens(WorldHeader)
def open_world(buffer: NDArray[np.uint8]) -> State:
    """The world in `buffer`."""
    return cast(State, Opened(buffer))
