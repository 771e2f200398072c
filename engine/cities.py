"""A city's life: its row, its owner, and the numbers that follow from its buildings.

A city's points are its building levels above the starting ones.
"""

from fiefdom.engine.chance import draw
from fiefdom.engine.codes import NONE, Alarm
from fiefdom.engine.economy import accrue_income, change_stock
from fiefdom.engine.journal import note
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import clear, copy_record, scratch
from fiefdom.engine.recruitment import accrue_recruits
from fiefdom.engine.rules import Amounts, Rules
from fiefdom.engine.state import City, Counters
from fiefdom.engine.tiles import block_of, is_free, mark_changed, occupy, tile_in_block
from fiefdom.engine.timers import set_timer
from fiefdom.engine.turns import join_ring, leave_ring

new_counters = scratch(Counters)


@kernel
def settle(rules: Rules, world: State, city: City) -> None:
    """Bring stock and garrison up to now. Doing so more often changes nothing."""
    _accrue(rules, city, world.second, world.players[city.owner].counters)


@kernel
def copy_settled(rules: Rules, world: State, city: City, copy: City) -> None:
    """Write `city` as it stands now into `copy`, without touching the world."""
    copy_record(copy, city)
    _accrue(rules, copy, world.second, new_counters())


@kernel
def _accrue(rules: Rules, city: City, second: int, counters: Counters) -> None:
    accrue_income(rules, city, second - city.settled_second, counters)
    accrue_recruits(city, second, counters)
    city.settled_second = second


@kernel
def refresh(rules: Rules, world: State, city: City) -> None:
    """Work out again all that follows from the levels of a settled city's buildings."""
    _count_towards_owner(rules, world, city, -1)
    city.points = city.housing = city.building_population = 0
    city.construction = city.exchange = 0.0
    city.commands = False
    for resource in range(rules.resource_count):
        city.income[resource] = city.storage[resource] = 0
    for index in range(rules.building_count):
        building, level = rules.buildings[index], city.levels[index]
        numbers = building.levels[level]
        city.points += max(0, level - building.start_level)
        city.housing += numbers.housing
        city.building_population += building.levels[
            max(level, city.planned[index])
        ].total_population
        city.construction = max(city.construction, numbers.construction)
        city.exchange = max(city.exchange, numbers.exchange)
        city.commands |= building.commands and level > 0
        for resource in range(rules.resource_count):
            city.income[resource] += numbers.production[resource]
            city.storage[resource] += numbers.storage[resource]
    _count_towards_owner(rules, world, city, 1)


@kernel
def _count_towards_owner(rules: Rules, world: State, city: City, sign: int) -> None:
    player = world.players[city.owner]
    player.points += sign * city.points
    player.troop_population += sign * city.troop_population
    for resource in range(rules.resource_count):
        player.income += sign * city.income[resource]
    if player.points >= rules.end_points:
        world.needs_judging = True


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
    city.nation = city.event = city.links.first_guest = NONE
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
) -> None:
    """Give `owner` a new city with its starting buildings."""
    row = claim_tile(rules, world, tile, owner)
    city = world.cities[row]
    entry = note(world, happening, owner, tile)
    city.nation = entry.subject = nation
    for building in range(rules.building_count):
        if rules.nations[nation].builds[building]:
            city.levels[building] = city.planned[building] = rules.buildings[building].start_level
    for resource in range(rules.resource_count):
        change_stock(city, resource, stock[resource], entry)
    refresh(rules, world, city)
    _join_owner(world, row)
    _settle_block(rules, world, block_of(rules, tile))


@kernel
def change_owner(rules: Rules, world: State, row: int, owner: int) -> None:
    city = world.cities[row]
    loser = world.players[city.owner]
    mark_changed(rules, world, city.tile)
    _count_towards_owner(rules, world, city, -1)
    leave_ring(world, row)
    loser.city_count -= 1
    loser.borders_revision = world.revision
    city.owner = owner
    _count_towards_owner(rules, world, city, 1)
    _join_owner(world, row)


@kernel
def _join_owner(world: State, row: int) -> None:
    player = world.players[world.cities[row].owner]
    join_ring(world, row)
    player.city_count += 1
    player.borders_revision = world.revision
    world.needs_judging = True


@kernel
def _settle_block(rules: Rules, world: State, block: int) -> None:
    """Event tiles begin to appear in a block once it has a city."""
    if rules.events_per_block and not world.blocks[block].settled:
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
