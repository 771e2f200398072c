"""Raising troops that counter what was seen. Each function returns an action, WAIT or NONE."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.stock import upkeep_of
from fiefdom.engine.mechanics.war.combat import Battle, new_battle, wall_factor
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.troops import count_of, new_party
from fiefdom.engine.view.build import ViewRow

from ..rule.goals import unit_needs
from ..rule.needs import build, can_rise, train, upgrade_price
from ..rule.picks import pick_unit
from .guesses import (
    attack_of,
    guess_attack,
    guess_defence,
    is_conquest,
    price_of,
)
from .offence import could_take, scouts_needed
from .outlook import Outlook
from .settings import Plan

LOCKED = 0.8  # the merit that is left to a unit which needs a building or research first
FIRST_SCOUT = 15  # steps: there is nothing to see before
BACKLOG = 8  # steps of training in the queue, beyond which its building is raised
MOST_CONQUERORS = 2
WINNING_WELL = 1.5  # attack over defence
WALL_WORTH_RAMMING = 4
# Shares of production that go on upkeep, where that and not price limits an army.
FULL_GUARD = 0.25
FULL_ESCORT = 0.25


@kernel
def raise_defence(
    rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest
) -> int:
    """Add troops or wall, whichever is cheaper, until the city would hold a share of the enemy."""
    city, enemy = view.city, new_party().troops
    guess_attack(rules, view, plan, enemy)
    attack = 0.0
    for unit in range(rules.unit_count):
        attack += enemy[unit] * rules.units[unit].attack
    best, merit, defence = NONE, 0.0, rules.base_defence
    for unit in range(rules.unit_count):
        each = _defence_against(rules, unit, enemy) / max(1.0, attack)
        defence += each * (outlook.troops[unit] + city.guests[unit])
        if _merit(rules, view, plan, unit, Role.DEFENDER) * each > merit:
            best, merit = unit, _merit(rules, view, plan, unit, Role.DEFENDER) * each
    wall = rules.nations[city.nation].wall
    factor = wall_factor(rules, wall, 0 if wall == NONE else city.planned[wall])
    wanted = max(plan.caution * attack, plan.guard * outlook.age * outlook.income / outlook.temper)
    besieged = is_conquest(rules, view, view.city_threat)
    burdened = outlook.price[Role.DEFENDER.value] > plan.burden * outlook.income
    burdened |= _share_eaten(rules, view, outlook, Role.DEFENDER) > FULL_GUARD
    if best == NONE or ((defence * factor >= wanted or burdened) and not besieged):
        return NONE
    if wall != NONE and can_rise(rules, city, wall) and city.job_count < rules.build_queue:
        gain = defence * (wall_factor(rules, wall, city.planned[wall] + 1) / factor - 1)
        if gain > merit * upgrade_price(rules, city, wall):
            return build(rules, view, wall, sleep)
    missing = (wanted / factor - defence) / merit
    return _recruit(
        rules, view, plan, best, max(missing, besieged * outlook.income * BACKLOG), sleep
    )


@kernel
def raise_scouts(
    rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest
) -> int:
    """A few in a city that has an army or is alone, and more if the last did not come back."""
    if plan.doctrine.scouting == NONE or outlook.age < FIRST_SCOUT:
        return NONE
    if view.aims.city_count > 1 and outlook.price[Role.ATTACKER.value] == 0:
        return NONE
    wanted = int(plan.scouts * outlook.temper)
    for slot in range(rules.rival_slots if outlook.price[Role.ATTACKER.value] else 1):
        wanted = max(wanted, scouts_needed(rules, view, plan, view.targets[slot]))
    missing = wanted - count_of(rules, outlook.troops, Role.SCOUT)
    if missing <= 0:
        return NONE
    unit = pick_unit(rules, view, plan.doctrine, Role.SCOUT)
    return NONE if unit == NONE else train(rules, view, unit, missing, sleep)


@kernel
def raise_conqueror(
    rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest
) -> int:
    """One for each city that this one's army could take."""
    conquerors = count_of(rules, outlook.troops, Role.CONQUEROR)
    if plan.doctrine.conquests == 0 or conquerors >= MOST_CONQUERORS:
        return NONE
    unit = pick_unit(rules, view, plan.doctrine, Role.CONQUEROR)
    escort = outlook.price[Role.ATTACKER.value] / (1 + conquerors)
    full = _share_eaten(rules, view, outlook, Role.ATTACKER) > FULL_ESCORT * (1 + conquerors)
    if unit == NONE or (escort < plan.escort * plan.doctrine.price[unit] and not full):
        return NONE
    if 2 * rules.units[unit].seconds > outlook.steps_left * rules.step_seconds:
        return NONE
    for slot in range(rules.rival_slots):
        if view.targets[slot].tile != NONE:
            conquerors -= could_take(rules, view, plan, slot, outlook.troops)
    return train(rules, view, unit, 1, sleep) if conquerors < 0 else NONE


