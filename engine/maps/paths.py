"""The shortest route between two tiles, by A*.

A step to the next tile costs its length times the mean of the two tiles' travel costs, so the way
back is as long as the way there. On squares, a diagonal step has length 1.414 and needs both the
tiles beside it to be walkable. Cities are in nobody's way. Costs are whole numbers, so that the
result does not depend on the order of a search.
"""

from ..jit.kernels import kernel
from ..jit.records import Array
from ..state.codes import NONE
from ..state.geometry import beside, hex_steps, side_count, to_axial
from ..state.ground import ground_at, is_walkable
from ..state.layout import State
from ..state.rules import NEVER, Rules
from ..state.terrain import DIAGONAL, STRAIGHT, Trail
from ..state.tiles import grid_index, place_of, tile_at

TIE_BITS = 17  # of a key: of two equally good tiles, that nearer the end goes first


@kernel
def shortest_route(rules: Rules, world: State, nation: int, start: int, end: int) -> int:
    """Its cost, or NEVER if there is none."""
    world.searches += 1
    waiting = _reach(rules, world, nation, start, end, 0, 0)
    while waiting:
        tile, waiting = _take_first(rules, world, waiting), waiting - 1
        cost = _trail(rules, world, tile).cost
        if tile == end:
            return cost
        for direction in range(_direction_count(rules)):
            onward, price = _step(rules, world, nation, tile, direction)
            if onward != NONE:
                waiting = _reach(rules, world, nation, onward, end, cost + price, waiting)
    return NEVER


@kernel
def retrace(rules: Rules, world: State, nation: int, end: int, tiles: Array[int]) -> int:
    """Write the tiles of the route that was just found, last first. Return how many they are."""
    tiles[0], count = end, 1
    while _trail(rules, world, tiles[count - 1]).cost:
        tile = tiles[count - 1]
        for direction in range(_direction_count(rules)):
            before, price = _step(rules, world, nation, tile, direction)
            if before != NONE:
                trail, cost = _trail(rules, world, before), _trail(rules, world, tile).cost
                if trail.search == world.searches and trail.cost + price == cost:
                    tiles[count] = before
        count += 1
    return count


@kernel
def _direction_count(rules: Rules) -> int:
    return 6 if rules.land.hexagonal else 8


@kernel
def _step(rules: Rules, world: State, nation: int, tile: int, direction: int) -> tuple[int, int]:
    """The next tile in a direction, or NONE if one cannot step there, and what the step costs."""
    (x, y), hexagonal = place_of(tile), rules.land.hexagonal
    if direction < side_count(hexagonal):
        (to_x, to_y), length = beside(hexagonal, x, y, direction), STRAIGHT
    else:
        to_x, to_y, length = x + 1 - 2 * (direction & 1), y + 1 - (direction & 2), DIAGONAL
        across, down = tile_at(rules, to_x, y), tile_at(rules, x, to_y)
        if not (is_walkable(rules, world, across) and is_walkable(rules, world, down)):
            return NONE, 0
    onward, kinds = tile_at(rules, to_x, to_y), rules.land.kinds
    here, there = kinds[ground_at(rules, world, tile)], kinds[ground_at(rules, world, onward)]
    price = (here.nations[nation].travel_cost + there.nations[nation].travel_cost) * length
    return onward if there.walkable else NONE, price


@kernel
def _least_cost(rules: Rules, nation: int, tile: int, end: int) -> int:
    """What the rest of the route would cost if all the land were of the easiest kind."""
    (x, y), (end_x, end_y) = place_of(tile), place_of(end)
    if rules.land.hexagonal:
        length = STRAIGHT * hex_steps(
            to_axial(True, end_x, end_y) - to_axial(True, x, y), end_y - y
        )
    else:
        across, down = abs(end_x - x), abs(end_y - y)
        length = STRAIGHT * abs(across - down) + DIAGONAL * min(across, down)
    return 2 * rules.land.least_costs[nation] * length


@kernel
def _trail(rules: Rules, world: State, tile: int) -> Trail:
    return world.trails[grid_index(rules, tile)]


@kernel
def _reach(
    rules: Rules, world: State, nation: int, tile: int, end: int, cost: int, waiting: int
) -> int:
    """Queue `tile`, or move it up, if `cost` is its best yet. Return the queue's new length."""
    trail = _trail(rules, world, tile)
    if trail.search != world.searches:
        trail.search, trail.place, waiting = world.searches, waiting, waiting + 1
    elif cost >= trail.cost:
        return waiting
    rest, place = _least_cost(rules, nation, tile, end), trail.place
    trail.cost, trail.key = cost, ((cost + rest) << TIE_BITS) + (rest >> TIE_BITS)
    while place and trail.key < _key_at(rules, world, (place - 1) // 2):
        _enqueue_at(rules, world, world.trails[(place - 1) // 2].queued, place)
        place = (place - 1) // 2
    _enqueue_at(rules, world, tile, place)
    return waiting


@kernel
def _take_first(rules: Rules, world: State, waiting: int) -> int:
    """The queue is a binary heap."""
    first, last, place = world.trails[0].queued, waiting - 1, 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        if child + 1 < last and _key_at(rules, world, child + 1) < _key_at(rules, world, child):
            child += 1
        if _key_at(rules, world, child) >= _key_at(rules, world, last):
            break
        _enqueue_at(rules, world, world.trails[child].queued, place)
        place = child
    _enqueue_at(rules, world, world.trails[last].queued, place)
    return first


@kernel
def _key_at(rules: Rules, world: State, place: int) -> int:
    return _trail(rules, world, world.trails[place].queued).key


@kernel
def _enqueue_at(rules: Rules, world: State, tile: int, place: int) -> None:
    world.trails[place].queued, _trail(rules, world, tile).place = tile, place
