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
# The most that each may take of the troops that a full-grown city can house.
ARMY_ROOM, GUARDS_ROOM, MASS_ROOM = 0.7, 0.3, 0.12
SPARE_CONQUERORS = 3


class Stance(IntEnum):
    PEACE = 0
    PREPARATION = 1  # it raises an army, and declares war when that could win
    WAR = 2


class Goals(Record):
    """Troops and buildings go by their price."""

    stance: int
    # For the economy:
    production: Quantities  # an hour
    resources: Amounts  # in stock. The agent that is saving up sets these
    site: int  # the slot to settle, or NONE
    trifle: float  # a level under this is built for its point before the city saves or invests
    bargain: float  # and one under this when the economy has no use for the stock
    # For facilities and recruitment:
    facilities: float  # military buildings rise until a level costs this
    garrison: float  # the city's defence
    guards: float  # the most that its defenders may cost
    army: float
    largest_army: float  # if there is nothing else to buy
    slack: float  # the share by which troops may fall short before a turn is spent on them
    escort: float  # an army of this size gets conquerors, whatever they cost
    conquerors: int
    # For command:
    mass: float  # a smaller army stays at home
    scouting: bool
    raiding: bool  # or only armies with a conqueror march


new_goals = scratch(Goals)


@kernel
def set_goals(
    rules: Rules, view: View, charter: Charter, atlas: Atlas, outlook: Outlook, goals: Goals
) -> None:
    income, nation = outlook.income, view.city.nation
    if view.second < atlas.war_until:
        goals.stance = Stance.WAR.value
    elif charter.conqueror_price[nation] < charter.daring * income:
        goals.stance = Stance.PREPARATION.value
    goals.site = _choose_site(rules, view, charter, atlas, outlook)
    goals.trifle = charter.trifle * income * (view.aims.city_count >= rules.cities_per_step)
    goals.bargain = charter.bargain * income
    rich = max(charter.army_room[nation], charter.guard_room[nation]) < charter.plenty * income
    growing = _set_production(rules, view.city, charter, outlook, goals) < charter.thrift
    _set_military(rules, view, charter, atlas, income, growing and not rich, goals)
    if rich:
        _spare_turns(view, goals)
    elif outlook.steps_left < charter.sprint:
        _sprint(view, goals)


@kernel
def _set_military(
    rules: Rules,
    view: View,
    charter: Charter,
    atlas: Atlas,
    income: float,
    growing: bool,
    goals: Goals,
) -> None:
    room, peaceful = charter.army_room[view.city.nation], goals.stance == Stance.PEACE
    zeal = charter.peace if peaceful or growing else 1.0
    vigilance = 1.0 if goals.stance == Stance.WAR else charter.peace
    danger = influence(rules, view, charter, atlas, view.city.tile)[1]
    goals.garrison = vigilance * charter.caution * danger
    goals.guards = min(charter.burden * income, GUARDS_ROOM * charter.guard_room[view.city.nation])
    goals.army = zeal * min(charter.army * income, ARMY_ROOM * room) * _is_stronghold(view)
    goals.largest_army, goals.facilities = math.inf, zeal * charter.facilities * income
    goals.escort, goals.conquerors = MASS_ROOM * room, 1
    goals.mass = min(charter.mass * income, MASS_ROOM * room)
    goals.scouting, goals.raiding = not peaceful, True


@kernel
def _spare_turns(view: View, goals: Goals) -> None:
    """Amid plenty, loot is worthless, and a garrison is replaced before news of it can be used."""
    goals.scouting = goals.raiding = False
    goals.facilities = goals.largest_army = 0.0
    goals.guards *= 0.5 * (view.city_threat.count > 0)
    goals.slack, goals.conquerors = 0.5, SPARE_CONQUERORS


@kernel
def _sprint(view: View, goals: Goals) -> None:
    """The end is near, so all goes to points but what an attack calls for."""
    goals.army = goals.largest_army = goals.facilities = 0.0
    goals.guards *= view.city_threat.count > 0
    goals.site, goals.conquerors, goals.bargain = NONE, 0, math.inf
    goals.scouting = False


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
            friendly, hostile = influence(rules, view, charter, atlas, tile)
            price *= 1 - SAFE_SITE * friendly / (friendly + hostile + 1)
            if price < least:
                best, least = slot, price
    return best
