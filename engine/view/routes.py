"""What a view tells of routes: how long each is, and nothing of the land that it crosses."""

from ..jit.kernels import kernel
from ..mechanics.war.marches import walk_seconds
from ..state.rules import Rules, Troops
from ..state.terrain import Way
from ..state.tiles import distance
from .build import ViewRow


@kernel
def way_between(view: ViewRow, start: int, end: int) -> Way:
    """It is blank if the view does not have it."""
    ways, index = view.land.ways, 0
    while index < view.land.way_count and (ways[index].start != start or ways[index].end != end):
        index += 1
    return ways[index]


@kernel
def route_length(rules: Rules, view: ViewRow, start: int, end: int) -> float:
    """From the current city to a tile in one of its slots, or from a threat's source to its aim.

    Of any other two tiles a player knows only the straight distance, so that is what is returned.
    """
    return way_between(view, start, end).length or distance(rules, start, end)


@kernel
def march_seconds(rules: Rules, view: ViewRow, troops: Troops, start: int, end: int) -> int:
    """How long `troops` would take over the `route_length` between two tiles."""
    return walk_seconds(
        rules, view.city.technologies, troops, route_length(rules, view, start, end)
    )
