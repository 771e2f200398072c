"""Building and founding. Each function returns an action, WAIT to save up for it, or NONE."""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import next_level
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import HOUR, SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.doctrine import Category
from ..rule.needs import (
    COMMAND,
    build,
    can_rise,
    found,
    provider,
    site_markup,
    upgrade_price,
)
from ..rule.picks import pick_building, pick_site
from .outlook import Outlook
from .settings import Plan

SLOW_BUILDING = 1.5  # times as long to build as to earn: then construction is worth raising


@kernel
def meet_needs(rules: Rules, view: ViewRow, plan: Plan, sleep: SleepRequest) -> int:
    """Build what the city needs to earn every resource, and for its troops to march."""
    city = view.city
    for resource in range(rules.resource_count):
        if city.income[resource] == 0 and city.job_count == 0:
            building = pick_building(rules, view, plan.doctrine, Category.PRODUCTION)
            if building != NONE and next_level(rules, city, building).production[resource]:
                return build(rules, view, building, sleep)
    if city.commands or city.troop_population == 0:
        return NONE
    building = provider(rules, city, COMMAND)
    return (
        NONE if building == NONE or city.planned[building] else build(rules, view, building, sleep)
    )


@kernel
def invest(rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest) -> int:
    """Raise production, while it pays for itself in a share of the time that is left."""
    city, building = view.city, pick_building(rules, view, plan.doctrine, Category.PRODUCTION)
    if building == NONE:
        return NONE
    now = rules.buildings[building].levels[city.planned[building]]
    level, price = next_level(rules, city, building), upgrade_price(rules, city, building)
    gain = 0.0
    for resource in range(rules.resource_count):
        gain += (level.production[resource] - now.production[resource]) * rules.step_seconds / HOUR
    if price > gain * plan.payback * outlook.steps_left:
        return NONE
    steps = level.seconds / city.construction / rules.step_seconds
    if steps * outlook.income > SLOW_BUILDING * price:
        hall = pick_building(rules, view, plan.doctrine, Category.CONSTRUCTION)
        if hall != NONE and upgrade_price(rules, city, hall) < price:
            building = hall
    return build(rules, view, building, sleep)


@kernel
def expand(rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest) -> int:
    """Found a city, once that costs only a few steps of this one's income."""
    slot = pick_site(rules, view)
    if slot == NONE:
        return NONE
    markup, price = site_markup(rules, view, slot), 0.0
    for resource in range(rules.resource_count):
        price += rules.founding_cost[resource] * markup
    if price > outlook.income * min(plan.founding / outlook.temper, outlook.steps_left / 2):
        return NONE
    return found(rules, view, slot, sleep)


@kernel
def buy_points(rules: Rules, view: ViewRow, most: float, sleep: SleepRequest) -> int:
    """Raise the cheapest building, if it costs under `most`. Every level is a point."""
    best = NONE
    for building in range(rules.building_count):
        if (
            can_rise(rules, view.city, building)
            and upgrade_price(rules, view.city, building) < most
        ):
            best, most = building, upgrade_price(rules, view.city, building)
    return build(rules, view, best, sleep)
