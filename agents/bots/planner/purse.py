"""Buying for the military agents. What a city cannot pay for yet becomes its resource goal.

Each function returns an action, WAIT to save up, or NONE if there is nothing to do for it.
"""

from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.construction import check_upgrade, next_level
from fiefdom.engine.mechanics.economy.founding import founding_price
from fiefdom.engine.mechanics.economy.recruitment import check_training
from fiefdom.engine.state.codes import NONE, Refusal
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import Amounts, Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.needs import build, found, site_markup, train
from .goals import Goals

MOST_AT_ONCE = 1e6  # units


@kernel
def buy_level(rules: Rules, view: ViewRow, goals: Goals, building: int, sleep: SleepRequest) -> int:
    action = build(rules, view, building, sleep)
    if action == WAIT and check_upgrade(rules, view.city, building) == Refusal.TOO_POOR:
        _aim_at(rules, goals, next_level(rules, view.city, building).cost)
    return action


@kernel
def buy_troops(
    rules: Rules, view: ViewRow, goals: Goals, unit: int, count: float, sleep: SleepRequest
) -> int:
    if unit == NONE or count <= 0:
        return NONE
    action = train(rules, view, unit, max(1, int(min(count, MOST_AT_ONCE))), sleep)
    if action == WAIT and check_training(rules, view.city, unit, 1) == Refusal.TOO_POOR:
        _aim_at(rules, goals, rules.units[unit].cost)
    return action


@kernel
def buy_site(rules: Rules, view: ViewRow, goals: Goals, sleep: SleepRequest) -> int:
    if goals.site == NONE:
        return NONE
    action, markup = found(rules, view, goals.site, sleep), site_markup(rules, view, goals.site)
    for resource in range(rules.resource_count if action == WAIT else 0):
        goals.resources[resource] = founding_price(rules, markup, resource)
    return action


@kernel
def _aim_at(rules: Rules, goals: Goals, cost: Amounts) -> None:
    for resource in range(rules.resource_count):
        goals.resources[resource] = cost[resource]
