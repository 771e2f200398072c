"""The map: tiles, distances, and the blocks that say which cities stand where.

A tile is one number, x + y * MAX_MAP_SIZE. North is towards y = 0.
"""

from math import sqrt

from fiefdom.configs.limits import MAX_MAP_SIZE

from ..jit.kernels import kernel
from .codes import NONE
from .geometry import to_axial
from .layout import RECENT_CHANGES, State
from .rules import Rules

ROW_BITS = MAX_MAP_SIZE.bit_length() - 1  # it is a power of two


@kernel
def tile_at(rules: Rules, x: int, y: int) -> int:
    """The tile at (x, y), or NONE off the map."""
    return x + y * MAX_MAP_SIZE if 0 <= x < rules.map_size and 0 <= y < rules.map_size else NONE


@kernel
def place_of(tile: int) -> tuple[int, int]:
    return tile & MAX_MAP_SIZE - 1, tile >> ROW_BITS


@kernel
def squared_distance(rules: Rules, one: int, other: int) -> int:
    """In a straight line between the tiles' centres."""
    (x, y), (other_x, other_y) = place_of(one), place_of(other)
    across, down = x - other_x, y - other_y
    if rules.land.hexagonal:
        across = to_axial(True, x, y) - to_axial(True, other_x, other_y)
        return across * across + across * down + down * down
    return across * across + down * down


@kernel
def distance(rules: Rules, one: int, other: int) -> float:
    return sqrt(squared_distance(rules, one, other))


@kernel
def least_squared_distance(rules: Rules, across: int, down: int) -> int:
    """Between tiles that are at least this many columns and rows apart."""
    return (across * across + down * down) // (2 if rules.land.hexagonal else 1)


@kernel
def mirror(rules: Rules, tile: int) -> int:
    """The tile opposite, through the map's centre."""
    x, y = place_of(tile)
    return tile_at(rules, rules.map_size - 1 - x, rules.map_size - 1 - y)


@kernel
def ring_offset(radius: int, index: int) -> tuple[int, int]:
    """Step `index` of the 8 x `radius` around a square, clockwise from its north-west corner."""
    side, along = divmod(index, max(1, 2 * radius))
    along -= radius
    if side % 2 == 0:
        return (along, -radius) if side == 0 else (-along, radius)
    return (radius, along) if side == 1 else (-radius, -along)


@kernel
def block_place(rules: Rules, tile: int) -> tuple[int, int]:
    """The column and row of the block that holds `tile`."""
    x, y = place_of(tile)
    return (x + rules.block_shift) // rules.block_size, (y + rules.block_shift) // rules.block_size


@kernel
def block_at(rules: Rules, column: int, row: int) -> int:
    """The block in this column and row, or NONE off the map."""
    across = rules.blocks_across
    return column + row * across if 0 <= column < across and 0 <= row < across else NONE


@kernel
def squared_distance_to_block(rules: Rules, tile: int, column: int, row: int) -> int:
    """No tile of the block in this column and row is nearer to `tile` than this."""
    (x, y), size = place_of(tile), rules.block_size
    west, north = column * size - rules.block_shift, row * size - rules.block_shift
    across, down = max(0, west - x, x - west - size + 1), max(0, north - y, y - north - size + 1)
    return least_squared_distance(rules, across, down)


@kernel
def block_of(rules: Rules, tile: int) -> int:
    column, row = block_place(rules, tile)
    return column + row * rules.blocks_across


@kernel
def tile_in_block(rules: Rules, block: int, index: int) -> int:
    """Tile `index` of a block, or NONE where the block overhangs the map."""
    size = rules.block_size
    x = block % rules.blocks_across * size + index % size
    y = block // rules.blocks_across * size + index // size
    return tile_at(rules, x - rules.block_shift, y - rules.block_shift)


@kernel
def grid_index(rules: Rules, tile: int) -> int:
    x, y = place_of(tile)
    return x + y * rules.map_size


@kernel
def city_at(rules: Rules, world: State, tile: int) -> int:
    """The city or event tile on `tile`, or NONE."""
    return world.grid[grid_index(rules, tile)] - 1


@kernel
def is_habitable(rules: Rules, world: State, tile: int) -> bool:
    land = rules.land
    return not land.kind_count or bool(land.kinds[world.ground[grid_index(rules, tile)]].habitable)


@kernel
def is_free(rules: Rules, world: State, tile: int) -> bool:
    """Whether a city or an event tile could be put on `tile`."""
    return tile != NONE and city_at(rules, world, tile) == NONE and is_habitable(rules, world, tile)


@kernel
def mark_changed(rules: Rules, world: State, tile: int) -> None:
    """Note that `tile` has changed hands, so that the cities near it look around again."""
    world.revision += 1
    world.changed_tiles[world.revision % RECENT_CHANGES] = tile
    world.blocks[block_of(rules, tile)].revision = world.revision


@kernel
def blocks_near(rules: Rules, tile: int, reach: int) -> tuple[int, int, int, int]:
    """The west, north, east and south of the blocks within `reach` columns and rows of `tile`."""
    (x, y), last = place_of(tile), rules.map_size - 1
    west, north = block_place(rules, tile_at(rules, max(0, x - reach), max(0, y - reach)))
    east, south = block_place(rules, tile_at(rules, min(last, x + reach), min(last, y + reach)))
    return west, north, east, south


@kernel
def has_changed_near(rules: Rules, world: State, tile: int, reach: int, revision: int) -> bool:
    """Whether any of the `blocks_near` has changed since `revision`."""
    west, north, east, south = blocks_near(rules, tile, reach)
    for row in range(north, south + 1):
        for column in range(west, east + 1):
            if world.blocks[block_at(rules, column, row)].revision > revision:
                return True
    return False


@kernel
def occupy(rules: Rules, world: State, city: int) -> None:
    """Put `city` on the map."""
    tile = world.cities[city].tile
    block = world.blocks[block_of(rules, tile)]
    world.cities[city].links.next_in_block = block.first_city if block.city_count else NONE
    block.first_city = city
    block.city_count += 1
    world.grid[grid_index(rules, tile)] = city + 1
    mark_changed(rules, world, tile)


@kernel
def vacate(rules: Rules, world: State, city: int) -> None:
    """Take `city` off the map."""
    tile, following = world.cities[city].tile, world.cities[city].links.next_in_block
    block = world.blocks[block_of(rules, tile)]
    if block.first_city == city:
        block.first_city = following
    else:
        before = world.cities[block.first_city].links
        while before.next_in_block != city:
            before = world.cities[before.next_in_block].links
        before.next_in_block = following
    block.city_count -= 1
    world.grid[grid_index(rules, tile)] = 0
    mark_changed(rules, world, tile)
