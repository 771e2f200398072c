"""The modules that wish for buildings, research and new towns (Engel's section 6.3.4).

A building's urgency is its priority, times how cheap its next level is. Each strategy has an
important building. The priority rises for housing when the town is nearly full, for storage when
a store is, for the resource that lags, and for a building on which others depend.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.mechanics.economy.stock import free_population, room_for
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import NEVER, Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.doctrine import Category
from ..rule.needs import can_rise, site_markup, total, upgrade_price
from ..rule.picks import pick_site
from .character import Character
from .desires import Desires, desire
from .memory import Strategy, Town
from .situation import Situation

# Priorities, where production has 1.
USUAL = 0.25
IMPORTANT = 0.5
PRESSING = 2.0
VITAL = 20.0
PER_DEPENDANT = 0.1
FOUNDING = 3.0
RESEARCH = 1.5  # an urgency

NEARLY_FULL = 0.1  # of housing or storage is left
LEAST_TIME_TO_GROW = 30  # steps that must be left, for a new town


@kernel
def wish_for_buildings(
    rules: Rules, view: ViewRow, character: Character, now: Situation, town: Town, desires: Desires
) -> None:
    city = view.city
    for building in range(rules.building_count if city.job_count < rules.build_queue else 0):
        if can_rise(rules, city, building):
            priority = 1.0 if now.closing else _priority(rules, city, character, town, building)
            cheapness = now.yardstick / upgrade_price(rules, city, building)
            desire(desires, Verb.UPGRADE, building, 1, priority * cheapness)


@kernel
def wish_for_research(rules: Rules, desires: Desires) -> None:
    """For whatever would add most to this town's income or troops, if that is worth its price."""
    if rules.technology_count:
        desire(desires, Verb.RESEARCH, 0, 1, RESEARCH)


@kernel
def wish_for_a_town(
    rules: Rules, view: ViewRow, now: Situation, town: Town, desires: Desires
) -> None:
    slot = pick_site(rules, view)
    if slot == NONE or now.steps_left < LEAST_TIME_TO_GROW:
        return
    price = total(rules, rules.founding_cost) * site_markup(rules, view, slot)
    if price < now.income * now.steps_left / 3:
        cheapness = FOUNDING if town.strategy == Strategy.BLITZ else now.yardstick / price
        desire(desires, Verb.FOUND, slot, 1, FOUNDING * cheapness)


@kernel
def _priority(
    rules: Rules, city: CityRow, character: Character, town: Town, building: int
) -> float:
    level, category = next_level(rules, city, building), character.doctrine.category[building]
    if rules.buildings[building].commands and city.planned[building] == 0 and not city.commands:
        return VITAL if city.troop_population else USUAL
    important = Category.WALLS if town.strategy == Strategy.DEFENSIVE else Category.RECRUITMENT
    priority = IMPORTANT if category == important else USUAL
    if city.planned[building] == city.levels[building]:  # or relief is on its way
        if level.housing and free_population(city) < NEARLY_FULL * city.housing:
            priority = PRESSING
        for resource in range(rules.resource_count):
            brimming = room_for(city, resource) < NEARLY_FULL * city.storage[resource]
            if level.storage[resource] and brimming:
                priority = max(priority, IMPORTANT)
    if category == Category.PRODUCTION:
        priority = max(priority, _lag(rules, city, building))
    return priority + PER_DEPENDANT * character.tree.dependants[building, city.planned[building]]


@kernel
def _lag(rules: Rules, city: CityRow, building: int) -> float:
    """The mean income over that of the scarcest resource which the building produces."""
    mean, least = 0.0, float(NEVER)
    for resource in range(rules.resource_count):
        mean += city.income[resource] / rules.resource_count
        if next_level(rules, city, building).production[resource]:
            least = min(least, float(city.income[resource]))
    return min(VITAL, (mean + 1) / (least + 1)) if least else VITAL
