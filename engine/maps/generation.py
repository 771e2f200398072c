"""A map from the seed, laid around starting cities that already stand on the home terrain.

Each square of `patch_size` holds one point, with a type drawn by share, and a tile takes the type
of the nearest point. Then passes are cut, until the walkable land is one piece. Where the starts
are mirrored, so is all of this.
"""

import math

from ..jit.kernels import entry, kernel
from ..state.chance import NOISE_RANGE, draw, noise
from ..state.codes import NONE
from ..state.geometry import beside, side_count
from ..state.ground import is_walkable
from ..state.layout import State
from ..state.rules import Rules
from ..state.tiles import grid_index, mirror, place_of, tile_at

MARGIN = 1  # of squares around the map, so that the patches on its edge are like the rest


@entry
def generate(rules: Rules, world: State) -> None:
    key = draw(world, NOISE_RANGE)
    for y in range(rules.map_size):
        for x in range(rules.map_size):
            _paint(rules, world, tile_at(rules, x, y), _patch_kind(rules, key, x, y))
    for row in range(world.city_rows):
        _paint(rules, world, world.cities[row].tile, rules.land.home)
    _join_up(rules, world)


@kernel
def _paint(rules: Rules, world: State, tile: int, kind: int) -> None:
    world.ground[grid_index(rules, tile)] = kind
    if rules.mirrored:
        world.ground[grid_index(rules, mirror(rules, tile))] = kind


@kernel
def _patch_kind(rules: Rules, key: int, x: int, y: int) -> int:
    size, nearest, lot = rules.land.patch_size, math.inf, 0.0
    for row in range(y // size - 1, y // size + 2):
        for column in range(x // size - 1, x // size + 2):
            point = noise(key, (row + MARGIN) * (rules.map_size + 2 * MARGIN) + column + MARGIN)
            east = (column + _fraction(point, 0)) * size - x - 0.5
            south = (row + _fraction(point, 1)) * size - y - 0.5
            if east * east + south * south < nearest:
                nearest, lot = east * east + south * south, _fraction(point, 2)
    kind = 1
    while lot >= rules.land.kinds[kind].share_so_far:
        kind += 1
    return kind


@kernel
def _fraction(key: int, count: int) -> float:
    return noise(key, count) / NOISE_RANGE


@kernel
def _join_up(rules: Rules, world: State) -> None:
    """Flood the land from the middle, and cut a pass towards it from whatever stays dry."""
    world.searches += 1
    middle = tile_at(rules, rules.map_size // 2, rules.map_size // 2)
    _open(rules, world, middle)
    _flood(rules, world, middle)
    for y in range(rules.map_size):
        for x in range(rules.map_size):
            tile = tile_at(rules, x, y)
            if is_walkable(rules, world, tile) and not _is_flooded(rules, world, tile):
                _cut_pass(rules, world, tile, middle)
    if rules.mirrored:  # the scan may have passed the image of a pass before it was cut
        _cut_pass(rules, world, mirror(rules, middle), middle)


@kernel
def _cut_pass(rules: Rules, world: State, tile: int, middle: int) -> None:
    (x, y), (middle_x, middle_y) = place_of(tile), place_of(middle)
    while not _touches_flood(rules, world, tile):
        if abs(middle_x - x) > abs(middle_y - y):
            x += 1 if middle_x > x else -1
        else:
            y += 1 if middle_y > y else -1
        tile = tile_at(rules, x, y)
        _open(rules, world, tile)
    _flood(rules, world, tile)


@kernel
def _open(rules: Rules, world: State, tile: int) -> None:
    if not is_walkable(rules, world, tile):
        _paint(rules, world, tile, rules.land.home)


@kernel
def _is_flooded(rules: Rules, world: State, tile: int) -> bool:
    return tile != NONE and world.trails[grid_index(rules, tile)].search == world.searches


@kernel
def _touches_flood(rules: Rules, world: State, tile: int) -> bool:
    touches = _is_flooded(rules, world, tile)
    for side in range(side_count(rules.land.hexagonal)):
        touches |= _is_flooded(rules, world, _across(rules, tile, side))
    return touches


@kernel
def _flood(rules: Rules, world: State, source: int) -> None:
    world.trails[grid_index(rules, source)].search = world.searches
    world.trails[0].queued, waiting = source, 1
    while waiting:
        waiting -= 1
        tile = world.trails[waiting].queued
        for side in range(side_count(rules.land.hexagonal)):
            onward = _across(rules, tile, side)
            if is_walkable(rules, world, onward) and not _is_flooded(rules, world, onward):
                world.trails[grid_index(rules, onward)].search = world.searches
                world.trails[waiting].queued, waiting = onward, waiting + 1


@kernel
def _across(rules: Rules, tile: int, side: int) -> int:
    x, y = place_of(tile)
    x, y = beside(rules.land.hexagonal, x, y, side)
    return tile_at(rules, x, y)
