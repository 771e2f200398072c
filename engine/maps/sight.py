"""Lines of sight.

A line runs between two tiles' centres, and is blocked by a sight-blocking tile that it crosses on
the way. The tiles at its ends block nothing. Where it only grazes sides or corners, it is clear
if a ray just to its left, or one just to its right, is. So sight is mutual.
"""

import math

from ..jit.kernels import kernel
from ..state.codes import NONE
from ..state.geometry import beside, centre, side_count
from ..state.ground import ground_at
from ..state.layout import State
from ..state.rules import Rules
from ..state.tiles import distance, place_of, tile_at

# A corner that is off a line is at least 100 times as far from it, so rounding decides nothing.
EPSILON = 1e-6


@kernel
def line_is_clear(rules: Rules, world: State, start: int, end: int) -> bool:
    if start == end or _ray_is_clear(rules, world, start, end, EPSILON):
        return True
    return _ray_is_clear(rules, world, start, end, -EPSILON)


@kernel
def _ray_is_clear(rules: Rules, world: State, start: int, end: int, aside: float) -> bool:
    hexagonal, (x, y), (end_x, end_y) = rules.land.hexagonal, place_of(start), place_of(end)
    (from_x, from_y), (to_x, to_y) = centre(hexagonal, x, y), centre(hexagonal, end_x, end_y)
    east, south, share = to_x - from_x, to_y - from_y, aside / distance(rules, start, end)
    while True:
        x, y = _next_along(
            hexagonal, x, y, from_x - south * share, from_y + east * share, east, south
        )
        tile = tile_at(rules, x, y)
        if tile == end:
            return True
        if tile == NONE or rules.land.kinds[ground_at(rules, world, tile)].blocks_sight:
            return False


@kernel
def _next_along(
    hexagonal: bool, x: int, y: int, from_x: float, from_y: float, east: float, south: float
) -> tuple[int, int]:
    """The place that a ray enters from (x, y): that across the side which it meets first."""
    (here_x, here_y), soonest, entered = centre(hexagonal, x, y), math.inf, (x, y)
    for side in range(side_count(hexagonal)):
        next_x, next_y = beside(hexagonal, x, y, side)
        there_x, there_y = centre(hexagonal, next_x, next_y)
        out_x, out_y = there_x - here_x, there_y - here_y
        approach = out_x * east + out_y * south
        gap = 0.5 + out_x * (here_x - from_x) + out_y * (here_y - from_y)
        if approach > EPSILON and gap / approach < soonest:
            soonest, entered = gap / approach, (next_x, next_y)
    return entered
