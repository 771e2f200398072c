"""The cities that players start with: the game's usual one, or those that the scenario lists."""

from ...jit.kernels import kernel
from ...state.chance import draw
from ...state.codes import NONE, Happening
from ...state.layout import State
from ...state.rules import Rules, Start
from ...state.tiles import city_at, is_free, place_of, tile_at
from ..cities import raise_city, rebuild
from ..economy.stock import change_stock, count_troops


@kernel
def raise_first_city(rules: Rules, world: State, seat: int, tile: int) -> None:
    index = _first_listed(rules, seat)
    if index != NONE:
        _raise_listed(rules, world, rules.starts[index], tile)
        return
    nation = world.players[seat].nation
    raise_city(rules, world, tile, seat, nation, rules.starting_stock, Happening.STARTED)


@kernel
def complete_listed_cities(rules: Rules, world: State) -> None:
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
            tile = draw_tile_near(rules, world, first, start.within)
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
def draw_tile_near(rules: Rules, world: State, centre: int, reach: int) -> int:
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
