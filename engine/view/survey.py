"""Filling a city's slots with the nearest known rivals, event tiles, friends and free sites.

The result is cached until a tile changes hands close enough to matter, so the cost of a decision
does not grow with the map. The cache never shows: a fresh survey gives the same slots.
"""

import math
from typing import Annotated

import numpy as np

from ..jit.calls import call_at
from ..jit.kernels import inlined, kernel
from ..jit.records import Array, Record, scratch
from ..mechanics.fog import LOTS, TILES, in_sight, nearest_rival, nearness, sees
from ..mechanics.seats.teams import is_friend
from ..state.codes import NONE
from ..state.geometry import lines_spanned
from ..state.layout import RECENT_CHANGES, State
from ..state.rows import CityRow, Slots, Surroundings
from ..state.rules import NEVER, Rules
from ..state.tiles import (
    block_at,
    block_place,
    city_at,
    distance,
    has_changed_near,
    is_free,
    least_squared_distance,
    place_of,
    ring_offset,
    squared_distance,
    squared_distance_to_block,
    tile_at,
)
from .contacts import contacts_stand, open_contacts, take_in_reports


class Shortlist(Record):
    """The nearest few tiles offered so far."""

    slots: int
    count: int
    bound: int  # the greatest squared distance at which a tile could still get on the list
    keys: Annotated[Array[int], np.int64, "targets"]  # from `nearness`, ascending; one is spare


new_shortlist = scratch(Shortlist)


@inlined
def look_around(rules: Rules, world: State, row: int) -> Surroundings:
    """The current surroundings of a player's city."""
    near = world.surroundings[row]
    if near.revision != world.revision:
        _look_again(rules, world, row, near)
    if near.report_count != world.players[world.cities[row].owner].report_count:
        take_in_reports(rules, world, near)
    return near


