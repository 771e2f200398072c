"""The military recruitment and facility agents, which need no search.

They fill garrisons by the influence map, and raise armies and buildings that are under their goals.
The template is the unit of each role that suits what has been seen. Each function that spends
returns an action, WAIT to save up, or NONE. What a city cannot pay for becomes its resource goal.
"""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import check_upgrade, next_level
from fiefdom.engine.mechanics.economy.founding import founding_price
from fiefdom.engine.mechanics.economy.recruitment import check_training
from fiefdom.engine.mechanics.war.combat import wall_factor
from fiefdom.engine.state.codes import NONE, Refusal, Role
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import Amounts, Rules
from fiefdom.engine.view.build import ViewRow

from ..choices import cheapest_building, pick_unit, research
from ..facts import Category
from ..purchases import build, can_rise, found, missing_command, site_markup, train, upgrade_price
from ..veteran.estimates import Outlook, is_conquest
from .settings import Planner
from .strategy import Goals

MOST_AT_ONCE = 1e6  # units


@kernel
def defence_of(rules: Rules, bot: Planner, city: CityRow) -> float:
    """Against the usual mix of attacks, with the wall and the troops that are ordered."""
    defence = rules.base_defence
    for unit in range(rules.unit_count):
        count = city.garrison[unit] + city.guests[unit] + city.training[unit]
        defence += count * bot.defence[unit]
    wall = rules.nations[city.nation].wall
    return defence * wall_factor(rules, wall, 0 if wall == NONE else city.planned[wall])


@kernel
def fill_garrison(rules: Rules, view: ViewRow, bot: Planner, outlook: Outlook, goals: Goals) -> int:
    """Add defenders or wall, whichever is cheaper. Under siege, no defence is enough."""
    city, spare = view.city, goals.guards - outlook.price[Role.DEFENDER.value]
    defence, besieged = defence_of(rules, bot, city), is_conquest(rules, view, view.city_threat)
    if spare <= goals.slack * goals.guards or (defence >= goals.garrison and not besieged):
        return NONE
    unit = pick_unit(rules, view, bot.facts, Role.DEFENDER)
    merit = 0.0 if unit == NONE else bot.defence[unit] / bot.facts.price[unit]
    wall = rules.nations[city.nation].wall
    if wall != NONE and can_rise(rules, city, wall) and city.job_count < rules.build_queue:
        factor = wall_factor(rules, wall, city.planned[wall])
        gain = defence * (wall_factor(rules, wall, city.planned[wall] + 1) / factor - 1)
        if gain > merit * factor * upgrade_price(rules, city, wall):
            return _buy_level(rules, view, goals, wall)
    if not merit:
        return NONE
    price = spare if besieged else min(spare, (goals.garrison - defence) / merit)
    return _buy_troops(rules, view, goals, unit, price / bot.facts.price[unit])


@kernel
def raise_army(rules: Rules, view: ViewRow, bot: Planner, outlook: Outlook, goals: Goals) -> int:
    """Attackers up to the goal, and a conqueror for an army that can escort one."""
    facts, army = bot.facts, outlook.price[Role.ATTACKER.value]
    unit = pick_unit(rules, view, facts, Role.CONQUEROR) if facts.conquests else NONE
    if unit != NONE and outlook.troops[unit] == 0:
        escorted = army > min(bot.params.escort * facts.price[unit], goals.escort)
        action = _buy_troops(rules, view, goals, unit, float(goals.conquerors * escorted))
        if action != NONE:
            return action
    unit = pick_unit(rules, view, facts, Role.ATTACKER)
    if unit == NONE or army >= (1 - goals.slack) * goals.army:
        return NONE
    return _buy_troops(rules, view, goals, unit, (goals.army - army) / facts.price[unit])


@kernel
def improve_facilities(rules: Rules, view: ViewRow, bot: Planner, goals: Goals) -> int:
    """First a building to command troops from, then research, then where they train."""
    building = missing_command(rules, view.city)
    if building == NONE and goals.facilities and rules.technology_count:
        action = research(rules, view, bot.facts)
        if action != NONE:
            return action
    if building == NONE:
        barracks = bot.facts.buildings[Category.RECRUITMENT.value]
        most = goals.facilities * (goals.army > 0)
        building = cheapest_building(rules, view.city, barracks, most)
    return _buy_level(rules, view, goals, building)


@kernel
def _buy_level(rules: Rules, view: ViewRow, goals: Goals, building: int) -> int:
    action = build(rules, view, building)
    if action == WAIT and check_upgrade(rules, view.city, building) == Refusal.TOO_POOR:
        _aim_at(rules, goals, next_level(rules, view.city, building).cost)
    return action


@kernel
def _buy_troops(rules: Rules, view: ViewRow, goals: Goals, unit: int, count: float) -> int:
    if unit == NONE or count <= 0:
        return NONE
    action = train(rules, view, unit, max(1, int(min(count, MOST_AT_ONCE))))
    if action == WAIT and check_training(rules, view.city, unit, 1) == Refusal.TOO_POOR:
        _aim_at(rules, goals, rules.units[unit].cost)
    return action


@kernel
def buy_site(rules: Rules, view: ViewRow, goals: Goals) -> int:
    if goals.site == NONE:
        return NONE
    action = found(rules, view, goals.site)
    markup = site_markup(rules, view, goals.site)
    for resource in range(rules.resource_count if action == WAIT else 0):
        goals.resources[resource] = founding_price(rules, markup, resource)
    return action


@kernel
def _aim_at(rules: Rules, goals: Goals, cost: Amounts) -> None:
    for resource in range(rules.resource_count):
        goals.resources[resource] = cost[resource]
