"""Building, founding, and raising troops that counter what was seen.

Each function that spends returns an action, WAIT to save up for it, or NONE.
"""

import math

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.stock import handicap_of, upkeep_of
from fiefdom.engine.mechanics.war.combat import Battle, new_battle, wall_factor
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.troops import count_of, new_party
from fiefdom.engine.view.build import ViewRow

from ..choices import cheapest_building, pick_building, pick_site, pick_unit, price_of, research
from ..facts import Category
from ..purchases import (
    build,
    can_rise,
    found,
    missing_command,
    site_markup,
    train,
    unit_needs,
    upgrade_price,
)
from .estimates import Outlook, attack_of, guess_attack, guess_defence, is_conquest, is_serious
from .settings import Veteran
from .war import could_take, scouts_needed

SLOW_BUILDING = 1.5  # times as long to build as to earn: then construction is worth raising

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
def spend(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    action = _meet_needs(rules, view, bot)
    sprinting = outlook.steps_left < bot.params.sprint
    if action == NONE and (view.city_threat.count or not sprinting):
        action = raise_defence(rules, view, bot, outlook)
    if action == NONE:
        action = _raise_conqueror(rules, view, bot, outlook)
    if action == NONE and not sprinting:
        action = _grow(rules, view, bot, outlook)
    return action if action != NONE else buy_points(rules, view, math.inf)


@kernel
def _grow(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    action = raise_scouts(rules, view, bot, outlook)
    if action == NONE:
        standing = bot.params.army * outlook.jitter * outlook.age * outlook.income
        action = _raise_army(rules, view, bot, outlook, standing)
    if action == NONE and not is_serious(rules, view, view.city_threat):
        action = _expand(rules, view, bot, outlook)
    if action == NONE and rules.technology_count:
        action = research(rules, view, bot.facts)
    if action == NONE:
        action = _invest(rules, view, bot, outlook)
    if action == NONE:
        action = buy_points(rules, view, bot.params.bargain * outlook.income)
    return action if action != NONE else _raise_army(rules, view, bot, outlook, math.inf)


@kernel
def _meet_needs(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    """Build what the city needs to earn every resource, and for its troops to march."""
    city = view.city
    for resource in range(rules.resource_count):
        if city.income[resource] == 0 and city.job_count == 0:
            building = pick_building(rules, view, bot.facts, Category.PRODUCTION)
            if building != NONE and next_level(rules, city, building).production[resource]:
                return build(rules, view, building)
    return build(rules, view, missing_command(rules, city))


@kernel
def _invest(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    """Raise production, while it pays for itself in a share of the time that is left."""
    city, building = view.city, pick_building(rules, view, bot.facts, Category.PRODUCTION)
    if building == NONE:
        return NONE
    now = rules.buildings[building].levels[city.planned[building]]
    level, price = next_level(rules, city, building), upgrade_price(rules, city, building)
    gain = 0.0
    for resource in range(rules.resource_count):
        gain += (level.production[resource] - now.production[resource]) * rules.step_seconds / HOUR
    gain *= handicap_of(rules, view.player)
    if price > gain * bot.params.payback * outlook.steps_left:
        return NONE
    steps = level.seconds / city.construction / rules.step_seconds
    if steps * outlook.income > SLOW_BUILDING * price:
        hall = pick_building(rules, view, bot.facts, Category.CONSTRUCTION)
        if hall != NONE and upgrade_price(rules, city, hall) < price:
            building = hall
    return build(rules, view, building)


@kernel
def _expand(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    """Found a city, once that costs only a few steps of this one's income."""
    slot = pick_site(rules, view)
    if slot == NONE:
        return NONE
    markup, price = site_markup(rules, view, slot), 0.0
    for resource in range(rules.resource_count):
        price += rules.founding_cost[resource] * markup
    if price > outlook.income * min(bot.params.founding / outlook.jitter, outlook.steps_left / 2):
        return NONE
    return found(rules, view, slot)


@kernel
def buy_points(rules: Rules, view: ViewRow, most: float) -> int:
    """Raise the cheapest building, if it costs under `most`. Every level is a point."""
    return build(rules, view, cheapest_building(rules, view.city, ~0, most))


@kernel
def raise_defence(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    """Add troops or wall, whichever is cheaper, until the city would hold a share of the enemy."""
    city, enemy = view.city, new_party(rules).troops
    guess_attack(rules, view, bot, enemy)
    attack = 0.0
    for unit in range(rules.unit_count):
        attack += enemy[unit] * rules.units[unit].attack
    best, merit, defence = NONE, 0.0, rules.base_defence
    for unit in range(rules.unit_count):
        each = _defence_against(rules, unit, enemy) / max(1.0, attack)
        defence += each * (outlook.troops[unit] + city.guests[unit])
        if _merit(rules, view, bot, unit, Role.DEFENDER) * each > merit:
            best, merit = unit, _merit(rules, view, bot, unit, Role.DEFENDER) * each
    wall = rules.nations[city.nation].wall
    factor = wall_factor(rules, wall, 0 if wall == NONE else city.planned[wall])
    wanted = max(
        bot.params.caution * attack,
        bot.params.guard * outlook.age * outlook.income / outlook.jitter,
    )
    besieged = is_conquest(rules, view, view.city_threat)
    burdened = outlook.price[Role.DEFENDER.value] > bot.params.burden * outlook.income
    burdened |= _share_eaten(rules, view, outlook, Role.DEFENDER) > FULL_GUARD
    if best == NONE or ((defence * factor >= wanted or burdened) and not besieged):
        return NONE
    if wall != NONE and can_rise(rules, city, wall) and city.job_count < rules.build_queue:
        gain = defence * (wall_factor(rules, wall, city.planned[wall] + 1) / factor - 1)
        if gain > merit * upgrade_price(rules, city, wall):
            return build(rules, view, wall)
    missing = (wanted / factor - defence) / merit
    return _recruit(rules, view, bot, best, max(missing, besieged * outlook.income * BACKLOG))


@kernel
def raise_scouts(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    """A few in a city that has an army or is alone, and more if the last did not come back."""
    if bot.facts.scouting == NONE or outlook.age < FIRST_SCOUT:
        return NONE
    if view.aims.city_count > 1 and outlook.price[Role.ATTACKER.value] == 0:
        return NONE
    wanted = int(bot.params.scouts * outlook.jitter)
    for slot in range(rules.rival_slots if outlook.price[Role.ATTACKER.value] else 1):
        wanted = max(wanted, scouts_needed(rules, view, bot, view.targets[slot]))
    missing = wanted - count_of(rules, outlook.troops, Role.SCOUT)
    if missing <= 0:
        return NONE
    unit = pick_unit(rules, view, bot.facts, Role.SCOUT)
    return NONE if unit == NONE else train(rules, view, unit, missing)


@kernel
def _raise_conqueror(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    """One for each city that this one's army could take."""
    conquerors = count_of(rules, outlook.troops, Role.CONQUEROR)
    if bot.facts.conquests == 0 or conquerors >= MOST_CONQUERORS:
        return NONE
    unit = pick_unit(rules, view, bot.facts, Role.CONQUEROR)
    escort = outlook.price[Role.ATTACKER.value] / (1 + conquerors)
    full = _share_eaten(rules, view, outlook, Role.ATTACKER) > FULL_ESCORT * (1 + conquerors)
    if unit == NONE or (escort < bot.params.escort * bot.facts.price[unit] and not full):
        return NONE
    if 2 * rules.units[unit].seconds > outlook.steps_left * rules.step_seconds:
        return NONE
    for slot in range(rules.rival_slots):
        if view.targets[slot].tile != NONE:
            conquerors -= could_take(rules, view, bot, slot, outlook.troops)
    return train(rules, view, unit, 1) if conquerors < 0 else NONE


@kernel
def _raise_army(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook, wanted: float) -> int:
    """Attackers to the price `wanted`, or enough to beat the weakest rival if that is in reach."""
    weakest, own = new_battle(rules), outlook.price[Role.ATTACKER.value]
    if not _find_weakest(rules, view, bot, weakest):
        return NONE
    unit, needed = _counter(rules, view, bot, outlook, weakest)
    if needed < bot.params.reach * outlook.jitter * outlook.income:
        wanted = max(wanted, own + needed)
    if unit == NONE or own >= wanted:
        return NONE
    if weakest.wall_level >= WALL_WORTH_RAMMING:
        ram, rams = pick_unit(rules, view, bot.facts, Role.RAM), outlook.price[Role.RAM.value]
        if ram != NONE and rams + bot.facts.price[ram] < bot.params.rams * own:
            return _recruit(rules, view, bot, ram, bot.params.rams * own - rams)
    return _recruit(rules, view, bot, unit, wanted - own)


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
def _find_weakest(rules: Rules, view: ViewRow, bot: Veteran, weakest: Battle) -> bool:
    best, least = NONE, 0.0
    for slot in range(rules.rival_slots):
        if view.targets[slot].tile != NONE:
            guess_defence(rules, view, bot, slot, weakest)
            price = price_of(rules, bot.facts, weakest.defenders)
            if best == NONE or price < least:
                best, least = slot, price
    if best != NONE:
        guess_defence(rules, view, bot, best, weakest)
    return best != NONE


@kernel
def _counter(
    rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook, battle: Battle
) -> tuple[int, float]:
    """The attacker whose wave would do best, and the price of enough more of it to win well."""
    best, best_odds, needed = NONE, 0.0, 0.0
    budget = bot.params.reach * outlook.income + 1
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        merit = _merit(rules, view, bot, unit, Role.ATTACKER) * kind.attack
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
def _merit(rules: Rules, view: ViewRow, bot: Veteran, unit: int, role: int) -> float:
    """How many of `unit` a coin buys; 0 if it has another role, or the nation lacks it."""
    if rules.units[unit].role != role or rules.nations[view.city.nation].trains_in[unit] == NONE:
        return 0.0
    ready = unit_needs(rules, view.city, unit) == NONE
    return (1.0 if ready else LOCKED) / bot.facts.price[unit]


@kernel
def _defence_against(rules: Rules, unit: int, enemy: Troops) -> float:
    """One unit's defence against each of the enemy, weighted by their attack."""
    total = 0.0
    for other in range(rules.unit_count):
        kind = rules.units[other]
        total += enemy[other] * kind.attack * rules.units[unit].defence[kind.unit_type]
    return total


@kernel
def _recruit(rules: Rules, view: ViewRow, bot: Veteran, unit: int, price: float) -> int:
    """Train to about `price`. Behind a long queue, raise the building that trains instead."""
    city, backlog = view.city, 0
    building = rules.nations[city.nation].trains_in[unit]
    for index in range(city.batch_count):
        batch = city.batches[index]
        if rules.nations[city.nation].trains_in[batch.unit] == building:
            backlog += batch.count * batch.seconds_each
    if backlog > BACKLOG * rules.step_seconds:
        rising = city.planned[building] > city.levels[building]
        return NONE if rising else build(rules, view, building)
    return train(rules, view, unit, 1 + int(min(price / bot.facts.price[unit], 1e6)))
