"""Founding. It is instant, and dearer with distance and with each city already owned.

The new city is of the nation of the city that paid for it.
"""

from ...jit.kernels import kernel
from ...state.codes import Happening, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import NEVER, Rules
from ...state.tiles import distance
from ..cities import raise_city
from .stock import change_stock, held


@kernel
def founding_markup(rules: Rules, city: CityRow, city_count: int, tile: int) -> float:
    """What the base cost is multiplied by."""
    markup = 1 + rules.founding_per_tile * distance(rules, city.tile, tile)
    if rules.founding_growth:
        for _ in range(city_count - 1):  # not a power: its last digit differs between systems
            markup = min(markup * (1 + rules.founding_growth), float(NEVER))
    return markup


@kernel
def founding_price(rules: Rules, markup: float, resource: int) -> int:
    return int(min(rules.founding_cost[resource] * markup + 0.5, float(NEVER)))


@kernel
def check_founding(rules: Rules, city: CityRow, city_count: int, tile: int) -> Refusal:
    """Say why `city`, one of `city_count`, may not found on the free `tile`."""
    markup = founding_markup(rules, city, city_count, tile)
    for resource in range(rules.resource_count):
        if held(city, resource) < founding_price(rules, markup, resource):
            return Refusal.TOO_POOR
    return Refusal.NONE


@kernel
def found(rules: Rules, world: State, city: CityRow, tile: int) -> None:
    player = world.players[city.owner]
    entry = note(world, Happening.FOUNDING_PAID, city.owner, city.tile)
    entry.other_tile = tile
    markup = founding_markup(rules, city, player.city_count, tile)
    for resource in range(rules.resource_count):
        change_stock(city, resource, -founding_price(rules, markup, resource), entry)
    player.counters.cities_founded += 1
    raise_city(rules, world, tile, city.owner, city.nation, rules.founding_stock, Happening.FOUNDED)
