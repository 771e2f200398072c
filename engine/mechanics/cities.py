"""A city's life: its row, its owner, and the numbers that follow from its buildings.

A city's points are its building levels above the starting ones.
"""

from ..jit.calls import call_at
from ..jit.kernels import inlined, kernel
from ..jit.records import clear
from ..state.chance import draw
from ..state.codes import NONE, Alarm
from ..state.journal import note
from ..state.layout import State
from ..state.rows import CityRow, JournalRow
from ..state.rules import Amounts, Rules
from ..state.tiles import block_of, is_free, mark_changed, occupy, tile_in_block
from ..state.timers import set_timer
from .economy.recruitment import accrue_recruits
from .economy.stock import accrue_income, change_stock, update_output
from .fog import wonder_level
from .seats.teams import move_borders
from .seats.turns import join_ring, leave_ring

FULL_LOYALTY = 100


@inlined
def loyalty_of(rules: Rules, world: State, city: CityRow) -> int:
    if city.loyal_second <= world.second:
        return FULL_LOYALTY
    return (
        FULL_LOYALTY + (world.second - city.loyal_second) // rules.politics.loyalty.regrowth_seconds
    )


@inlined
def settle(rules: Rules, world: State, city: CityRow) -> None:
    """Bring stock and garrison up to now. Doing so more often changes nothing."""
    if city.settled_second != world.second:
        _catch_up(rules, world, city)


@kernel
def _catch_up(rules: Rules, world: State, city: CityRow) -> None:
    counters = world.players[city.owner].counters
    accrue_income(rules, city, world.second - city.settled_second, counters)
    accrue_recruits(city, world.second, counters)
    city.settled_second = world.second


@kernel
def rebuild(
    rules: Rules, world: State, city: CityRow, building: int, level: int, planned: int
) -> None:
    """Set a building's levels in a settled city, with all that follows from them."""
    kind, player = rules.buildings[building], world.players[city.owner]
    old, new = kind.levels[city.levels[building]], kind.levels[level]
    reserved = kind.levels[max(city.levels[building], city.planned[building])].total_population
    city.building_population += kind.levels[max(level, planned)].total_population - reserved
    city.planned[building] = planned
    if level == city.levels[building]:
        return
    points = max(level, kind.start_level) - max(city.levels[building], kind.start_level)
    city.levels[building] = level
    city.points += points
    player.points += points
    world.needs_judging |= player.points >= rules.end_points
    city.housing += new.housing - old.housing
    update_output(rules, world, city)
    if kind.commands or new.construction != old.construction or new.exchange != old.exchange:
        _find_best_buildings(rules, city)
    if building == rules.politics.wonder:
        call_at(rules.politics.hooks.track_wonders, (rules, world, city.owner, city.tile))


@kernel
def _find_best_buildings(rules: Rules, city: CityRow) -> None:
    """These roles do not add up: the best building counts."""
    city.construction = city.exchange = 0.0
    city.commands = False
    for building in range(rules.building_count):
        kind, level = rules.buildings[building], city.levels[building]
        city.construction = max(city.construction, kind.levels[level].construction)
        city.exchange = max(city.exchange, kind.levels[level].exchange)
        city.commands |= kind.commands and level > 0


@kernel
def count_towards_owner(rules: Rules, world: State, city: CityRow, sign: int) -> None:
    player = world.players[city.owner]
    player.points += sign * city.points
    player.troop_population += sign * city.troop_population
    for resource in range(rules.resource_count):
        player.income += sign * city.income[resource]


@kernel
def claim_tile(rules: Rules, world: State, tile: int, owner: int) -> int:
    """Put an empty city on `tile`, and return its row."""
    row = world.free_city
    if row == NONE:
        row = world.city_rows
        world.city_rows += 1
    else:
        world.free_city = world.cities[row].links.next_in_block
    city = world.cities[row]
    city.tile, city.owner, city.settled_second = tile, owner, world.second
    city.nation = city.event = city.studying = city.links.first_guest = NONE
    occupy(rules, world, row)
    city.links.serial = world.revision
    return row


@kernel
def release_row(world: State, row: int) -> None:
    """Let the row of a city that has left the map be used again."""
    city = world.cities[row]
    clear(city)
    city.tile = city.owner = NONE
    city.links.next_in_block, world.free_city = world.free_city, row


@kernel
def raise_city(
    rules: Rules, world: State, tile: int, owner: int, nation: int, stock: Amounts, happening: int
) -> JournalRow:
    """Give `owner` a new city with its starting buildings. Return its entry in the journal."""
    row = claim_tile(rules, world, tile, owner)
    city = world.cities[row]
    entry = note(world, happening, owner, tile)
    city.nation = entry.subject = nation
    for building in range(rules.building_count):
        if rules.nations[nation].builds[building]:
            level = rules.buildings[building].start_level
            rebuild(rules, world, city, building, level, level)
    for resource in range(rules.resource_count):
        change_stock(city, resource, stock[resource], entry)
    join_owner(rules, world, row)
    settle_block(rules, world, block_of(rules, tile))
    return entry


@kernel
def change_owner(rules: Rules, world: State, row: int, owner: int) -> None:
    city = world.cities[row]
    loser = city.owner
    mark_changed(rules, world, city.tile)
    count_towards_owner(rules, world, city, -1)
    leave_ring(world, row)
    world.players[loser].city_count -= 1
    move_borders(world, world.players[loser])
    share_research(rules, world, loser)
    city.owner = owner
    count_towards_owner(rules, world, city, 1)
    if rules.has_handicaps:
        update_output(rules, world, city)
    join_owner(rules, world, row)
    if wonder_level(rules, city):
        call_at(rules.politics.hooks.track_wonders, (rules, world, loser, city.tile))
        call_at(rules.politics.hooks.track_wonders, (rules, world, owner, city.tile))


@kernel
def join_owner(rules: Rules, world: State, row: int) -> None:
    player = world.players[world.cities[row].owner]
    join_ring(world, row)
    player.city_count += 1
    move_borders(world, player)
    share_research(rules, world, world.cities[row].owner)
    world.needs_judging = True


@kernel
def share_research(rules: Rules, world: State, owner: int) -> None:
    """Where research serves the player, tell each of their cities what is known and under way."""
    if rules.research_by_city or not rules.technology_count:
        return
    player = world.players[owner]
    row, under_way = player.hand, 0
    for _ in range(player.city_count):
        city = world.cities[row]
        under_way |= 0 if city.studying == NONE else 1 << city.studying
        row = city.links.next_turn
    for _ in range(player.city_count):
        city = world.cities[row]
        settle(rules, world, city)
        city.technologies, city.under_way = player.technologies, under_way
        update_output(rules, world, city)
        row = city.links.next_turn


@kernel
def settle_block(rules: Rules, world: State, block: int) -> None:
    """Event tiles begin to appear in a block once it has a city."""
    if rules.event_count and not world.blocks[block].settled:
        world.blocks[block].settled = True
        world.settled_blocks += 1
        second = (world.second // rules.spawn_seconds + 1) * rules.spawn_seconds
        set_timer(world, second, Alarm.SPAWNING, block)


@kernel
def draw_free_tile(rules: Rules, world: State, block: int) -> int:
    """Any free tile of `block`, or NONE."""
    chosen, seen = NONE, 0
    for index in range(rules.block_size * rules.block_size):
        tile = tile_in_block(rules, block, index)
        if is_free(rules, world, tile):
            seen += 1
            if draw(world, seen) == 0:
                chosen = tile
    return chosen
