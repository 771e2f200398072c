"""The records of terrain: its part of the rules, of a world and of a view.

A world's `ground` table has a byte for each tile: VOID, or 1 + the index of the tile's type.
"""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_NATIONS, MAX_RESOURCES, MAX_SLOTS
from fiefdom.configs.terrain import MAX_DRAWN_STARTS, MAX_TERRAINS
from fiefdom.engine.records import Array, Record

VOID = 0  # no land: past the end of a drawing, or where a map has yet to grow
PLAIN_COST = 100  # travel costs are kept in hundredths
KEPT_ROUTES = 6 * MAX_SLOTS


class Affinity(Record):
    """What a kind of ground is to one nation."""

    travel_cost: int
    production: Annotated[Array[float], np.float64, MAX_RESOURCES]  # factors


class Ground(Record):
    """A type of tile. VOID is all zeros."""

    walkable: bool
    habitable: bool  # a city or an event tile may stand on it
    blocks_sight: bool
    share_so_far: float  # of a generated map: this kind's, and that of the kinds before it
    nations: Annotated[Array[Affinity], Affinity, MAX_NATIONS]


class Land(Record):
    """`Rules.land`. It is all zeros in a game without terrain."""

    kind_count: int  # without VOID
    hexagonal: bool
    hides: bool  # some kind blocks sight
    generated: bool
    patch_size: int
    home: int  # the kind under the starting cities of a generated map
    start_count: int  # of a drawn map
    least_costs: Annotated[Array[int], np.int64, MAX_NATIONS]  # over the walkable kinds
    kinds: Annotated[Array[Ground], Ground, MAX_TERRAINS + 1]
    starts: Annotated[Array[int], np.int32, MAX_DRAWN_STARTS]  # tiles, by seat


class Trail(Record):
    """Working space for searches, a row for each tile. Not saved."""

    search: int  # the last one that came here. The next two fields are that search's
    cost: int
    place: int  # in the queue
    queued: int  # the queue itself: its entry at this row's number


class Routes(Record):
    """A cache of the routes from one city. Not saved."""

    serial: int  # of the city
    revision: int  # of the map when last checked
    reach: int  # land further away than this cannot alter them
    count: int
    ends: Annotated[Array[int], np.int32, KEPT_ROUTES]
    lengths: Annotated[Array[float], np.float64, KEPT_ROUTES]
