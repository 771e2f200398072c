"""The economy agent: a best-first search over upgrading, exchanging and passing time.

Time passes only as far as the next order, or the resource goals, need. The search ends when no
open node could meet the goals sooner, or after `nodes` of them. A plan is made anew at each turn,
and only its first action is played.
"""

import math
from typing import Annotated

from fiefdom.engine.actions.masks import WAIT, is_legal
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, copy_record, scratch
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..purchases import action_for
from .forecasts import (
    Forecast,
    exchange,
    is_worth_raising,
    note_obstacles,
    pass_time,
    read_city,
    resource_to_sell,
    save_up,
    shortfall,
    state_value,
    turns_passed,
    upgrade,
)
from .settings import MAX_NODES, Planner
from .strategy import Goals


class Search(Record):
    best: int  # the node whose plan would be played
    count: int
    budget: int
    pause: float  # seconds between two turns of one city
    nodes: Annotated[Array[Forecast], Forecast, MAX_NODES + 1]  # the root first


new_search = scratch(Search)


@kernel
def plan_economy(rules: Rules, view: ViewRow, bot: Planner, goals: Goals) -> int:
    """The first action of the best plan: WAIT if it saves up, NONE if no plan helps."""
    search = new_search()
    run_search(rules, view, bot, goals, search)
    action = search.nodes[search.best].first_action
    return action if action == NONE or is_legal(rules, view.city, view.aims, action) else WAIT


@kernel
def run_search(rules: Rules, view: ViewRow, bot: Planner, goals: Goals, search: Search) -> None:
    root = search.nodes[0]
    read_city(rules, view, root)
    root.shortfall = shortfall(rules, goals, root, root)
    search.count, search.budget = 1, bot.params.nodes
    search.pause = rules.step_seconds * max(1.0, view.aims.city_count / rules.cities_per_step)
    while search.count < search.budget:
        parent = _most_promising(rules, search)
        if parent == NONE:
            return
        _expand(rules, view, bot, goals, search, search.nodes[parent])


@kernel
def _most_promising(rules: Rules, search: Search) -> int:
    """The open node of least cost plus heuristic, unless the goals are met a turn before that."""
    best, chosen = search.nodes[search.best], NONE
    least = math.inf if best.shortfall else turns_passed(rules, best) + 1
    for index in range(search.count):
        node = search.nodes[index]
        estimate = turns_passed(rules, node) + node.shortfall
        if node.shortfall and not node.expanded and estimate < least:
            chosen, least = index, estimate
    return chosen


@kernel
def _expand(
    rules: Rules, view: ViewRow, bot: Planner, goals: Goals, search: Search, parent: Forecast
) -> None:
    note_obstacles(rules, view.city, goals, parent)
    if save_up(rules, goals, _branch(search, parent)):
        _keep(rules, goals, search, WAIT)
    for building in range(rules.building_count):
        helps = is_worth_raising(rules, view.city, goals, parent, building)
        if helps and upgrade(rules, view.city, _branch(search, parent), building):
            _keep(rules, goals, search, action_for(rules, Verb.UPGRADE, building, 0))
    given = resource_to_sell(rules, bot, parent)
    for wanted in range(rules.resource_count if parent.exchange else 0):
        if exchange(rules, bot, _branch(search, parent), given, wanted):
            _keep(rules, goals, search, action_for(rules, Verb.EXCHANGE, given, wanted))
    parent.expanded = True


@kernel
def _branch(search: Search, parent: Forecast) -> Forecast:
    """A copy of `parent` for an operator to change. It is no node until it is kept."""
    copy_record(search.nodes[search.count], parent)
    return search.nodes[search.count]


@kernel
def _keep(rules: Rules, goals: Goals, search: Search, action: int) -> None:
    if search.count == search.budget:
        return
    root, node, best = search.nodes[0], search.nodes[search.count], search.nodes[search.best]
    if node.first_action == NONE:
        node.first_action = WAIT if node.seconds else action
    if action != WAIT:
        pass_time(rules, node, search.pause)
    node.shortfall = shortfall(rules, goals, root, node)
    later = int(turns_passed(rules, node)) - int(turns_passed(rules, best))
    if node.shortfall != best.shortfall or later:
        better = node.shortfall < best.shortfall or (node.shortfall == best.shortfall and later < 0)
    else:
        better = state_value(rules, goals, root, node) > state_value(rules, goals, root, best)
    if better and node.shortfall < root.shortfall:
        search.best = search.count
    search.count += 1
