"""Each city's memory of the routes and lines of sight from it, so that each is worked out once.

It is wiped when land changes close enough to matter. It never shows.
"""

from ..jit.kernels import entry, kernel
from ..jit.records import clear
from ..state.geometry import lines_spanned
from ..state.layout import State
from ..state.rules import Rules
from ..state.terrain import KEPT_SIGHT, STRAIGHT, Lookout
from ..state.tiles import has_changed_near, place_of
from .paths import shortest_route
from .sight import line_is_clear


@entry
def recall_route(rules: Rules, world: State, row: int, end: int) -> int:
    """The cost of the shortest route from a player's city to `end`, for the city's nation."""
    city, lookout = world.cities[row], _lookout(rules, world, row)
    for index in range(lookout.route_count):
        if lookout.ends[index] == end:
            return lookout.costs[index]
    cost = shortest_route(rules, world, city.nation, city.tile, end)
    index = lookout.route_count % len(lookout.ends)
    lookout.ends[index], lookout.costs[index], lookout.route_count = end, cost, index + 1
    furthest = min(cost / (2 * STRAIGHT * rules.land.least_costs[city.nation]), rules.map_size)
    lookout.reach = max(lookout.reach, lines_spanned(rules.land.hexagonal, furthest) + 1)
    return cost


@entry
def recall_line(rules: Rules, world: State, row: int, end: int) -> bool:
    """Whether the line of sight from a city to `end` is clear."""
    start = world.cities[row].tile
    (x, y), (end_x, end_y) = place_of(start), place_of(end)
    away = max(abs(end_x - x), abs(end_y - y))
    if away > KEPT_SIGHT:
        return line_is_clear(rules, world, start, end)
    lookout = _lookout(rules, world, row)
    line, bit = end_y - y + KEPT_SIGHT, 1 << end_x - x + KEPT_SIGHT
    if not lookout.tried[line] & bit:
        lookout.tried[line] |= bit
        lookout.clear[line] |= bit * line_is_clear(rules, world, start, end)
        lookout.reach = max(lookout.reach, away + 1)
    return lookout.clear[line] & bit != 0


@kernel
def _lookout(rules: Rules, world: State, row: int) -> Lookout:
    city, lookout = world.cities[row], world.lookouts[row]
    if lookout.serial != city.links.serial or (
        lookout.revision < world.land_revision
        and has_changed_near(rules, world, city.tile, lookout.reach, lookout.revision)
    ):
        clear(lookout)
    lookout.serial, lookout.revision = city.links.serial, world.revision
    return lookout
