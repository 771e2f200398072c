"""Training. An order is paid for and housed at once, and its units then appear one by one.

Each recruiting building has a queue of its own. A batch keeps the pace that it was ordered at.
"""

from ...jit.bitsets import each_bit
from ...jit.kernels import inlined, kernel, unchecked
from ...jit.records import clear, copy_record
from ...jit.vectors import bits, vector
from ...state.codes import Boost, Happening, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.refusals import Verdict, all_if, allow, refuse
from ...state.rounding import duration
from ...state.rows import CityRow, Counters
from ...state.rules import HALF, NEVER, Rules
from .requirements import bonus, meet_requirements, too_low
from .stock import can_pay, count_troops, free_population, held, pay


@inlined
def check_training(rules: Rules, city: CityRow, unit: int, count: int) -> Refusal:
    """Say why `city` may not train `count` of `unit` now."""
    return screen_training(rules, city, 1 << unit, count)[1]


@inlined
def screen_training(rules: Rules, city: CityRow, units: int, count: int) -> Verdict:
    nation = rules.nations[city.nation]
    verdict = refuse(allow(units), ~nation.units, Refusal.NOT_IN_NATION)
    verdict = meet_requirements(verdict, nation.unit_requirements, city)
    verdict = refuse(verdict, _queued_up(rules, city), Refusal.QUEUE_FULL)
    crowded = unkept = dear = 0
    for unit in each_bit(verdict[0]):
        crowded |= int(rules.units[unit].population * count > free_population(city)) << unit
        unkept |= int(rules.has_upkeep and most_kept(rules, city, unit) < count) << unit
        dear |= int(not can_pay(rules, city, rules.units[unit].cost, count)) << unit
    verdict = refuse(verdict, crowded, Refusal.NO_HOUSING)
    verdict = refuse(verdict, unkept, Refusal.NO_UPKEEP)
    return refuse(verdict, dear, Refusal.TOO_POOR)


@inlined
def _queued_up(rules: Rules, city: CityRow) -> int:
    """A bit for each unit whose building has a full queue."""
    trains_in, full = rules.nations[city.nation].trains_in, 0
    for index in range(rules.training_queue - 1, city.batch_count):  # one of these filled it
        building = trains_in[city.batches[index].unit]
        filled = _queue_of(rules, city, building)[0] >= rules.training_queue
        full |= bits(vector(trains_in) == building) & all_if(filled)
    return full


@unchecked
def missing_building(rules: Rules, city: CityRow, unit: int) -> int:
    """A building that must rise before `city` can train one of its nation's units, or NONE."""
    building = int(rules.nations[city.nation].trains_in[unit])
    return building if city.levels[building] == 0 else too_low(rules.units[unit].requirement, city)


@unchecked
def most_kept(rules: Rules, city: CityRow, unit: int) -> int:
    """How many more of `unit` the city's income can keep."""
    most, upkeep = NEVER, rules.units[unit].upkeep
    for resource in range(rules.resource_count):
        if upkeep[resource]:
            most = min(most, city.income[resource] // upkeep[resource])
    return most


@kernel
def most_trainable(rules: Rules, city: CityRow, unit: int) -> int:
    """How many of `unit` the city can pay for, house and keep."""
    kind = rules.units[unit]
    most = min(max(0, free_population(city)) // kind.population, most_kept(rules, city, unit))
    for resource in range(rules.resource_count):
        if kind.cost[resource]:
            most = min(most, held(city, resource) // kind.cost[resource])
    return most


@kernel
def training_count(rules: Rules, city: CityRow, unit: int, amount: int) -> int:
    """The count that `amount`, which may be HALF or MOST, stands for."""
    if amount > 0:
        return amount
    most = most_trainable(rules, city, unit)
    return (most + 1) // 2 if amount == HALF else most


@kernel
def order_training(rules: Rules, world: State, city: CityRow, unit: int, count: int) -> None:
    kind, building = rules.units[unit], rules.nations[city.nation].trains_in[unit]
    entry = note(world, Happening.TRAINING_ORDERED, city.owner, city.tile)
    entry.troops[unit] = count
    pay(rules, city, kind.cost, count, entry)
    speed = rules.buildings[building].levels[city.levels[building]].training_speed
    speed *= 1 + bonus(rules, city.technologies, Boost.TRAINING, unit)
    batch = city.batches[city.batch_count]
    batch.unit, batch.count = unit, count
    batch.seconds_each = duration(kind.seconds / speed)
    batch.next_second = _queue_of(rules, city, building)[1] + batch.seconds_each
    city.batch_count += 1
    city.training[unit] += count
    count_troops(rules, world, city, unit, count)


@inlined
def accrue_recruits(city: CityRow, second: int, counters: Counters) -> None:
    """Move the units that are ready by `second` into the garrison."""
    soonest = NEVER
    for index in range(city.batch_count):
        soonest = min(soonest, city.batches[index].next_second)
    if soonest <= second:
        _deliver_recruits(city, second, counters)


@kernel
def _deliver_recruits(city: CityRow, second: int, counters: Counters) -> None:
    kept = 0
    for index in range(city.batch_count):
        batch = city.batches[index]
        if batch.next_second <= second:
            ready = min(batch.count, (second - batch.next_second) // batch.seconds_each + 1)
            batch.count -= ready
            batch.next_second += ready * batch.seconds_each
            city.training[batch.unit] -= ready
            city.garrison[batch.unit] += ready
            counters.trained[batch.unit] += ready
        if batch.count:
            if kept < index:
                copy_record(city.batches[kept], batch)
            kept += 1
    for index in range(kept, city.batch_count):
        clear(city.batches[index])
    city.batch_count = kept


@inlined
def _queue_of(rules: Rules, city: CityRow, building: int) -> tuple[int, int]:
    """How many batches `building` has, and the second at which it is free."""
    length, free_second = 0, city.settled_second
    for index in range(city.batch_count):
        batch = city.batches[index]
        if rules.nations[city.nation].trains_in[batch.unit] == building:
            length += 1
            free_second = batch.next_second + (batch.count - 1) * batch.seconds_each
    return length, free_second
