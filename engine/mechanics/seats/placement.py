"""A new game: who starts where, and as which nation.

In `rings` (Fibich's section 3.7.2) each player draws one of eight directions and takes the first
block with room, searching outwards from the centre; then the other directions. In `mirrored`, two
players of one nation face each other through the centre, and so does each further pair of two
teams. Seats are shuffled, so none is favoured. A drawn map lists its own starts.

Each begins with the game's usual city, or with those that the scenario lists.
"""

from ...jit.calls import call_at
from ...jit.kernels import kernel
from ...jit.records import Array
from ...state.chance import NOISE_RANGE, Stream, deal, draw, noise, remainder, stream_key
from ...state.codes import NONE, Alarm, Happening
from ...state.layout import State
from ...state.rules import NEVER, Rules, Start
from ...state.tiles import (
    block_at,
    block_place,
    city_at,
    distance,
    is_free,
    mirror,
    place_of,
    ring_offset,
    tile_at,
)
from ...state.timers import set_timer
from ..cities import draw_free_tile, raise_city, rebuild
from ..economy.stock import change_stock, count_troops
from .teams import form_teams
from .turns import begin_step

COMPASS = ("north-west", "north", "north-east", "east", "south-east", "south", "south-west", "west")
DIRECTIONS = len(COMPASS)


@kernel
def start_game(rules: Rules, world: State, seed: int, nations: Array[int]) -> None:
    """Set up a blank world. `nations` holds each seat's nation, or NONE to draw it."""
    world.seed, world.players_alive, world.joined = seed, rules.players, rules.attendance.at_start
    world.free_city = world.free_army = NONE
    world.tile_salt = draw(world, NOISE_RANGE)
    form_teams(rules, world)
    for seat in range(rules.players):
        deal(world, seat, seat)
    first_nation = draw(world, rules.nation_count)
    for turn in range(rules.players):
        seat = world.shuffled[turn]
        player = world.players[seat]
        player.hand = player.first_threat = player.joined_second = player.out_second = NONE
        player.inactive_second = NEVER
        place = seat % player.team_size if rules.mirrored else turn
        player.nation = (first_nation + place) % rules.nation_count
        if nations[seat] != NONE:
            player.nation = nations[seat]
    if rules.mirrored and not rules.land.start_count:
        _place_mirrored(rules, world)
    else:
        for turn in range(rules.players):
            seat = world.shuffled[turn]
            if seat < world.joined:
                tile = find_start(rules, world, seat, world.players[seat].nation, NONE)
                sit_down(rules, world, seat, tile)
    placed = world.draws
    _complete_listed_cities(rules, world)
    if rules.land.generated:  # from the same draw, however many the listed cities took
        listed, world.draws = world.draws - placed, placed
        call_at(rules.land.generation_hook, (rules, world))
        world.draws += listed
    await_joiners(rules, world)
    world.needs_judging = False
    begin_step(rules, world)


@kernel
def sit_down(rules: Rules, world: State, seat: int, tile: int) -> None:
    """Give a player their first city, and draw whether and when they will stop playing."""
    player, attendance = world.players[seat], rules.attendance
    player.joined_second = world.second
    _raise_first_city(rules, world, seat, tile)
    if rules.politics.protection_seconds:
        world.diplomacy[seat].public.protected_second = (
            world.second + rules.politics.protection_seconds
        )
    key = stream_key(world, Stream.INACTIVITY, seat)
    if attendance.may_lapse[seat] and noise(key, 0) < attendance.lapse_chance * NOISE_RANGE:
        later = remainder(noise(key, 1), attendance.latest_lapse - attendance.soonest_lapse + 1)
        steps = attendance.soonest_lapse + later
        player.inactive_second = world.second + steps * rules.step_seconds


@kernel
def await_joiners(rules: Rules, world: State) -> None:
    if rules.attendance.period_seconds and world.joined < rules.players:
        set_timer(world, world.second + rules.attendance.period_seconds, Alarm.JOINING, NONE)


@kernel
def find_start(rules: Rules, world: State, seat: int, nation: int, direction: int) -> int:
    """A tile for a new player, or NONE if the map has no room. A `direction` of NONE is drawn."""
    if rules.frontier.zone_radius:
        return call_at(rules.frontier.joining_hook, (rules, world, nation))
    if rules.land.start_count and is_free(rules, world, rules.land.starts[seat]):
        return int(rules.land.starts[seat])
    block = _draw_block(rules, world, direction)
    tile = NONE if block == NONE else draw_free_tile(rules, world, block)
    if tile != NONE:
        return tile
    blocks = rules.blocks_across * rules.blocks_across
    first = draw(world, blocks)
    for step in range(blocks):  # the blocks are crowded or barren, so any free tile will do
        tile = draw_free_tile(rules, world, (first + step) % blocks)
        if tile != NONE:
            return tile
    return NONE


