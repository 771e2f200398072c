"""A new game: who starts where, and as which nation.

In `rings` (Fibich's section 3.7.2) each player draws one of eight directions and takes the first
block with room, searching outwards from the centre; then the other directions. In `mirrored`, two
players of one nation face each other through the centre. Seats are shuffled, so none is favoured.
"""

from fiefdom.engine.chance import NOISE_RANGE, deal, draw
from fiefdom.engine.cities import draw_free_tile
from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import Array
from fiefdom.engine.rules import Rules
from fiefdom.engine.starts import raise_first_city, raise_further_cities
from fiefdom.engine.tiles import block_at, block_place, distance, place_of, ring_offset, tile_at
from fiefdom.engine.turns import begin_step

DIRECTIONS = 8


@kernel
def start_game(rules: Rules, world: State, seed: int, nations: Array[int]) -> None:
    """Set up a blank world. `nations` holds each seat's nation, or NONE to draw it."""
    world.seed, world.players_alive = seed, rules.players
    world.free_city = world.free_army = NONE
    world.tile_salt = draw(world, NOISE_RANGE)
    for seat in range(rules.players):
        deal(world, seat, seat)
    first_nation, tile = draw(world, rules.nation_count), NONE
    for turn in range(rules.players):
        seat = world.shuffled[turn]
        player = world.players[seat]
        player.hand = player.first_threat = player.out_second = NONE
        if rules.mirrored:
            player.nation = first_nation
            tile = _mirror(rules, tile) if turn else _draw_mirrored_start(rules, world)
        else:
            player.nation = (first_nation + turn) % rules.nation_count
            tile = draw_free_tile(rules, world, _draw_block(rules, world))
        if nations[seat] != NONE:
            player.nation = nations[seat]
        raise_first_city(rules, world, seat, tile)
    raise_further_cities(rules, world)
    world.needs_judging = False
    begin_step(rules, world)


@kernel
def _draw_block(rules: Rules, world: State) -> int:
    middle = (rules.map_size - 1) // 2
    column, row = block_place(rules, tile_at(rules, middle, middle))
    first_direction, lot = draw(world, DIRECTIONS), draw(world, NOISE_RANGE)
    for direction in range(first_direction, first_direction + DIRECTIONS):
        for radius in range(rules.block_rings + 1):
            # A direction owns an eighth of each ring, around the block that lies straight along it.
            width = max(1, radius)
            for step in range(width):
                index = direction * radius - radius // 2 + (lot + step) % width
                east, south = ring_offset(radius, index % max(1, DIRECTIONS * radius))
                block = block_at(rules, column + east, row + south)
                if world.blocks[block].city_count < rules.cities_per_block:
                    return block
    return NONE  # never reached: the scenario's checks leave room for every player


@kernel
def _draw_mirrored_start(rules: Rules, world: State) -> int:
    width = min(rules.map_size, int(rules.max_start_distance) + 3)
    corner = (rules.map_size - width) // 2
    while True:
        tile = tile_at(rules, corner + draw(world, width), corner + draw(world, width))
        apart = distance(tile, _mirror(rules, tile))
        if rules.min_start_distance <= apart <= rules.max_start_distance:
            return tile


@kernel
def _mirror(rules: Rules, tile: int) -> int:
    x, y = place_of(tile)
    return tile_at(rules, rules.map_size - 1 - x, rules.map_size - 1 - y)
