"""The shape of zones, and the land that is laid in them.

A zone is every tile within `zone_radius` steps of its centre: a hexagon of hexes, or a square of
squares laid like bricks. Either way it touches six others, and zones leave no gaps.

Only the inside of a neutral zone and the whole of an expired one can be impassable. Each other
zone touches one that was laid before it, so the walkable land is always in one piece.
"""

from ..jit.kernels import kernel
from ..jit.records import copy_record, scratch
from ..state.chance import draw
from ..state.codes import NONE
from ..state.frontier import TerrainMix
from ..state.geometry import from_axial, hex_steps, to_axial
from ..state.ground import lay_tile
from ..state.layout import State
from ..state.rules import Rules
from ..state.terrain import VOID
from ..state.tiles import place_of, tile_at

SIDES = 6

new_mix = scratch(TerrainMix)


@kernel
def zone_beside(rules: Rules, centre: int, side: int) -> int:
    """The centre of the next zone, or NONE if it overhangs the map. Sides run clockwise."""
    radius, hexagonal = rules.frontier.zone_radius, rules.land.hexagonal
    width, sign = 2 * radius + 1, 1 if side < SIDES // 2 else -1
    if side % 3 == 0:
        across, down = width, -radius if hexagonal else 0
    elif side % 3 == 1:
        across, down = radius, radius + 1 if hexagonal else width
    else:
        across, down = -radius - 1, width
    x, y = _place_from(rules, centre, sign * across, sign * down)
    fits = radius <= min(x, y) and max(x, y) < rules.map_size - radius
    return tile_at(rules, x, y) if fits else NONE


@kernel
def lay_homeland(rules: Rules, world: State, centre: int, nation: int) -> None:
    """A player's zone. Each of a nation's homelands has the same tiles, shuffled."""
    homeland, left = rules.frontier.homelands[nation], new_mix()
    copy_record(left, homeland.tiles)
    for index in range((2 * rules.frontier.zone_radius + 1) ** 2):
        tile, steps = _tile_in_zone(rules, centre, index)
        if steps == 0:
            lay_tile(rules, world, tile, homeland.capital)
        elif steps <= rules.frontier.homeland_radius:
            kind = _draw_kind(world, left)
            left.weights[kind] -= 1
            left.total -= 1
            lay_tile(rules, world, tile, kind)
        elif steps <= rules.frontier.zone_radius:
            lay_tile(rules, world, tile, _draw_kind(world, rules.frontier.neutral))


@kernel
def lay_neutral(rules: Rules, world: State, centre: int) -> None:
    """A zone between players. A landmark may fill it, but for a rim to walk round by."""
    landmark = _draw_kind(world, rules.frontier.landmarks)
    _fill(rules, world, centre, landmark, rules.frontier.zone_radius - 1)


@kernel
def lay_barrier(rules: Rules, world: State, centre: int) -> None:
    barrier = _draw_kind(world, rules.frontier.barriers)
    _fill(rules, world, centre, barrier, rules.frontier.zone_radius)


@kernel
def _fill(rules: Rules, world: State, centre: int, core: int, core_radius: int) -> None:
    """Lay one kind in the core, unless that is VOID, and neutral terrain in the rest."""
    for index in range((2 * rules.frontier.zone_radius + 1) ** 2):
        tile, steps = _tile_in_zone(rules, centre, index)
        if steps <= core_radius and core != VOID:
            lay_tile(rules, world, tile, core)
        elif steps <= rules.frontier.zone_radius:
            lay_tile(rules, world, tile, _draw_kind(world, rules.frontier.neutral))


@kernel
def _draw_kind(world: State, mix: TerrainMix) -> int:
    lot, kind = draw(world, mix.total), 0
    while lot >= mix.weights[kind]:
        lot -= mix.weights[kind]
        kind += 1
    return kind


@kernel
def _tile_in_zone(rules: Rules, centre: int, index: int) -> tuple[int, int]:
    """Tile `index` of the axial square around a zone, and its steps from the centre."""
    radius = rules.frontier.zone_radius
    across, down = index % (2 * radius + 1) - radius, index // (2 * radius + 1) - radius
    steps = hex_steps(across, down) if rules.land.hexagonal else max(abs(across), abs(down))
    x, y = _place_from(rules, centre, across, down)
    return tile_at(rules, x, y), steps


@kernel
def _place_from(rules: Rules, tile: int, across: int, down: int) -> tuple[int, int]:
    (x, y), hexagonal = place_of(tile), rules.land.hexagonal
    return from_axial(hexagonal, to_axial(hexagonal, x, y) + across, y + down), y + down
