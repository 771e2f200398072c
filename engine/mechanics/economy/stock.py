"""Stock and population.

Income is exact: it is added up when a city is next touched, and comes to the same however often
that is. It stops at the storage cap. Stock that a lowered cap leaves above it is kept.
Its owner's handicap scales a city's production, and upkeep then comes out of that. It stops at
nothing left, and starves nobody.
"""

from fiefdom.configs.limits import MAX_AMOUNT, MAX_BUILDINGS

from ...jit.bitsets import each_bit, short_of
from ...jit.kernels import inlined, kernel, unchecked
from ...jit.records import Record, scratch
from ...jit.vectors import store, vector
from ...state.codes import NONE, Boost
from ...state.ground import fertility
from ...state.layout import State
from ...state.rounding import round_down
from ...state.rows import HOUR, CityRow, Counters, JournalRow
from ...state.rules import NEVER, PER_MILLE, Amounts, Rules
from .requirements import bonus

MOST_OUTPUT = float(MAX_BUILDINGS * MAX_AMOUNT)  # that a bonus adds, so that stock fits in 64 bits


class Output(Record):
    production: Amounts
    storage: Amounts


new_output = scratch(Output)


@kernel
def update_output(rules: Rules, world: State, city: CityRow) -> None:
    """Work out a settled city's income and storage from its buildings, ground and the rest."""
    total = new_output(rules)
    for building in each_bit(rules.producers & rules.nations[city.nation].buildings):
        level = rules.buildings[building].levels[city.levels[building]]
        store(total.production, 0, vector(total.production) + vector(level.production))
        store(total.storage, 0, vector(total.storage) + vector(level.storage))
    for resource in range(rules.resource_count):
        production, storage = total.production[resource], total.storage[resource]
        city.storage[resource] = _boosted(rules, city, Boost.STORAGE, resource, storage)
        if rules.land.kind_count:
            production = round_down(production * fertility(rules, world, city, resource))
        production = _boosted(rules, city, Boost.PRODUCTION, resource, production)
        if rules.has_handicaps:
            production = _handicapped(rules, city.owner, production)
        income = max(0, production - upkeep_of(rules, city, resource))
        world.players[city.owner].income += income - city.income[resource]
        city.income[resource] = income


@kernel
def _boosted(rules: Rules, city: CityRow, boost: int, resource: int, amount: int) -> int:
    if not city.technologies:
        return amount
    added = amount * bonus(rules, city.technologies, boost, resource)
    return amount + round_down(min(added, MOST_OUTPUT))


@kernel
def _handicapped(rules: Rules, owner: int, production: int) -> int:
    """Rounded down. It is worked out in two parts, so that no product overflows."""
    share = int(rules.handicaps[owner])
    return production // PER_MILLE * share + production % PER_MILLE * share // PER_MILLE


@kernel
def handicap_of(rules: Rules, owner: int) -> float:
    """What multiplies the production of a seat's cities, for estimates. Event tiles have none."""
    return rules.handicaps[owner] / PER_MILLE if rules.has_handicaps and owner != NONE else 1.0


@kernel
def upkeep_of(rules: Rules, city: CityRow, resource: int) -> int:
    """What the city's troops use in an hour, wherever they are, from when they are ordered."""
    upkeep = 0
    for unit in range(rules.unit_count * rules.has_upkeep):
        count = int(city.garrison[unit]) + int(city.training[unit]) + int(city.away[unit])
        upkeep += count * rules.units[unit].upkeep[resource]
    return upkeep


@unchecked
def accrue_income(rules: Rules, city: CityRow, seconds: int, counters: Counters) -> None:
    for resource in range(rules.resource_count):
        gained = max(0, city.storage[resource] * HOUR - city.stock[resource])
        if float(city.income[resource]) * seconds < NEVER:  # or the product would overflow
            gained = min(gained, city.income[resource] * seconds)
        city.stock[resource] += gained
        counters.produced[resource] += gained


@unchecked
def held(city: CityRow, resource: int) -> int:
    """The whole units of `resource` in stock."""
    return city.stock[resource] // HOUR


@unchecked
def room_for(city: CityRow, resource: int) -> int:
    """The whole units of `resource` that still fit in storage."""
    return max(0, city.storage[resource] * HOUR - city.stock[resource]) // HOUR


@inlined
def can_pay(rules: Rules, city: CityRow, cost: Amounts, times: int) -> bool:
    if times == 1:
        return short_of(city.stock, cost, HOUR) == 0
    enough = True
    for resource in range(rules.resource_count):
        enough &= held(city, resource) >= cost[resource] * times
    return enough


@unchecked
def pay(rules: Rules, city: CityRow, cost: Amounts, times: int, entry: JournalRow) -> None:
    for resource in range(rules.resource_count):
        change_stock(city, resource, -cost[resource] * times, entry)


@kernel
def receive(city: CityRow, resource: int, amount: int, entry: JournalRow) -> None:
    """Add to the stock. What overflows storage is lost."""
    change_stock(city, resource, min(amount, room_for(city, resource)), entry)


@unchecked
def change_stock(city: CityRow, resource: int, amount: int, entry: JournalRow) -> None:
    """Every change but income goes through here, so the journal accounts for them all."""
    city.stock[resource] += amount * HOUR
    entry.resources[resource] += amount


@inlined
def free_population(city: CityRow) -> int:
    """Negative if the city is over its cap, which blocks orders and kills nobody."""
    return city.housing - city.building_population - city.troop_population


@kernel
def count_troops(rules: Rules, world: State, city: CityRow, unit: int, change: int) -> None:
    """House and feed the troops that a settled city has just gained, or stop for those it lost."""
    population = rules.units[unit].population * change
    city.troop_population += population
    world.players[city.owner].troop_population += population
    if rules.has_upkeep and change:
        update_output(rules, world, city)
