"""Filling a city's slots with the nearest known rivals, event tiles, own cities and free sites.

The result is cached until a tile changes hands close enough to matter, so the cost of a decision
does not grow with the map. The cache never shows: a fresh survey gives the same slots.
"""

import math
from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_SLOTS
from fiefdom.engine.codes import NONE
from fiefdom.engine.contacts import open_contacts, take_in_reports
from fiefdom.engine.fog import LOTS, TILES, in_sight, nearest_rival, nearness
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import Array, Record, scratch, sqrt
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import City, Surroundings
from fiefdom.engine.tiles import (
    block_at,
    block_place,
    city_at,
    distance,
    is_free,
    place_of,
    ring_offset,
    squared_distance,
    tile_at,
)


class Shortlist(Record):
    """The nearest few tiles offered so far."""

    slots: int
    count: int
    keys: Annotated[Array[int], np.int64, MAX_SLOTS + 1]  # from `nearness`, ascending


new_shortlist = scratch(Shortlist)


@kernel
def look_around(rules: Rules, world: State, row: int) -> Surroundings:
    """The current surroundings of a player's city."""
    city, near = world.cities[row], world.surroundings[row]
    if near.revision != world.revision:
        if _is_stale(rules, world, city, near):
            _survey(rules, world, row, near)
        near.revision = world.revision
    if near.report_count != world.players[city.owner].report_count:
        take_in_reports(rules, world, city.owner, near)
    return near


@kernel
def _is_stale(rules: Rules, world: State, city: City, near: Surroundings) -> bool:
    if near.revision == 0 or near.reach >= rules.map_size:
        return True
    if NONE < near.borders_revision < world.players[city.owner].borders_revision:
        return True
    (x, y), last = place_of(city.tile), rules.map_size - 1
    west, north = block_place(rules, tile_at(rules, max(0, x - near.reach), max(0, y - near.reach)))
    corner = tile_at(rules, min(last, x + near.reach), min(last, y + near.reach))
    east, south = block_place(rules, corner)
    for row in range(north, south + 1):
        for column in range(west, east + 1):
            if world.blocks[block_at(rules, column, row)].revision > near.revision:
                return True
    return False


@kernel
def _survey(rules: Rules, world: State, row: int, near: Surroundings) -> None:
    city = world.cities[row]
    rivals, events, own, sites = new_shortlist(), new_shortlist(), new_shortlist(), new_shortlist()
    rivals.slots, events.slots = rules.rival_slots, rules.event_slots
    own.slots, sites.slots = rules.own_slots, rules.site_slots

    horizon = _list_own(world, row, own) + rules.sight  # the player sees nothing further off
    _list_targets(rules, world, city, horizon, rivals, events)
    _list_sites(rules, world, city.tile, sites)
    reach = max(_reach(rivals, horizon), _reach(events, horizon), _reach(sites, rules.site_radius))
    full = own.count == own.slots and rivals.count == rivals.slots and events.count == events.slots
    self_contained = full and reach <= rules.sight
    near.borders_revision = NONE if self_contained else world.players[city.owner].borders_revision
    near.reach = math.ceil(max(reach, _reach(own, 0.0)))
    if rivals.count == 0:
        near.reach = rules.map_size
        rival = nearest_rival(world, city.owner)
        if rival != NONE:
            _offer(world, rivals, city.tile, world.cities[rival].tile)

    for slot in range(rivals.slots):
        near.tiles.targets[slot] = _tile_in(rivals, slot)
    for slot in range(events.slots):
        near.tiles.targets[rivals.slots + slot] = _tile_in(events, slot)
    for slot in range(own.slots):
        near.tiles.own[slot] = tile = _tile_in(own, slot)
        near.own_cities[slot] = NONE if tile == NONE else city_at(rules, world, tile)
    for slot in range(sites.slots):
        near.tiles.sites[slot] = _tile_in(sites, slot)
    open_contacts(rules, world, row, near)


@kernel
def _list_own(world: State, row: int, own: Shortlist) -> float:
    """Offer the owner's other cities, and return the distance to the furthest."""
    origin, furthest = world.cities[row].tile, 0.0
    other = world.cities[row].links.next_turn
    while other != row:
        _offer(world, own, origin, world.cities[other].tile)
        furthest = max(furthest, distance(origin, world.cities[other].tile))
        other = world.cities[other].links.next_turn
    return furthest


@kernel
def _list_targets(
    rules: Rules, world: State, city: City, horizon: float, rivals: Shortlist, events: Shortlist
) -> None:
    column, row = block_place(rules, city.tile)
    for radius in range(rules.blocks_across):
        closest = (radius - 1) * rules.block_size + 1
        if closest > max(_reach(rivals, horizon), _reach(events, horizon)):
            return
        for index in range(max(1, 8 * radius)):
            east, south = ring_offset(radius, index)
            block = block_at(rules, column + east, row + south)
            if block == NONE:
                continue
            found = world.blocks[block].first_city
            for _ in range(world.blocks[block].city_count):
                other = world.cities[found]
                if other.owner != city.owner and _is_seen(rules, world, city, other.tile):
                    _offer(world, events if other.owner == NONE else rivals, city.tile, other.tile)
                found = other.links.next_in_block


@kernel
def _is_seen(rules: Rules, world: State, city: City, tile: int) -> bool:
    close = squared_distance(city.tile, tile) <= rules.sight * rules.sight
    return close or in_sight(rules, world, city.owner, tile)


@kernel
def _list_sites(rules: Rules, world: State, origin: int, sites: Shortlist) -> None:
    (x, y), radius = place_of(origin), 1
    while radius <= _reach(sites, rules.site_radius):
        for index in range(8 * radius):
            east, south = ring_offset(radius, index)
            tile = tile_at(rules, x + east, y + south)
            if is_free(rules, world, tile) and distance(origin, tile) <= rules.site_radius:
                _offer(world, sites, origin, tile)
        radius += 1


@kernel
def _offer(world: State, shortlist: Shortlist, origin: int, tile: int) -> None:
    key, place = nearness(world, origin, tile), shortlist.count
    while place > 0 and shortlist.keys[place - 1] > key:
        shortlist.keys[place] = shortlist.keys[place - 1]
        place -= 1
    shortlist.keys[place] = key
    shortlist.count = min(shortlist.slots, shortlist.count + 1)


@kernel
def _reach(shortlist: Shortlist, limit: float) -> float:
    """How far off a tile could be and still get on the list."""
    if shortlist.count < shortlist.slots:
        return limit
    return sqrt(shortlist.keys[shortlist.count - 1] // (LOTS * TILES)) if shortlist.slots else 0


@kernel
def _tile_in(shortlist: Shortlist, slot: int) -> int:
    return shortlist.keys[slot] % TILES if slot < shortlist.count else NONE