@kernel
def raise_army(
    rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, wanted: float, sleep: SleepRequest
) -> int:
    """Attackers to the price `wanted`, or enough to beat the weakest rival if that is in reach."""
    weakest, own = new_battle(), outlook.price[Role.ATTACKER.value]
    if not _find_weakest(rules, view, plan, weakest):
        return NONE
    unit, needed = _counter(rules, view, plan, outlook, weakest)
    if needed < plan.reach * outlook.temper * outlook.income:
        wanted = max(wanted, own + needed)
    if unit == NONE or own >= wanted:
        return NONE
    if weakest.wall_level >= WALL_WORTH_RAMMING:
        ram, rams = pick_unit(rules, view, plan.doctrine, Role.RAM), outlook.price[Role.RAM.value]
        if ram != NONE and rams + plan.doctrine.price[ram] < plan.rams * own:
            return _recruit(rules, view, plan, ram, plan.rams * own - rams, sleep)
    return _recruit(rules, view, plan, unit, wanted - own, sleep)


@kernel
def _share_eaten(rules: Rules, view: ViewRow, outlook: Outlook, role: int) -> float:
    """The largest share of any resource's production that goes on the troops of a role."""
    share = 0.0
    for resource in range(rules.resource_count * rules.has_upkeep):
        eaten = 0
        for unit in range(rules.unit_count):
            if rules.units[unit].role == role:
                eaten += outlook.troops[unit] * rules.units[unit].upkeep[resource]
        production = view.city.income[resource] + upkeep_of(rules, view.city, resource)
        share = max(share, eaten / max(1, production))
    return share


@kernel
def _find_weakest(rules: Rules, view: ViewRow, plan: Plan, weakest: Battle) -> bool:
    best, least = NONE, 0.0
    for slot in range(rules.rival_slots):
        if view.targets[slot].tile != NONE:
            guess_defence(rules, view, plan, slot, weakest)
            price = price_of(rules, plan, weakest.defenders)
            if best == NONE or price < least:
                best, least = slot, price
    if best != NONE:
        guess_defence(rules, view, plan, best, weakest)
    return best != NONE


@kernel
def _counter(
    rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, battle: Battle
) -> tuple[int, float]:
    """The attacker whose wave would do best, and the price of enough more of it to win well."""
    best, best_odds, needed = NONE, 0.0, 0.0
    budget = plan.reach * outlook.income + 1
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        merit = _merit(rules, view, plan, unit, Role.ATTACKER) * kind.attack
        if merit:
            attack, defence = outlook.troops[unit] * kind.attack, rules.base_defence + 1
            if rules.blended:  # the whole army is in its wave
                attack = attack_of(rules, outlook.troops)
            for other in range(rules.unit_count):
                defence += battle.defenders[other] * rules.units[other].defence[kind.unit_type]
            defence *= wall_factor(rules, battle.wall, battle.wall_level)
            if (attack + budget * merit) / defence > best_odds:
                best, best_odds = unit, (attack + budget * merit) / defence
                needed = (WINNING_WELL * defence - attack) / merit
    return best, needed


@kernel
def _merit(rules: Rules, view: ViewRow, plan: Plan, unit: int, role: int) -> float:
    """How many of `unit` a coin buys; 0 if it has another role, or the nation lacks it."""
    if rules.units[unit].role != role or rules.nations[view.city.nation].trains_in[unit] == NONE:
        return 0.0
    ready = unit_needs(rules, view.city, unit) == NONE
    return (1.0 if ready else LOCKED) / plan.doctrine.price[unit]


@kernel
def _defence_against(rules: Rules, unit: int, enemy: Troops) -> float:
    """One unit's defence against each of the enemy, weighted by their attack."""
    total = 0.0
    for other in range(rules.unit_count):
        kind = rules.units[other]
        total += enemy[other] * kind.attack * rules.units[unit].defence[kind.unit_type]
    return total


@kernel
def _recruit(
    rules: Rules, view: ViewRow, plan: Plan, unit: int, price: float, sleep: SleepRequest
) -> int:
    """Train to about `price`. Behind a long queue, raise the building that trains instead."""
    city, backlog = view.city, 0
    building = rules.nations[city.nation].trains_in[unit]
    for index in range(city.batch_count):
        batch = city.batches[index]
        if rules.nations[city.nation].trains_in[batch.unit] == building:
            backlog += batch.count * batch.seconds_each
    if backlog > BACKLOG * rules.step_seconds:
        rising = city.planned[building] > city.levels[building]
        return NONE if rising else build(rules, view, building, sleep)
    return train(rules, view, unit, 1 + int(min(price / plan.doctrine.price[unit], 1e6)), sleep)
