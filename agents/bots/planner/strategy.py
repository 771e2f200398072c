"""The strategy agent: a decision tree that sets the other agents' goals for the current city."""

import math
from enum import IntEnum

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Record, scratch
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.founding import founding_price
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.mechanics.economy.stock import handicap_of
from fiefdom.engine.state.codes import NONE, Boost, Role
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import Amounts, Rules
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import way_between

from ..purchases import can_rise, site_markup, upgrade_price
from ..veteran.estimates import Outlook
from .influence import InfluenceMap, influence
from .settings import Planner, Quantities

# The most that each may take of the troops that a full-grown city can house.
ARMY_SHARE, GUARDS_SHARE, MASS_SHARE = 0.7, 0.3, 0.12
SPARE_CONQUERORS = 3

SAFE_SITE = 0.3  # of a founding's price: what a site is worth for lying among friends, not rivals
MOST_LAG = 2.0


class Stance(IntEnum):
    PEACE = 0
    PREPARATION = 1  # it raises an army, and declares war when that could win
    WAR = 2


class Goals(Record):
    """What the strategy agent hands to the others. Troops and buildings go by their price."""

    stance: int
    # For the economy:
    production: Quantities  # an hour
    resources: Amounts  # in stock. The agent that is saving up sets these
    producer: int  # the building that would pay soonest, or NONE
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
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, outlook: Outlook, goals: Goals
) -> None:
    income, nation = outlook.income, view.city.nation
    payback = _set_production(rules, view, bot, outlook, goals)
    goals.site = _choose_site(rules, view, bot, memory, outlook)
    grown = goals.producer == NONE and goals.site == NONE
    conqueror = bot.facts.least_price[nation, Role.CONQUEROR.value]
    if view.second < memory.war_until:
        goals.stance = Stance.WAR.value
    elif grown or conqueror < bot.params.daring * income:
        goals.stance = Stance.PREPARATION.value
    goals.trifle = bot.params.trifle * income * (view.aims.city_count >= rules.cities_per_step)
    goals.bargain = bot.params.bargain * income
    rich = max(bot.full_army[nation], bot.full_guard[nation]) < bot.params.plenty * income
    growing = payback < bot.params.thrift and not rich
    full, peaceful = bot.full_army[nation], goals.stance == Stance.PEACE
    effort = bot.params.peace if peaceful or growing else 1.0
    vigilance = 1.0 if view.second < memory.wary_until else bot.params.peace
    danger = influence(rules, view, bot, memory, view.city.tile)[1]
    goals.garrison = vigilance * bot.params.caution * danger
    goals.guards = min(bot.params.burden * income, GUARDS_SHARE * bot.full_guard[nation])
    # Attackers are raised in the better half of the cities, which have the better facilities.
    strong = view.city.points * view.aims.city_count >= view.points
    goals.army = effort * min(bot.params.army_price * income, ARMY_SHARE * full) * strong
    goals.largest_army, goals.facilities = math.inf, effort * bot.params.facilities * income
    goals.escort, goals.conquerors = MASS_SHARE * full, 1
    goals.mass = min(bot.params.mass * income, MASS_SHARE * full)
    goals.scouting, goals.raiding = not peaceful, True
    if rich:  # loot is worthless, and a garrison is replaced before news of it can be used
        goals.scouting = goals.raiding = False
        goals.facilities = goals.largest_army = 0.0
        goals.guards *= 0.5 * (view.city_threat.count > 0)
        goals.slack, goals.conquerors = 0.5, SPARE_CONQUERORS
    elif outlook.steps_left < bot.params.sprint:  # all goes to points, but for defence
        goals.army = goals.largest_army = goals.facilities = 0.0
        goals.guards *= view.city_threat.count > 0
        goals.site, goals.conquerors, goals.bargain, goals.scouting = NONE, 0, math.inf, False


@kernel
def _set_production(
    rules: Rules, view: ViewRow, bot: Planner, outlook: Outlook, goals: Goals
) -> float:
    """Ask for more of each resource that still pays, and most of those that lag behind their use.

    Return the steps in which the best upgrade would pay for itself.
    """
    total, quickest, goals.producer = outlook.income * HOUR / rules.step_seconds, math.inf, NONE
    for resource in range(rules.resource_count):
        income, building, payback = _best_producer(rules, view, resource)
        if payback < bot.params.payback * outlook.steps_left:
            lag = min(MOST_LAG, (total * bot.importance[resource] + 1) / (income + 1))
            goals.production[resource] = income + bot.params.growth * lag * lag * max(1.0, income)
            if payback < quickest:
                goals.producer, quickest = building, payback
    return quickest


@kernel
def _choose_site(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, outlook: Outlook
) -> int:
    """The site that is cheapest for its yield and safety, if the city could soon afford it."""
    best, least = NONE, outlook.income * min(bot.params.founding, outlook.steps_left / 4)
    for slot in range(rules.site_slots):
        tile = view.aims.tiles.sites[slot]
        if tile != NONE:
            markup = site_markup(rules, view, slot)
            ground, price, harvest = way_between(view, view.city.tile, tile).ground, 0.0, 0.0
            for resource in range(rules.resource_count):
                price += founding_price(rules, markup, resource)
                factor = yield_on(rules, view.city, ground, resource)
                harvest += bot.importance[resource] * factor
            friendly, hostile = influence(rules, view, bot, memory, tile)
            price *= 1 - SAFE_SITE * friendly / (friendly + hostile + 1)
            if price < least * harvest:
                best, least = slot, price / harvest
    return best


@kernel
def yield_on(rules: Rules, city: CityRow, ground: int, resource: int) -> float:
    """What a kind of ground, the city's research and its owner's handicap multiply output by."""
    factor = 1 + bonus(rules, city.technologies, Boost.PRODUCTION, resource)
    if rules.land.kind_count:
        factor *= rules.land.kinds[ground].nations[city.nation].production[resource]
    return factor * handicap_of(rules, city.owner)


@kernel
def _best_producer(rules: Rules, view: ViewRow, resource: int) -> tuple[float, int, float]:
    """The income once the build queue has run, what would add to it best, and its steps to pay."""
    city, factor = view.city, yield_on(rules, view.city, view.land.ground, resource)
    income, best, hours = float(city.income[resource]), NONE, math.inf
    for building in range(rules.building_count):
        levels = rules.buildings[building].levels
        planned = levels[city.planned[building]].production[resource]
        income += factor * (planned - levels[city.levels[building]].production[resource])
        gain = factor * (next_level(rules, city, building).production[resource] - planned)
        price = upgrade_price(rules, city, building)
        if gain > 0 and can_rise(rules, city, building) and price / gain < hours:
            best, hours = building, price / gain
    return max(0.0, income), best, hours * HOUR / rules.step_seconds
