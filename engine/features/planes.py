"""The map around the current city as fogged planes, for convolutional policies.

The city is in the middle. Rows run south. On hexes the columns are axial, so that a tile's six
neighbours are at the same offsets everywhere: all around it but north-west and south-east.
"""

from enum import IntEnum
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.limits import MAX_PLANE_RADIUS
from fiefdom.configs.schema.scenario import Scenario

from ..jit.calls import call_at
from ..jit.kernels import entry, kernel
from ..jit.records import Table
from ..mechanics.fog import in_sight
from ..mechanics.seats.teams import is_friend
from ..state.codes import NONE, Mission
from ..state.geometry import from_axial, to_axial
from ..state.ground import ground_at
from ..state.layout import Buffers, State, open_world
from ..state.rows import CityRow, Player, Slots
from ..state.rules import Rules
from ..state.terrain import VOID
from ..state.tiles import city_at, place_of, tile_at
from ..view.survey import look_around
from .vector import POINTS

RADIUS = 7
Planes = NDArray[np.float32]  # (plane, row, column)


class Plane(IntEnum):
    """One for each type of terrain follows these. All values are in [0, 1]."""

    ON_MAP = 0
    SEEN = 1
    OWN = 2
    ALLY = 3
    RIVAL = 4
    EVENT = 5
    POINTS = 6
    TROOPS = 7  # of the alliance's cities; without fog, of all players'
    SLOT = 8  # 1 / (1 + n) for the tile in slot n of its kind
    ATTACKED = 9  # by the current city
    THREAT_SOURCE = 10  # this and the next are the larger, the sooner the attack lands
    THREAT_TARGET = 11


FIRST_TERRAIN = len(Plane)


def plane_names(scenario: Scenario) -> tuple[str, ...]:
    terrain = (f"terrain.{name}" for name in scenario.game.terrain)
    return (*(plane.name.lower() for plane in Plane), *terrain)


def plane_shape(scenario: Scenario, radius: int = RADIUS) -> tuple[int, int, int]:
    if type(radius) is not int or not 1 <= radius <= MAX_PLANE_RADIUS:
        raise InputError(f"a map's radius is 1 to {MAX_PLANE_RADIUS} tiles, not {radius!r:.60}")
    return FIRST_TERRAIN + len(scenario.game.terrain), 2 * radius + 1, 2 * radius + 1


@entry
def draw_planes(
    rules: Table, drawn: Table, buffers: Buffers, worlds: Table, seats: Table, planes: Table
) -> None:
    for index in range(len(worlds)):
        own = rules[drawn[worlds[index]]]
        world = open_world(own, buffers[worlds[index]])
        if world.players[seats[index]].city_count:
            hand = world.players[seats[index]].hand
            _draw_tiles(own, world, world.cities[hand], planes[index])
            _draw_slots(own, world, hand, planes[index])
            _draw_attacks(own, world, world.cities[hand], planes[index])


@kernel
def _draw_tiles(rules: Rules, world: State, home: CityRow, planes: Planes) -> None:
    (x, y), radius = place_of(home.tile), planes.shape[1] // 2
    west = to_axial(rules.land.hexagonal, x, y) - radius
    for row in range(2 * radius + 1):
        y_here = y - radius + row
        for column in range(2 * radius + 1):
            tile = tile_at(rules, from_axial(rules.land.hexagonal, west + column, y_here), y_here)
            planes[Plane.ON_MAP.value, row, column] = tile != NONE
            if tile != NONE and in_sight(rules, world, home.owner, tile):
                planes[Plane.SEEN.value, row, column] = 1
                kind = ground_at(rules, world, tile) if rules.land.kind_count else VOID
                if kind != VOID:
                    planes[FIRST_TERRAIN + kind - 1, row, column] = 1
                if city_at(rules, world, tile) != NONE:
                    _draw_city(rules, world, home, tile, planes)


