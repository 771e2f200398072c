"""Whether a city's survey still holds, now that tiles have changed hands."""

from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import RECENT_CHANGES, State
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import City, Surroundings
from fiefdom.engine.tiles import block_at, block_place, city_at, place_of, squared_distance, tile_at


@kernel
def is_stale(rules: Rules, world: State, city: City, near: Surroundings) -> bool:
    """It may say so of a survey that holds, but never the other way round."""
    if near.revision == 0 or near.player != city.owner or near.reach >= rules.map_size:
        return True
    if NONE < near.borders_revision < world.players[city.owner].borders_revision:
        return True
    if world.revision - near.revision > RECENT_CHANGES:
        return _has_a_block_changed(rules, world, city, near)
    for revision in range(near.revision + 1, world.revision + 1):
        if _matters(rules, world, city, near, world.changed_tiles[revision % RECENT_CHANGES]):
            return True
    return False


@kernel
def _matters(rules: Rules, world: State, city: City, near: Surroundings, tile: int) -> bool:
    """Whether a tile that has changed is in a slot, or could now get into one."""
    apart = squared_distance(city.tile, tile)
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


@kernel
def _has_a_block_changed(rules: Rules, world: State, city: City, near: Surroundings) -> bool:
    (x, y), last = place_of(city.tile), rules.map_size - 1
    west, north = block_place(rules, tile_at(rules, max(0, x - near.reach), max(0, y - near.reach)))
    corner = tile_at(rules, min(last, x + near.reach), min(last, y + near.reach))
    east, south = block_place(rules, corner)
    for row in range(north, south + 1):
        for column in range(west, east + 1):
            if world.blocks[block_at(rules, column, row)].revision > near.revision:
                return True
    return False
