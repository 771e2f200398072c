"""Founding. It is instant, and dearer with distance and with each city already owned.

The new city is of the nation of the city that paid for it.
"""

from fiefdom.engine.cities import raise_city
from fiefdom.engine.codes import Happening, Refusal
from fiefdom.engine.economy import change_stock, held
from fiefdom.engine.journal import note
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.rules import NEVER, Rules
from fiefdom.engine.state import City
from fiefdom.engine.tiles import distance


@kernel
def founding_markup(rules: Rules, city: City, city_count: int, tile: int) -> float:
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
def check_founding(rules: Rules, city: City, city_count: int, tile: int) -> Refusal:
    """Say why `city`, one of `city_count`, may not found on the free `tile`."""
    markup = founding_markup(rules, city, city_count, tile)
    for resource in range(rules.resource_count):
        if held(city, resource) < founding_price(rules, markup, resource):
            return Refusal.TOO_POOR
    return Refusal.NONE


@kernel
def found(rules: Rules, world: State, city: City, tile: int) -> None:
    player = world.players[city.owner]
    entry = note(world, Happening.FOUNDING_PAID, city.owner, city.tile)
    entry.other_tile = tile
    markup = founding_markup(rules, city, player.city_count, tile)
    for resource in range(rules.resource_count):
        change_stock(city, resource, -founding_price(rules, markup, resource), entry)
    player.counters.cities_founded += 1
    raise_city(rules, world, tile, city.owner, city.nation, rules.founding_stock, Happening.FOUNDED)
