"""Spending: keep each city's population in the set ratios, found, conquer and research.

The category that is furthest under its share is served first. If it can do nothing now, the next
one is. Each function returns an action, WAIT to save up, or NONE.
"""

import math
from typing import Annotated

import numpy as np

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import unchecked
from fiefdom.engine.jit.records import Array, Record, scratch
from fiefdom.engine.mechanics.economy.stock import free_population, held
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import Amounts, Rules
from fiefdom.engine.view.build import ViewRow

from ..choices import pick_building, pick_site, pick_unit, research
from ..facts import CATEGORIES, ROLES, Category
from ..purchases import (
    HOUSING,
    build,
    found,
    if_legal,
    missing_command,
    provider,
    site_markup,
    train,
)
from .settings import RulePlayer

SCOUTS = 3  # kept by a city that has an army
ESCORT = 2.0  # a conqueror is trained once the attackers are this many times its population
RAM_SHARE = 0.12  # of the attackers' population, against a wall of at least:
WALL_WORTH_RAMMING = 3
PATIENCE = 0.15  # of the time that is left: the longest that a city saves for one thing
SURPLUS = 0.1  # how far over its share a category must be before a full city pulls it down
BARRED = -math.inf


class Census(Record):
    """A city's population."""

    total: int
    by_category: Annotated[Array[int], np.int64, CATEGORIES]
    by_role: Annotated[Array[int], np.int64, ROLES]
    claims: Annotated[Array[float], np.float64, CATEGORIES]  # its shortfall, or BARRED


new_census = scratch(Census)


@unchecked
def spend(rules: Rules, view: ViewRow, bot: RulePlayer) -> int:
    census = new_census()
    _count(rules, view.city, bot, census)
    command = missing_command(rules, view.city)
    action = NONE if command == NONE else build(rules, view, command)
    unguarded = _shortfall(bot, census, Category.DEFENSIVE) > 2 * SURPLUS * census.total
    if action == NONE and not (unguarded and view.city_threat.count):
        action = _raise_conqueror(rules, view, bot, census)
        if action == NONE:
            action = _found(rules, view, bot)
        if action == NONE and rules.technology_count:
            action = research(rules, view, bot.facts)
    if action == NONE:
        action = _demolish_surplus(rules, view, bot, census)
    return _grow(rules, view, bot, census) if action == NONE else action


@unchecked
def _count(rules: Rules, city: CityRow, bot: RulePlayer, census: Census) -> None:
    troops = 0
    for building in range(rules.building_count):
        if bot.facts.category[building] != NONE:
            population = bot.population[building, city.planned[building]]
            census.by_category[bot.facts.category[building]] += population
            census.total += population
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        population = kind.population * (city.garrison[unit] + city.training[unit] + city.away[unit])
        census.by_role[kind.role] += population
        troops += population
    defenders = census.by_role[Role.DEFENDER.value]
    census.by_category[Category.DEFENSIVE.value] = defenders
    census.by_category[Category.OFFENSIVE.value] = troops - defenders
    census.total += troops


@unchecked
def _shortfall(bot: RulePlayer, census: Census, category: int) -> float:
    return bot.shares[category] * census.total - census.by_category[category]


@unchecked
def _grow(rules: Rules, view: ViewRow, bot: RulePlayer, census: Census) -> int:
    # Well over its share, only a building may grow, and only if there is housing.
    has_housing = not _is_nearly_full(view.city)
    for category in range(CATEGORIES):
        shortfall = _shortfall(bot, census, category)
        excused = has_housing & (category < Category.OFFENSIVE)
        modest = -shortfall <= SURPLUS * census.total
        grows = (bot.shares[category] != 0) & (modest | excused)
        census.claims[category] = shortfall if grows else BARRED
    while True:
        category = _furthest_under(census)
        if category == NONE:
            return WAIT
        action = _serve(rules, view, bot, census, category)
        if action != NONE:
            return action
        census.claims[category] = BARRED


