"""Whether a city's survey still holds, now that tiles have changed hands."""

from ..jit.kernels import kernel
from ..state.codes import NONE
from ..state.geometry import lines_spanned
from ..state.layout import RECENT_CHANGES, State
from ..state.rows import CityRow, Surroundings
from ..state.rules import Rules
from ..state.tiles import (
    city_at,
    has_changed_near,
    squared_distance,
)


@kernel
def is_stale(rules: Rules, world: State, city: CityRow, near: Surroundings) -> bool:
    """It may say so of a survey that holds, but never the other way round."""
    if near.revision == 0 or near.player != city.owner or near.reach >= rules.map_size:
        return True
    if NONE < near.borders_revision < world.players[city.owner].borders_revision:
        return True
    new_land = world.land_revision > near.revision
    if new_land or world.revision - near.revision > RECENT_CHANGES:
        # A line of sight to a tile within reach may begin at a city that is further off.
        reach = near.reach + rules.sight * (new_land and rules.land.hides)
        lines = lines_spanned(rules.land.hexagonal, reach)
        return has_changed_near(rules, world, city.tile, lines, near.revision)
    for revision in range(near.revision + 1, world.revision + 1):
        if _matters(rules, world, city, near, world.changed_tiles[revision % RECENT_CHANGES]):
            return True
    return False


@kernel
def _matters(rules: Rules, world: State, city: CityRow, near: Surroundings, tile: int) -> bool:
    """Whether a tile that has changed is in a slot, or could now get into one."""
    apart = squared_distance(rules, city.tile, tile)
    if apart > near.reach * near.reach:
        return False
    row = city_at(rules, world, tile)
    if row == NONE:
        bound = near.site_bound
    elif world.cities[row].owner == city.owner:
        bound = near.own_bound
    else:
        bound = near.event_bound if world.cities[row].owner == NONE else near.rival_bound
    return apart <= bound or _is_in_a_slot(rules, near, tile)


@kernel
def _is_in_a_slot(rules: Rules, near: Surroundings, tile: int) -> bool:
    found = False
    for slot in range(rules.rival_slots + rules.event_slots):
        found |= near.tiles.targets[slot] == tile
    for slot in range(rules.own_slots):
        found |= near.tiles.own[slot] == tile
    for slot in range(rules.site_slots):
        found |= near.tiles.sites[slot] == tile
    return found