@kernel
def _place_mirrored(rules: Rules, world: State) -> None:
    half, first = rules.players // 2, _draw_mirrored_start(rules, world)
    side, leader = divmod(int(world.shuffled[0]), half)
    for turn in range(half):
        member = (leader + turn) % half
        tile = _draw_tile_near(rules, world, first, rules.team_reach) if turn else first
        sit_down(rules, world, side * half + member, tile)
        sit_down(rules, world, (1 - side) * half + member, mirror(rules, tile))


@kernel
def _draw_block(rules: Rules, world: State, wanted: int) -> int:
    middle = (rules.map_size - 1) // 2
    column, row = block_place(rules, tile_at(rules, middle, middle))
    drawn, lot = draw(world, DIRECTIONS), draw(world, NOISE_RANGE)
    first_direction = drawn if wanted == NONE else wanted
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
    return NONE


@kernel
def _draw_mirrored_start(rules: Rules, world: State) -> int:
    width = min(rules.map_size, int(rules.max_start_distance) + 3)
    corner = (rules.map_size - width) // 2
    while True:
        tile = tile_at(rules, corner + draw(world, width), corner + draw(world, width))
        apart = distance(rules, tile, mirror(rules, tile))
        if rules.min_start_distance <= apart <= rules.max_start_distance:
            return tile


@kernel
def _raise_first_city(rules: Rules, world: State, seat: int, tile: int) -> None:
    index = _first_listed(rules, seat)
    if index != NONE:
        _raise_listed(rules, world, rules.starts[index], tile)
        return
    nation = world.players[seat].nation
    raise_city(rules, world, tile, seat, nation, rules.starting_stock, Happening.STARTED)


@kernel
def _complete_listed_cities(rules: Rules, world: State) -> None:
    """Draw the first cities' stock and troops, and add the further cities.

    This comes after every first city, so that it changes no player's place.
    """
    for row in range(world.city_rows if rules.start_count else 0):
        index = _first_listed(rules, world.cities[row].owner)
        if index != NONE:
            _furnish(rules, world, rules.starts[index], world.cities[row].tile)
    for index in range(rules.start_count):
        start = rules.starts[index]
        if start.further:
            first = world.cities[world.players[start.seat].hand].tile
            tile = _draw_tile_near(rules, world, first, start.within)
            _raise_listed(rules, world, start, tile)
            _furnish(rules, world, start, tile)


@kernel
def _first_listed(rules: Rules, seat: int) -> int:
    for index in range(rules.start_count):
        if rules.starts[index].seat == seat:
            return index
    return NONE


@kernel
def _raise_listed(rules: Rules, world: State, start: Start, tile: int) -> None:
    nation = world.players[start.seat].nation
    raise_city(rules, world, tile, start.seat, nation, start.stock.low, Happening.STARTED)
    city = world.cities[city_at(rules, world, tile)]
    for building in range(rules.building_count):
        level = start.levels[building]
        if level != NONE:
            rebuild(rules, world, city, building, level, level)


@kernel
def _furnish(rules: Rules, world: State, start: Start, tile: int) -> None:
    city, entry = world.cities[city_at(rules, world, tile)], world.journal[0]
    for index in range(world.journal_count):
        if world.journal[index].tile == tile:
            entry = world.journal[index]
    for resource in range(rules.resource_count):
        spread = start.stock.high[resource] - start.stock.low[resource]
        change_stock(city, resource, draw(world, spread + 1), entry)
    for unit in range(rules.unit_count):
        count = start.fewest[unit] + draw(world, start.most[unit] - start.fewest[unit] + 1)
        city.garrison[unit] = entry.troops[unit] = count
        count_troops(rules, world, city, unit, count)


@kernel
def _draw_tile_near(rules: Rules, world: State, centre: int, reach: int) -> int:
    """A free tile at most `reach` columns and rows away, or else as few more as it takes."""
    (x, y), chosen, seen = place_of(centre), NONE, 0
    while chosen == NONE:  # the scenario's checks leave a tile for every city
        for south in range(-reach, reach + 1):
            for east in range(-reach, reach + 1):
                tile = tile_at(rules, x + east, y + south)
                if is_free(rules, world, tile):
                    seen += 1
                    if draw(world, seen) == 0:
                        chosen = tile
        reach += 1
    return chosen
