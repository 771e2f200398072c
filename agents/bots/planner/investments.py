"""The strategy agent's goals for growth: how much more to produce, and where to settle."""

import math

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.founding import founding_price
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.state.codes import NONE, Boost
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import way_between

from ..rule.needs import can_rise, site_markup, upgrade_price
from ..veteran.outlook import Outlook
from .atlas import Atlas, influence
from .charter import Charter
from .goals import Goals

SAFE_SITE = 0.3  # of a founding's price: what a site is worth for lying among friends, not rivals
MOST_LAG = 2.0


@kernel
def set_production(
    rules: Rules, view: ViewRow, charter: Charter, outlook: Outlook, goals: Goals
) -> float:
    """Ask for more of each resource that still pays, and most of those that lag behind their use.

    Return the steps in which the best upgrade would pay for itself.
    """
    total, quickest, goals.producer = outlook.income * HOUR / rules.step_seconds, math.inf, NONE
    for resource in range(rules.resource_count):
        income, building, payback = _best_producer(rules, view, resource)
        if payback < charter.payback * outlook.steps_left:
            lag = min(MOST_LAG, (total * charter.importance[resource] + 1) / (income + 1))
            goals.production[resource] = income + charter.growth * lag * lag * max(1.0, income)
            if payback < quickest:
                goals.producer, quickest = building, payback
    return quickest


@kernel
def choose_site(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, outlook: Outlook
) -> int:
    """The site that is cheapest for its yield and safety, if the city could soon afford it."""
    best, least = NONE, outlook.income * min(charter.founding, outlook.steps_left / 4)
    for slot in range(rules.site_slots):
        tile = view.aims.tiles.sites[slot]
        if tile != NONE:
            markup = site_markup(rules, view, slot)
            ground, price, harvest = way_between(view, view.city.tile, tile).ground, 0.0, 0.0
            for resource in range(rules.resource_count):
                price += founding_price(rules, markup, resource)
                harvest += charter.importance[resource] * yield_on(
                    rules, view.city, ground, resource
                )
            friendly, hostile = influence(rules, view, charter, atlas, tile)
            price *= 1 - SAFE_SITE * friendly / (friendly + hostile + 1)
            if price < least * harvest:
                best, least = slot, price / harvest
    return best


@kernel
def yield_on(rules: Rules, city: CityRow, ground: int, resource: int) -> float:
    """What a kind of ground, and the city's research, multiply a building's output by."""
    factor = 1 + bonus(rules, city.technologies, Boost.PRODUCTION, resource)
    if rules.land.kind_count:
        factor *= rules.land.kinds[ground].nations[city.nation].production[resource]
    return factor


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