@kernel
def _draw_city(rules: Rules, world: State, home: CityRow, tile: int, planes: Planes) -> None:
    city = world.cities[city_at(rules, world, tile)]
    friendly = is_friend(world, world.players[home.owner], city.owner)
    if friendly:
        plane = Plane.OWN if city.owner == home.owner else Plane.ALLY
    else:
        plane = Plane.EVENT if city.owner == NONE else Plane.RIVAL
    if friendly or not rules.fog:
        troops = _size(city.troop_population, rules.scales.population)
        _mark(rules, home, tile, Plane.TROOPS, troops, planes)
    _mark(rules, home, tile, plane, 1.0, planes)
    _mark(rules, home, tile, Plane.POINTS, _size(city.points, POINTS), planes)


@kernel
def _draw_slots(rules: Rules, world: State, row: int, planes: Planes) -> None:
    home, tiles = world.cities[row], look_around(rules, world, row).aims.tiles
    _number(rules, home, tiles.targets, 0, rules.rival_slots, planes)
    _number(rules, home, tiles.targets, rules.rival_slots, rules.event_slots, planes)
    if rules.hostile_slots:
        call_at(rules.hostile_hook, (rules, world, home, tiles))
        first = rules.rival_slots + rules.event_slots
        _number(rules, home, tiles.targets, first, rules.hostile_slots, planes)
    _number(rules, home, tiles.own, 0, rules.own_slots, planes)
    _number(rules, home, tiles.own, rules.own_slots, rules.ally_slots, planes)
    _number(rules, home, tiles.sites, 0, rules.site_slots, planes)
    for slot in range(rules.rival_slots):
        if tiles.targets[slot] != NONE:  # the nearest, or a wonder, may be out of sight
            _draw_city(rules, world, home, tiles.targets[slot], planes)


@kernel
def _number(
    rules: Rules, home: CityRow, tiles: Slots, first: int, count: int, planes: Planes
) -> None:
    for slot in range(count):
        if tiles[first + slot] != NONE:
            _mark(rules, home, tiles[first + slot], Plane.SLOT, 1 / (1 + slot), planes)


@kernel
def _draw_attacks(rules: Rules, world: State, home: CityRow, planes: Planes) -> None:
    for slot in range(rules.march_cap):
        if home.missions[slot] == Mission.ATTACK:
            tile = world.armies[home.links.armies[slot]].tile
            _mark(rules, home, tile, Plane.ATTACKED, 1.0, planes)
    seat = world.players[home.owner].alliance
    while seat != NONE:
        _draw_threats(rules, world, home, world.players[seat], planes)
        seat = world.players[seat].next_ally


@kernel
def _draw_threats(
    rules: Rules, world: State, home: CityRow, defender: Player, planes: Planes
) -> None:
    row = defender.first_threat
    while row != NONE:
        army = world.armies[row]
        row, source = army.next, world.cities[army.home]
        if not is_friend(world, defender, source.owner):
            seconds = rules.scales.seconds
            soon = seconds / (seconds + army.arrival_second - world.second)
            _mark(rules, home, source.tile, Plane.THREAT_SOURCE, soon, planes)
            _mark(rules, home, army.tile, Plane.THREAT_TARGET, soon, planes)


@kernel
def _size(quantity: float, typical: float) -> float:
    return sqrt(quantity) / (sqrt(quantity) + sqrt(typical))


@kernel
def _mark(rules: Rules, home: CityRow, tile: int, plane: int, value: float, planes: Planes) -> None:
    """Raise a plane to `value` at `tile`, if that is in the picture."""
    (x, y), (home_x, home_y), side = place_of(tile), place_of(home.tile), planes.shape[1]
    hexagonal, row = rules.land.hexagonal, y - home_y + side // 2
    column = to_axial(hexagonal, x, y) - to_axial(hexagonal, home_x, home_y) + side // 2
    if 0 <= row < side and 0 <= column < side:
        planes[plane, row, column] = max(planes[plane, row, column], value)
