"""Upgrades and downgrades, through the one build queue that each city has.

An upgrade is paid for, and its population reserved, when it is ordered. A downgrade takes a
fraction of the time, refunds nothing and frees population when it is done. A job keeps the pace
that it was ordered at, and nothing is cancelled.
"""

from ...jit.bitsets import each_bit, first_bits
from ...jit.kernels import inlined, kernel, unchecked
from ...jit.records import clear, copy_record
from ...jit.vectors import bits, vector
from ...state.codes import Alarm, Happening, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.refusals import Verdict, all_if, allow, refuse
from ...state.rounding import duration
from ...state.rows import CityRow
from ...state.rules import Level, Rules
from ...state.timers import set_timer
from ..cities import rebuild, settle
from .requirements import meet_requirements
from .stock import can_pay, free_population, pay


@inlined
def check_upgrade(rules: Rules, city: CityRow, building: int) -> Refusal:
    """Say why `city` may not upgrade `building` now."""
    return screen_upgrades(rules, city, 1 << building)[1]


@inlined
def check_downgrade(rules: Rules, city: CityRow, building: int) -> Refusal:
    """Say why `city` may not downgrade `building` now."""
    return screen_downgrades(rules, city, 1 << building)[1]


@inlined
def screen_upgrades(rules: Rules, city: CityRow, buildings: int) -> Verdict:
    topped = bits(vector(city.planned) >= vector(rules.max_levels))
    verdict = refuse(allow(buildings), ~rules.nations[city.nation].buildings, Refusal.NOT_IN_NATION)
    verdict = refuse(verdict, topped, Refusal.MAX_LEVEL)
    verdict = meet_requirements(verdict, rules.building_requirements, city)
    verdict = refuse(verdict, all_if(city.job_count >= rules.build_queue), Refusal.QUEUE_FULL)
    verdict = refuse(verdict, city.coming_down, Refusal.OPPOSITE_JOB_QUEUED)
    room, crowded, dear = max(0, free_population(city)), 0, 0
    for building in each_bit(buildings & first_bits(rules.building_count)):
        level = next_level(rules, city, building)
        crowded |= int(level.population > room) << building
        dear |= int(not can_pay(rules, city, level.cost, 1)) << building
    verdict = refuse(verdict, crowded & ~rules.ignoring_housing, Refusal.NO_HOUSING)
    return refuse(verdict, dear, Refusal.TOO_POOR)


@inlined
def screen_downgrades(rules: Rules, city: CityRow, buildings: int) -> Verdict:
    planned = vector(city.planned)
    verdict = refuse(allow(buildings), ~rules.nations[city.nation].buildings, Refusal.NOT_IN_NATION)
    verdict = refuse(verdict, bits(vector(rules.min_levels) >= planned), Refusal.MIN_LEVEL)
    verdict = refuse(verdict, all_if(city.job_count >= rules.build_queue), Refusal.QUEUE_FULL)
    return refuse(verdict, bits(planned > vector(city.levels)), Refusal.OPPOSITE_JOB_QUEUED)


@unchecked
def next_level(rules: Rules, city: CityRow, building: int) -> Level:
    """The level that an upgrade ordered now would reach."""
    return rules.buildings[building].levels[city.planned[building] + 1]


@kernel
def order_job(rules: Rules, world: State, row: int, building: int, change: int) -> None:
    """Queue an upgrade (`change` is +1) or a downgrade (-1)."""
    city = world.cities[row]
    happening = Happening.UPGRADE_ORDERED if change > 0 else Happening.DOWNGRADE_ORDERED
    entry = note(world, happening, city.owner, city.tile)
    level = rules.buildings[building].levels[city.planned[building] + max(0, change)]
    seconds = level.seconds / city.construction
    if change > 0:
        pay(rules, city, level.cost, 1, entry)
    else:
        seconds *= rules.downgrade_time
    start = city.jobs[city.job_count - 1].finish_second if city.job_count else world.second
    job = city.jobs[city.job_count]
    job.building, job.change = building, change
    job.finish_second = start + duration(seconds)
    if city.job_count == 0:
        set_timer(world, job.finish_second, Alarm.CONSTRUCTION, row)
    city.job_count += 1
    set_level(rules, world, city, building, city.levels[building])
    entry.subject, entry.amount = building, city.planned[building]


@kernel
def finish_job(rules: Rules, world: State, row: int) -> None:
    city = world.cities[row]
    settle(rules, world, city)
    building, change = city.jobs[0].building, city.jobs[0].change
    city.job_count -= 1
    for index in range(city.job_count):
        copy_record(city.jobs[index], city.jobs[index + 1])
    clear(city.jobs[city.job_count])
    set_level(rules, world, city, building, city.levels[building] + change)
    if city.job_count:
        set_timer(world, city.jobs[0].finish_second, Alarm.CONSTRUCTION, row)
    counters = world.players[city.owner].counters
    counters.upgrades += change > 0
    counters.downgrades += change < 0
    happening = Happening.UPGRADED if change > 0 else Happening.DOWNGRADED
    entry = note(world, happening, city.owner, city.tile)
    entry.subject, entry.amount = building, city.levels[building]


@kernel
def set_level(rules: Rules, world: State, city: CityRow, building: int, level: int) -> None:
    """Set a building's level. Queued jobs count from there, as they must after rams."""
    lowest = rules.buildings[building].min_level
    level = planned = max(lowest, level)
    city.coming_down &= ~(1 << building)
    for index in range(city.job_count):
        if city.jobs[index].building == building:
            planned += city.jobs[index].change
            city.coming_down |= (city.jobs[index].change < 0) << building
    rebuild(rules, world, city, building, level, max(lowest, planned))
