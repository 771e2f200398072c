"""Buying for the military agents. What a city cannot pay for yet becomes its resource goal.

Each function returns an action, WAIT to save up, or NONE if there is nothing to do for it.
"""

from fiefdom.agents.planner.goals import Goals
from fiefdom.agents.rule.needs import build, found, site_markup, train
from fiefdom.engine.actions import WAIT
from fiefdom.engine.codes import NONE, Refusal
from fiefdom.engine.construction import check_upgrade, next_level
from fiefdom.engine.founding import founding_price
from fiefdom.engine.kernels import kernel
from fiefdom.engine.recruitment import check_training
from fiefdom.engine.rules import Amounts, Rules
from fiefdom.engine.state import Wish
from fiefdom.engine.view import View

MOST_AT_ONCE = 1e6  # units


@kernel
def buy_level(rules: Rules, view: View, goals: Goals, building: int, wish: Wish) -> int:
    action = build(rules, view, building, wish)
    if action == WAIT and check_upgrade(rules, view.city, building) == Refusal.TOO_POOR:
        _aim_at(rules, goals, next_level(rules, view.city, building).cost)
    return action


@kernel
def buy_troops(rules: Rules, view: View, goals: Goals, unit: int, count: float, wish: Wish) -> int:
    if unit == NONE or count <= 0:
        return NONE
    action = train(rules, view, unit, max(1, int(min(count, MOST_AT_ONCE))), wish)
    if action == WAIT and check_training(rules, view.city, unit, 1) == Refusal.TOO_POOR:
        _aim_at(rules, goals, rules.units[unit].cost)
    return action


@kernel
def buy_site(rules: Rules, view: View, goals: Goals, wish: Wish) -> int:
    if goals.site == NONE:
        return NONE
    action, markup = found(rules, view, goals.site, wish), site_markup(rules, view, goals.site)
    for resource in range(rules.resource_count if action == WAIT else 0):
        goals.resources[resource] = founding_price(rules, markup, resource)
    return action


@kernel
def _aim_at(rules: Rules, goals: Goals, cost: Amounts) -> None:
    for resource in range(rules.resource_count):
        goals.resources[resource] = cost[resource]
