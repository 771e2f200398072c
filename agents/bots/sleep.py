"""How long a bot that waits may sleep: until income or recruits could change what it may do.

The request starts long. Each test of the clock or the stock then cuts it to when that test could
come out otherwise, and each look at news that would not end it asks to be woken by that news. To
wake early costs only time, but to wake late would change the game.
"""

from fiefdom.engine.jit.kernels import kernel, unchecked
from fiefdom.engine.jit.records import scratch
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.founding import founding_markup, founding_price
from fiefdom.engine.mechanics.economy.stock import held
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import HOUR, CityRow, SleepRequest
from fiefdom.engine.state.rules import NEVER, Amounts, Rules
from fiefdom.engine.view.build import ViewRow

FAR_OFF = 2.0**40  # seconds: a long sleep, and safe to add to the clock

no_sleep = scratch(SleepRequest)  # a request that nobody reads, for the bots that never sleep


@kernel
def wake_by(sleep: SleepRequest, second: int) -> None:
    sleep.until = min(sleep.until, second)


@kernel
def wake_after(view: ViewRow, sleep: SleepRequest, seconds: float) -> None:
    wake_by(sleep, view.second + int(max(0.0, min(seconds, FAR_OFF))))


@kernel
def next_recruit(city: CityRow) -> int:
    """The second at which the next unit appears, or NEVER."""
    second = NEVER
    for index in range(city.batch_count):
        second = min(second, city.batches[index].next_second)
    return second


@kernel
def next_chance(rules: Rules, view: ViewRow) -> int:
    """The first second at which a recruit appears, or the stock reaches the price of anything."""
    second = next_recruit(view.city)
    for resource in range(rules.resource_count):
        second = min(second, second_of_stock(view, resource, _next_price(rules, view, resource)))
    return second


@kernel
def second_of_stock(view: ViewRow, resource: int, amount: int) -> int:
    """When income brings the stock up to `amount`. NEVER if it will not, or has already."""
    city = view.city
    if city.income[resource] == 0 or not held(city, resource) < amount <= city.storage[resource]:
        return NEVER
    missing = amount * HOUR - city.stock[resource]
    return view.second + (missing - 1) // city.income[resource] + 1


@kernel
def _next_price(rules: Rules, view: ViewRow, resource: int) -> int:
    """The least price in `resource` that the city cannot pay yet."""
    city, price = view.city, NEVER
    for building in range(rules.building_count):
        if city.planned[building] < rules.buildings[building].max_level:
            price = _lower(city, resource, price, next_level(rules, city, building).cost[resource])
    for unit in range(rules.unit_count):
        if rules.nations[city.nation].trains_in[unit] != NONE:
            cost = rules.units[unit].cost[resource]
            price = _lower(city, resource, price, cost)
            for variant in range(rules.train_amount_count):
                price = _lower(city, resource, price, cost * rules.train_amounts[variant])
    for technology in range(rules.technology_count):
        price = _lower(city, resource, price, rules.technologies[technology].cost[resource])
    for slot in range(rules.site_slots):
        if view.aims.tiles.sites[slot] != NONE:
            markup = founding_markup(rules, city, view.aims.city_count, view.aims.tiles.sites[slot])
            price = _lower(city, resource, price, founding_price(rules, markup, resource))
    return price


@kernel
def _lower(city: CityRow, resource: int, price: int, other: int) -> int:
    return other if held(city, resource) < other < price else price


@unchecked
def watch_savings(
    rules: Rules, view: ViewRow, cost: Amounts, markup: float, sleep: SleepRequest
) -> None:
    """Wake as each resource reaches its price, or as its store fills and could be traded from."""
    for resource in range(rules.resource_count):
        price = int(min(cost[resource] * markup, float(NEVER)))
        price += held(view.city, resource) >= price  # it may have been rounded up
        wake_by(sleep, second_of_stock(view, resource, price))
        if rules.resource_count > 1:
            brim = view.city.storage[resource] - 1  # beyond it, no whole unit fits
            at_brim = held(view.city, resource) == brim
            wake_by(sleep, view.second if at_brim else second_of_stock(view, resource, brim))