@kernel
def _look_again(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    if _is_stale(rules, world, world.cities[row], near):
        _survey(rules, world, row, near)
    near.revision = world.revision


@kernel
def _survey(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    city, own, allies = world.cities[row], new_shortlist(rules), new_shortlist(rules)
    rivals, events, sites = new_shortlist(rules), new_shortlist(rules), new_shortlist(rules)
    _begin(own, rules.own_slots, NEVER)
    _begin(allies, rules.ally_slots, NEVER)
    horizon = _list_friends(rules, world, city, own, allies) + rules.sight  # none is seen beyond
    _begin(rivals, rules.rival_slots, math.ceil(horizon * horizon))
    _begin(events, rules.event_slots, math.ceil(horizon * horizon))
    _begin(sites, rules.site_slots, int(rules.site_radius * rules.site_radius))
    _list_targets(rules, world, row, rivals, events)
    _list_sites(rules, world, row, sites)

    near.rival_bound, near.event_bound, near.site_bound = rivals.bound, events.bound, sites.bound
    near.own_bound = own.bound if own.count == own.slots else NONE  # then its borders count
    reach = math.sqrt(max(rivals.bound, events.bound, sites.bound))
    full = own.count == own.slots and rivals.count == rivals.slots and events.count == events.slots
    has_wonder = rules.politics.wonder != NONE
    from_afar = rules.has_allies or rules.land.hides or has_wonder
    self_contained = full and reach <= rules.sight and not from_afar
    near.borders_revision = NONE if self_contained else world.players[city.owner].borders_revision
    near.reach = math.ceil(max(reach, math.sqrt(max(0, near.own_bound))))
    if rivals.count == 0:
        _show_nearest_rival(rules, world, city, horizon, rivals, near)

    if has_wonder:
        call_at(rules.politics.hooks.show_wonders, (rules, world, city, rivals, own, allies))
    _fill(near.aims.tiles.targets, 0, rivals)
    _fill(near.aims.tiles.targets, rivals.slots, events)
    _fill(near.aims.tiles.own, 0, own)
    _fill(near.aims.tiles.own, own.slots, allies)
    _fill(near.aims.tiles.sites, 0, sites)
    for slot in range(rules.friend_slots):
        tile = near.aims.tiles.own[slot]
        near.own_cities[slot] = NONE if tile == NONE else city_at(rules, world, tile)
    if near.revision == 0 or near.player != city.owner or not contacts_stand(rules, world, near):
        near.player = city.owner
        open_contacts(rules, world, row, near)


@kernel
def _show_nearest_rival(
    rules: Rules, world: State, city: CityRow, horizon: float, rivals: Shortlist, near: Surroundings
) -> None:
    rival, reach = nearest_rival(rules, world, city.owner), 2 * rules.map_size
    if rival != NONE:
        tile, rivals.bound = world.cities[rival].tile, NEVER
        _offer(rules, world, rivals, city.tile, tile)
        reach = math.ceil(horizon + distance(rules, city.tile, tile))  # any nearer is within this
    near.reach, near.rival_bound = max(near.reach, reach), reach * reach


@kernel
def _list_friends(
    rules: Rules, world: State, city: CityRow, own: Shortlist, allies: Shortlist
) -> float:
    """Offer the alliance's other cities, and return the distance to the furthest."""
    seat, furthest = world.players[city.owner].alliance, 0
    while seat != NONE:
        row = world.players[seat].hand
        for _ in range(world.players[seat].city_count):
            tile, row = world.cities[row].tile, world.cities[row].links.next_turn
            if tile != city.tile:
                _offer(rules, world, own if seat == city.owner else allies, city.tile, tile)
                furthest = max(furthest, squared_distance(rules, city.tile, tile))
        seat = world.players[seat].next_ally
    return math.sqrt(furthest)


@kernel
def _list_targets(
    rules: Rules, world: State, home: int, rivals: Shortlist, events: Shortlist
) -> None:
    city = world.cities[home]
    (column, row), player = block_place(rules, city.tile), world.players[city.owner]
    for radius in range(rules.blocks_across):
        closest = max(0, (radius - 1) * rules.block_size + 1)
        if least_squared_distance(rules, closest, 0) > max(rivals.bound, events.bound):
            return
        for index in range(max(1, 8 * radius)):
            east, south = ring_offset(radius, index)
            block = block_at(rules, column + east, row + south)
            apart = squared_distance_to_block(rules, city.tile, column + east, row + south)
            if block == NONE or apart > max(rivals.bound, events.bound):
                continue
            found = world.blocks[block].first_city
            for _ in range(world.blocks[block].city_count):
                other = world.cities[found]
                if not is_friend(world, player, other.owner) and _is_seen(
                    rules, world, home, other.tile
                ):
                    shortlist = events if other.owner == NONE else rivals
                    _offer(rules, world, shortlist, city.tile, other.tile)
                found = other.links.next_in_block


@kernel
def _is_seen(rules: Rules, world: State, home: int, tile: int) -> bool:
    return sees(rules, world, home, tile) or in_sight(rules, world, world.cities[home].owner, tile)


@kernel
def _list_sites(rules: Rules, world: State, home: int, sites: Shortlist) -> None:
    origin = world.cities[home].tile
    (x, y), radius = place_of(origin), 1
    while least_squared_distance(rules, radius, 0) <= sites.bound:
        for index in range(8 * radius):
            east, south = ring_offset(radius, index)
            tile = tile_at(rules, x + east, y + south)
            if is_free(rules, world, tile) and (
                not rules.land.hides or _is_seen(rules, world, home, tile)
            ):
                _offer(rules, world, sites, origin, tile)
        radius += 1


@kernel
def _begin(shortlist: Shortlist, slots: int, bound: int) -> None:
    shortlist.slots, shortlist.bound = slots, bound if slots else NONE


@kernel
def _offer(rules: Rules, world: State, shortlist: Shortlist, origin: int, tile: int) -> None:
    if squared_distance(rules, origin, tile) > shortlist.bound:
        return
    key, place = nearness(rules, world, origin, tile), shortlist.count
    while place > 0 and shortlist.keys[place - 1] > key:
        shortlist.keys[place] = shortlist.keys[place - 1]
        place -= 1
    shortlist.keys[place] = key
    shortlist.count = min(shortlist.slots, shortlist.count + 1)
    if shortlist.count == shortlist.slots:
        shortlist.bound = shortlist.keys[shortlist.count - 1] // (LOTS * TILES)


@kernel
def insist_on(rules: Rules, world: State, shortlist: Shortlist, origin: int, tile: int) -> None:
    """Put `tile` on a finished list, if need be in place of the furthest."""
    for place in range(shortlist.count):
        if shortlist.keys[place] % TILES == tile:
            return
    if shortlist.slots:
        shortlist.count, shortlist.bound = min(shortlist.count, shortlist.slots - 1), NEVER
        _offer(rules, world, shortlist, origin, tile)


@kernel
def _fill(tiles: Slots, first: int, shortlist: Shortlist) -> None:
    for slot in range(shortlist.slots):
        tiles[first + slot] = shortlist.keys[slot] % TILES if slot < shortlist.count else NONE


@kernel
def _is_stale(rules: Rules, world: State, city: CityRow, near: Surroundings) -> bool:
    """Whether a survey may no longer hold, now that tiles have changed hands."""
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
        found |= near.aims.tiles.targets[slot] == tile
    for slot in range(rules.own_slots):
        found |= near.aims.tiles.own[slot] == tile
    for slot in range(rules.site_slots):
        found |= near.aims.tiles.sites[slot] == tile
    return found
