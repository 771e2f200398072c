"""Each player's true standing, with no fog, for the critics of centralised training."""

from ..jit.feature_writer import FeatureWriter, begin, put, put_flag, put_size
from ..jit.kernels import kernel
from ..jit.records import Record, scratch
from ..mechanics.cities import settle
from ..state.layout import State
from ..state.rows import HOUR
from ..state.rules import Amounts, Rules, Troops
from ..state.tiles import place_of
from ..state.troops import add_troops
from .vector import CITIES, POINTS, time_left


class Totals(Record):
    """Sums over one player's cities."""

    x: int
    y: int
    stock: Amounts
    garrison: Troops
    away: Troops


new_totals = scratch(Totals)


@kernel
def write_overview(rules: Rules, world: State, seat: int, out: FeatureWriter) -> None:
    player, totals, scales = world.players[seat], new_totals(rules), rules.scales
    _add_up(rules, world, seat, totals)
    begin(out, "seat")
    at = put(out, 0, "time_left", time_left(rules, world.second), 1.0)
    at = put_flag(out, at, "alive", player.city_count > 0)
    at = put(out, at, "x", totals.x / max(1, player.city_count), rules.map_size - 1)
    at = put(out, at, "y", totals.y / max(1, player.city_count), rules.map_size - 1)
    for nation in range(rules.nation_count):
        at = put_flag(out, at, "nation.{nation}", player.nation == nation)
    at = put_size(out, at, "points", player.points, CITIES * POINTS)
    at = put_size(out, at, "cities", player.city_count, CITIES)
    at = put_size(out, at, "income", player.income, CITIES * scales.income)
    for resource in range(rules.resource_count):
        at = put_size(out, at, "stock.{resource}", totals.stock[resource], CITIES * scales.stock)
    for unit in range(rules.unit_count):
        if rules.units[unit].trainable:
            typical = max(1.0, CITIES * scales.population / rules.units[unit].population)
            at = put_size(out, at, "garrison.{unit}", totals.garrison[unit], typical)
            at = put_size(out, at, "away.{unit}", totals.away[unit], typical)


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
