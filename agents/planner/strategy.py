"""The strategy agent: a decision tree that sets the other agents' goals for the city in hand."""

import math
from enum import IntEnum

from fiefdom.agents.planner.atlas import Atlas, influence
from fiefdom.agents.planner.charter import Charter, Quantities
from fiefdom.agents.rule.needs import can_rise, upgrade_price
from fiefdom.agents.veteran.outlook import Outlook
from fiefdom.engine.codes import NONE
from fiefdom.engine.construction import next_level
from fiefdom.engine.founding import founding_markup, founding_price
from fiefdom.engine.kernels import kernel
from fiefdom.engine.records import Record, scratch
from fiefdom.engine.rules import Amounts, Rules
from fiefdom.engine.state import HOUR, City
from fiefdom.engine.view import View

SAFE_SITE = 0.3  # of a founding's price: what a site is worth for lying among friends, not rivals


class Stance(IntEnum):
    PEACE = 0
    PREPARATION = 1  # it raises an army, and declares war when that could win
    WAR = 2


class Goals(Record):
    stance: int
    production: Quantities  # an hour
    resources: Amounts  # in stock. The agent that is saving up sets these
    army: float  # the price of the city's attackers
    garrison: float  # its defence
    facilities: float  # military buildings rise until a level costs this
    bargain: float  # any other level is built for its point, if it costs less than this
    sprinting: bool  # the end is near, so all goes to points
    site: int  # the slot to settle, or NONE


new_goals = scratch(Goals)


@kernel
def set_goals(
    rules: Rules, view: View, charter: Charter, atlas: Atlas, outlook: Outlook, goals: Goals
) -> None:
    if view.second < atlas.war_until:
        goals.stance = Stance.WAR.value
    elif outlook.age > charter.truce * outlook.temper:
        goals.stance = Stance.PREPARATION.value
    quickest = _set_production(rules, view.city, charter, outlook, goals)
    zeal = charter.peace if goals.stance == Stance.PEACE or quickest < charter.thrift else 1.0
    vigilance = 1.0 if goals.stance == Stance.WAR else charter.peace
    goals.army = zeal * charter.army * outlook.income * _is_stronghold(view)
    goals.facilities = zeal * charter.facilities * outlook.income
    goals.garrison = (
        vigilance * charter.caution * influence(view, charter, atlas, view.city.tile)[1]
    )
    goals.sprinting = outlook.steps_left < charter.sprint
    goals.bargain = math.inf if goals.sprinting else charter.bargain * outlook.income
    goals.site = _choose_site(rules, view, charter, atlas, outlook)


@kernel
def _is_stronghold(view: View) -> bool:
    """Attackers are raised in the better half of the cities, which have the better facilities."""
    return view.city.points * view.aims.city_count >= view.points


@kernel
def _set_production(
    rules: Rules, city: City, charter: Charter, outlook: Outlook, goals: Goals
) -> float:
    """Ask for more of each resource that still pays. Return the steps in which the best would."""
    total, quickest = outlook.income * HOUR / rules.step_seconds, math.inf
    for resource in range(rules.resource_count):
        income, payback = _prospects(rules, city, resource)
        if payback < charter.payback * outlook.steps_left:
            lag = min(2.0, (total * charter.importance[resource] + 1) / (max(0.0, income) + 1))
            goals.production[resource] = income + charter.growth * lag * lag * max(1.0, income)
            quickest = min(quickest, payback)
    return quickest


@kernel
def _prospects(rules: Rules, city: City, resource: int) -> tuple[float, float]:
    """The income once the build queue has run, and the fewest steps in which more would pay."""
    income, hours = float(city.income[resource]), math.inf
    for building in range(rules.building_count):
        levels = rules.buildings[building].levels
        planned = levels[city.planned[building]].production[resource]
        income += planned - levels[city.levels[building]].production[resource]
        gain = next_level(rules, city, building).production[resource] - planned
        if gain > 0 and can_rise(rules, city, building):
            hours = min(hours, upgrade_price(rules, city, building) / gain)
    return income, hours * HOUR / rules.step_seconds


@kernel
def _choose_site(rules: Rules, view: View, charter: Charter, atlas: Atlas, outlook: Outlook) -> int:
    """The site that is cheapest for its safety, among those that the city can soon afford."""
    best, least = NONE, outlook.income * min(charter.founding, outlook.steps_left / 4)
    for slot in range(rules.site_slots):
        tile = view.aims.tiles.sites[slot]
        if tile != NONE:
            markup, price = founding_markup(rules, view.city, view.aims.city_count, tile), 0.0
            for resource in range(rules.resource_count):
                price += founding_price(rules, markup, resource)
            friendly, hostile = influence(view, charter, atlas, tile)
            price *= 1 - SAFE_SITE * friendly / (friendly + hostile + 1)
            if price < least:
                best, least = slot, price
    return best
