"""A world as one run of bytes: a header, then its tables.

So a world is cloned by one copy, and compiled code hands it on as one pointer. There,
`world.cities` looks the table up in the header's directory; in Python, `Opened` does the same.
"""

from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from ..jit.buffers import opens
from ..jit.compiler import allow_negative_indices
from ..jit.formats import format_of
from ..jit.records import CACHE_LINE, Array, Record
from . import rows
from .frontier import Spiral, Zone
from .politics import Diplomacy, Pool, Relation, ShipmentRow
from .rules import Rules
from .sizes import LARGEST, SizeClass
from .terrain import Lookout, Trail

Buffers = NDArray[np.uint8]  # (world, byte)
RECENT_CHANGES = 32


class WorldTables:
    players: Array[rows.Player]
    seats: Array[rows.SeatRow]
    movers: Annotated[Array[int], np.int32]  # the players who act in this round, in order of seat
    shuffled: Annotated[Array[int], np.int32]  # working space, a row for each player
    blocks: Array[rows.Block]
    grid: Annotated[Array[int], np.int32]  # for each tile, its city's row plus one
    timers: Array[rows.Timer]
    cities: Array[rows.CityRow]
    surroundings: Array[rows.Surroundings]
    contacts: Array[rows.Contact]  # a run for each city
    hostiles: Array[rows.Contact]  # working space, a row for each hostile slot
    armies: Array[rows.ArmyRow]
    reports: Array[rows.ReportRow]  # a ring for each player, any for `no_fog.py`, and one for NONE
    ground: Annotated[Array[int], np.uint8]  # these three have rows only in a game with terrain
    trails: Array[Trail]
    lookouts: Array[Lookout]  # one for each city
    zones: Array[Zone]  # of a growing map
    diplomacy: Array[Diplomacy]  # by seat. These four have rows only in a game with politics
    relations: Array[Relation]  # a run for each seat, and a blank one
    shipments: Array[ShipmentRow]  # a run for each city
    pools: Array[Pool]  # by resource
    journal: Array[rows.JournalRow]
    transcript: Annotated[Array[int], np.int16]  # each round's actions, in the order of its movers


TABLES = WorldTables.__annotations__


class State(Record, WorldTables, tables=TABLES):
    """A world, as kernels see it. These fields are its header."""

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
    sizes: Annotated[Array[int], np.int8, len(LARGEST.lengths)]  # of its class
    directory: Annotated[Array[int], np.int64, len(TABLES), 2]  # each table's offset and length
    changed_tiles: Annotated[Array[int], np.int32, RECENT_CHANGES]  # a ring, by revision
    spiral: Spiral


def blank_world(sizes: SizeClass, lengths: dict[str, int]) -> NDArray[np.uint8]:
    """The bytes of an empty world whose tables have these lengths, or else no rows."""
    counts = [lengths.get(name, 0) for name in TABLES]
    widths = [format_of(hint, sizes).itemsize for hint in TABLES.values()]
    parts = [State.dtype.itemsize, *np.multiply(counts, widths)]
    ends = np.cumsum([part + -part % CACHE_LINE for part in parts])
    buffer = np.zeros(ends[-1], np.uint8)
    header_of(buffer)["sizes"] = sizes.lengths
    header_of(buffer)["directory"] = list(zip(ends, counts, strict=False))
    return buffer


def header_of(buffers: NDArray[np.uint8]) -> NDArray[Any]:
    """A view of the header of one world, or of each of several."""
    return buffers[..., : State.dtype.itemsize].view(State.dtype)[..., 0]


def table_of(buffers: NDArray[np.uint8], name: str) -> NDArray[Any]:
    """A view of one table of one world, or of each of several that are laid out alike."""
    header = header_of(buffers).flat[0]
    offset, length = header["directory"][list(TABLES).index(name)]
    row = format_of(TABLES[name], SizeClass(*header["sizes"].tolist()))
    return buffers[..., offset : offset + length * row.itemsize].view(row)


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


allow_negative_indices(rows.Player, rows.ReportRow)  # each table has a last row for NONE


@opens(State)
def open_world(rules: Rules, buffer: NDArray[np.uint8]) -> State:
    """The world in `buffer`, which plays by `rules`."""
    return cast(State, Opened(buffer))
