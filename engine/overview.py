"""Each player's true standing, with no fog, for the critics of centralised training."""

from fiefdom.engine.cities import settle
from fiefdom.engine.features import CITIES, POINTS, time_left
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import Record, scratch
from fiefdom.engine.rules import Amounts, Rules, Troops
from fiefdom.engine.sheet import Sheet, begin, put, put_flag, put_size
from fiefdom.engine.state import HOUR
from fiefdom.engine.tiles import place_of
from fiefdom.engine.troops import add_troops


class Totals(Record):
    """Sums over one player's cities."""

    x: int
    y: int
    stock: Amounts
    garrison: Troops
    away: Troops


new_totals = scratch(Totals)


@kernel
def write_overview(rules: Rules, world: State, seat: int, sheet: Sheet) -> None:
    player, totals, scales = world.players[seat], new_totals(), rules.scales
    _add_up(rules, world, seat, totals)
    begin(sheet, "seat")
    at = put(sheet, 0, "time_left", time_left(rules, world.second), 1.0)
    at = put_flag(sheet, at, "alive", player.city_count > 0)
    at = put(sheet, at, "x", totals.x / max(1, player.city_count), rules.map_size - 1)
    at = put(sheet, at, "y", totals.y / max(1, player.city_count), rules.map_size - 1)
    for nation in range(rules.nation_count):
        at = put_flag(sheet, at, "nation.{nation}", player.nation == nation)
    at = put_size(sheet, at, "points", player.points, CITIES * POINTS)
    at = put_size(sheet, at, "cities", player.city_count, CITIES)
    at = put_size(sheet, at, "income", player.income, CITIES * scales.income)
    for resource in range(rules.resource_count):
        at = put_size(sheet, at, "stock.{resource}", totals.stock[resource], CITIES * scales.stock)
    for unit in range(rules.unit_count):
        if rules.units[unit].trainable:
            typical = max(1.0, CITIES * scales.population / rules.units[unit].population)
            at = put_size(sheet, at, "garrison.{unit}", totals.garrison[unit], typical)
            at = put_size(sheet, at, "away.{unit}", totals.away[unit], typical)


@kernel
def _add_up(rules: Rules, world: State, seat: int, totals: Totals) -> None:
    row = world.players[seat].hand
    for _ in range(world.players[seat].city_count):
        city = world.cities[row]
        settle(rules, world, city)
        x, y = place_of(city.tile)
        totals.x += x
        totals.y += y
        for resource in range(rules.resource_count):
            totals.stock[resource] += city.stock[resource] // HOUR
        add_troops(totals.garrison, city.garrison, 1)
        add_troops(totals.away, city.away, 1)
        row = city.links.next_turn