@unchecked
def _furthest_under(census: Census) -> int:
    best, most = NONE, BARRED
    for category in range(CATEGORIES):
        best = category if census.claims[category] > most else best
        most = max(most, census.claims[category])
    return best


@unchecked
def _serve(rules: Rules, view: ViewRow, bot: RulePlayer, census: Census, category: int) -> int:
    if category < Category.OFFENSIVE:
        return build(rules, view, pick_building(rules, view, bot.facts, category))
    role = Role.DEFENDER if category == Category.DEFENSIVE else _offensive_role(view, census)
    unit = pick_unit(rules, view, bot.facts, role)
    if unit == NONE and category == Category.OFFENSIVE:
        role, unit = Role.ATTACKER, pick_unit(rules, view, bot.facts, Role.ATTACKER)
    if unit == NONE:
        return NONE
    population = 2 * _shortfall(bot, census, category) + 0.05 * census.total
    wanted = max(1, int(population) // rules.units[unit].population)
    return train(rules, view, unit, min(SCOUTS, wanted) if role == Role.SCOUT else wanted)


@unchecked
def _offensive_role(view: ViewRow, census: Census) -> Role:
    attackers = census.by_role[Role.ATTACKER.value]
    if census.by_role[Role.SCOUT.value] < min(SCOUTS, attackers // 4):
        return Role.SCOUT
    walled = view.targets[0].intel.wall_level >= WALL_WORTH_RAMMING
    if walled and census.by_role[Role.RAM.value] < RAM_SHARE * attackers - 1:
        return Role.RAM
    return Role.ATTACKER


@unchecked
def _raise_conqueror(rules: Rules, view: ViewRow, bot: RulePlayer, census: Census) -> int:
    if bot.facts.conquests == 0 or census.by_role[Role.CONQUEROR.value]:
        return NONE
    unit = pick_unit(rules, view, bot.facts, Role.CONQUEROR)
    if unit == NONE or census.by_role[Role.ATTACKER.value] < ESCORT * rules.units[unit].population:
        return NONE
    cost = rules.units[unit].cost
    if not _has_a_victim(rules, view) or not _within_reach(rules, view, cost, 1.0):
        return NONE
    return train(rules, view, unit, 1)


@unchecked
def _has_a_victim(rules: Rules, view: ViewRow) -> bool:
    for slot in range(rules.rival_slots):
        if view.targets[slot].attack_won:
            return True
    return False


@unchecked
def _found(rules: Rules, view: ViewRow, bot: RulePlayer) -> int:
    """Only a city that is no smaller than the average founds, and a new one lowers the average."""
    city, cities = view.city, view.aims.city_count
    slot = pick_site(rules, view)
    if slot == NONE:
        return NONE
    if not bot.points_to_found[city.nation] * cities <= view.points <= city.points * cities:
        return NONE
    if not _within_reach(rules, view, rules.founding_cost, site_markup(rules, view, slot)):
        return NONE
    return found(rules, view, slot)


@unchecked
def _within_reach(rules: Rules, view: ViewRow, cost: Amounts, markup: float) -> bool:
    hours = PATIENCE * (rules.end_second - view.second) / HOUR
    for resource in range(rules.resource_count):
        earned = view.city.income[resource] * hours
        if held(view.city, resource) + earned < cost[resource] * markup:
            return False
    return True


@unchecked
def _demolish_surplus(rules: Rules, view: ViewRow, bot: RulePlayer, census: Census) -> int:
    """In a city that is full for good, pull down a building of a category that has too much."""
    city = view.city
    if city.job_count or not _is_nearly_full(city) or provider(rules, city, HOUSING) != NONE:
        return NONE
    for building in range(rules.building_count):
        category = bot.facts.category[building]
        if category != NONE and -_shortfall(bot, census, category) > SURPLUS * census.total:
            action = if_legal(rules, view, Verb.DOWNGRADE, building, 0)
            if action != NONE and city.levels[building] > 1:
                return action
    return NONE


@unchecked
def _is_nearly_full(city: CityRow) -> bool:
    return free_population(city) < SURPLUS * city.housing
