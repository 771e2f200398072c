"""The records of terrain: its part of the rules, of a world and of a view.

A world's `ground` table has a byte for each tile: VOID, or 1 + the index of the tile's type.
"""

from typing import Annotated

import numpy as np

from fiefdom.configs import limits

from ..jit.formats import Fixed
from ..jit.records import Array, Record

VOID = 0  # no land: past the end of a drawing, or where a map has yet to grow
PLAIN_COST = 100  # travel costs are kept in hundredths
STRAIGHT, DIAGONAL = 1000, 1414  # the lengths of steps, in thousandths
PLAIN_STEP = 2 * PLAIN_COST * STRAIGHT  # a step costs its length times the costs of both its tiles
KEPT_SIGHT = 15  # columns and rows each way, so that a row's bits fit in an int32


class AffinityRules(Record):
    """What a kind of ground is to one nation."""

    travel_cost: int
    production: Annotated[Array[float], np.float64, limits.MAX_RESOURCES]  # factors


class Ground(Record):
    """A type of tile. VOID is all zeros."""

    walkable: bool
    habitable: bool  # a city or an event tile may stand on it
    blocks_sight: bool
    share_so_far: float  # of a generated map: this kind's, and that of the kinds before it
    nations: Annotated[Array[AffinityRules], AffinityRules, limits.MAX_NATIONS]


class LandRules(Record):
    """`Rules.land`. It is all zeros in a game without terrain."""

    kind_count: Fixed[int]  # without VOID
    hexagonal: Fixed[bool]
    hides: Fixed[bool]  # some kind blocks sight, and there is fog
    generated: bool
    patch_size: int
    home: int  # the kind under the starting cities of a generated map
    start_count: int  # of a drawn map
    route_hook: int
    sight_hook: int
    prospect_hook: int
    generation_hook: int
    least_costs: Annotated[Array[int], np.int64, limits.MAX_NATIONS]  # over the walkable kinds
    kinds: Annotated[Array[Ground], Ground, limits.MAX_TERRAINS + 1]
    starts: Annotated[Array[int], np.int32, limits.MAX_DRAWN_STARTS]  # tiles, by seat


class Trail(Record):
    """Working space for searches, a row for each tile. Not saved."""

    search: int  # the last one that came here. The next three fields are that search's
    cost: int
    key: int  # orders the queue
    place: int  # in the queue
    queued: int  # the queue itself: its entry at this row's number


class Lookout(Record):
    """A cache of the routes and lines of sight from one city. Not saved."""

    serial: int  # of the city
    revision: int  # of the map when last checked
    reach: int  # land more columns or rows away than this cannot alter it
    route_count: int
    ends: Annotated[Array[int], np.int32, "routes"]
    costs: Annotated[Array[int], np.int64, "routes"]
    # A bit for each tile nearby, by row: whether the line to it was tried, and whether it is clear.
    tried: Annotated[Array[int], np.int32, 2 * KEPT_SIGHT + 1]
    clear: Annotated[Array[int], np.int32, 2 * KEPT_SIGHT + 1]


class Way(Record):
    """What a player is told of the route between two tiles."""

    start: int
    end: int
    length: float  # in tiles of travel cost 1
    ground: int  # at its end, if that is a site; else VOID


class Prospect(Record):
    """`View.land`. It is all zeros in a game without terrain."""

    ground: int  # under the current city
    way_count: int
    ways: Annotated[Array[Way], Way, "routes"]  # a blank one follows the last
