"""The military recruitment agent: it fills garrisons by the influence map, and raises armies.

Its template is the unit of each role that suits what has been seen. Each function that spends
returns an action, WAIT to save up, or NONE.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.war.combat import wall_factor
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rows import CityRow, SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.needs import can_rise, upgrade_price
from ..rule.picks import pick_unit
from ..veteran.guesses import is_conquest
from ..veteran.outlook import Outlook
from .charter import Charter
from .goals import Goals
from .purse import buy_level, buy_troops


@kernel
def defence_of(rules: Rules, charter: Charter, city: CityRow) -> float:
    """Against the usual mix of attacks, with the wall and the troops that are ordered."""
    defence = rules.base_defence
    for unit in range(rules.unit_count):
        count = city.garrison[unit] + city.guests[unit] + city.training[unit]
        defence += count * charter.defence[unit]
    wall = rules.nations[city.nation].wall
    return defence * wall_factor(rules, wall, 0 if wall == NONE else city.planned[wall])


@kernel
def fill_garrison(
    rules: Rules,
    view: ViewRow,
    charter: Charter,
    outlook: Outlook,
    goals: Goals,
    sleep: SleepRequest,
) -> int:
    """Add defenders or wall, whichever is cheaper. Under siege, no defence is enough."""
    city, spare = view.city, goals.guards - outlook.price[Role.DEFENDER.value]
    defence, besieged = defence_of(rules, charter, city), is_conquest(rules, view, view.city_threat)
    if spare <= goals.slack * goals.guards or (defence >= goals.garrison and not besieged):
        return NONE
    unit = pick_unit(rules, view, charter.lore.doctrine, Role.DEFENDER)
    merit = 0.0 if unit == NONE else charter.defence[unit] / charter.lore.doctrine.price[unit]
    wall = rules.nations[city.nation].wall
    if wall != NONE and can_rise(rules, city, wall) and city.job_count < rules.build_queue:
        factor = wall_factor(rules, wall, city.planned[wall])
        gain = defence * (wall_factor(rules, wall, city.planned[wall] + 1) / factor - 1)
        if gain > merit * factor * upgrade_price(rules, city, wall):
            return buy_level(rules, view, goals, wall, sleep)
    if not merit:
        return NONE
    price = spare if besieged else min(spare, (goals.garrison - defence) / merit)
    return buy_troops(rules, view, goals, unit, price / charter.lore.doctrine.price[unit], sleep)


@kernel
def raise_army(
    rules: Rules,
    view: ViewRow,
    charter: Charter,
    outlook: Outlook,
    goals: Goals,
    sleep: SleepRequest,
) -> int:
    """Attackers up to the goal, and a conqueror for an army that can escort one."""
    doctrine, army = charter.lore.doctrine, outlook.price[Role.ATTACKER.value]
    unit = pick_unit(rules, view, doctrine, Role.CONQUEROR) if doctrine.conquests else NONE
    if unit != NONE and outlook.troops[unit] == 0:
        escorted = army > min(charter.escort * doctrine.price[unit], goals.escort)
        action = buy_troops(rules, view, goals, unit, float(goals.conquerors * escorted), sleep)
        if action != NONE:
            return action
    unit = pick_unit(rules, view, doctrine, Role.ATTACKER)
    if unit == NONE or army >= (1 - goals.slack) * goals.army:
        return NONE
    return buy_troops(rules, view, goals, unit, (goals.army - army) / doctrine.price[unit], sleep)
