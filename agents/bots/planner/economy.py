"""The economy agent: a best-first search over upgrading, trading and passing time.

Time passes only as far as the next order, or the resource goals, need. The search ends when no
open node could meet the goals sooner, or after `nodes` of them. A plan is made anew at each turn,
and only its first action is played.

Costs and values follow the paper's equations 1 to 5, in its turns of `TURN` steps each. Its market
price is the city's exchange ratio, times the resource's price over the mean price if the world has
a market. Each operator says whether it applies.
"""

import math
from typing import Annotated

from fiefdom.engine.actions.dispatch import WAIT, is_legal
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, copy_record, scratch
from fiefdom.engine.mechanics.economy.requirements import check_requirement
from fiefdom.engine.mechanics.economy.stock import free_population, held
from fiefdom.engine.state.codes import NONE, Refusal, Verb
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import Amounts, Level, Levels, Rules
from fiefdom.engine.view.build import ViewRow

from ..purchases import action_for
from .settings import MAX_NODES, Planner, Quantities
from .strategy import Goals, yield_on
from .trading import market_rate, move_price, uses_market

TURN = 4  # steps
DOUBLING = 40  # turns: what equation 1 charges for lacking as much as is produced now
DISCOUNT = 0.98  # a turn
GOAL_WEIGHT = 5  # of a resource that has a goal, where any other has 1
LONGEST = 250  # turns: any longer plan is discounted as this one
TRICKLE = 1e-3  # an hour: stands in for no production, where an equation divides by it

GLUT = 2  # only a resource this many times as plentiful as another is sold for it


class Forecast(Record):
    """A node of the search. Orders that have been given count as done."""

    seconds: float  # from now
    stock: Quantities
    production: Quantities  # an hour
    yields: Quantities  # what the ground and research multiply a building's output by
    storage: Quantities
    levels: Levels
    free_population: int
    exchange: float
    prices: Quantities  # on the world's market, as the plan's own trades leave them
    mean_price: float  # before those; 0 without a market
    queue_open_by: float  # the second from now at which the build queue has room
    built_by: float  # and at which it is empty
    first_action: int  # of the plan that leads here; NONE at the root
    shortfall: float  # the heuristic
    expanded: bool
    # What stands in the way of the goals:
    full: int  # a bit for each resource whose store is too small
    crowded: bool


@kernel
def _turns_passed(rules: Rules, node: Forecast) -> float:
    """Equation 3: the cost of a plan so far."""
    return node.seconds / (TURN * rules.step_seconds)


@kernel
def shortfall(rules: Rules, goals: Goals, root: Forecast, node: Forecast) -> float:
    """Equations 1 and 2, in turns: how far a node is from the goals. No excess counts."""
    lacking = waiting = total = 0.0
    for resource in range(rules.resource_count):
        price = _relative_price(root, resource)
        total += price * max(TRICKLE, root.production[resource])
        lacking += price * max(0.0, goals.production[resource] - node.production[resource])
        missing = max(0.0, goals.resources[resource] - node.stock[resource])
        waiting += price * missing / _a_turn(rules, max(TRICKLE, node.production[resource]))
    return (DOUBLING * lacking / total + waiting) * _market_price(root)


@kernel
def state_value(rules: Rules, goals: Goals, root: Forecast, node: Forecast) -> float:
    """Equation 4: the node's assets, less what waiting alone would have brought, discounted."""
    turns = int(min(LONGEST, _turns_passed(rules, node)))
    value = 0.0
    for resource in range(rules.resource_count):
        assets = node.stock[resource] + _a_turn(rules, node.production[resource])  # equation 5
        wanted = goals.production[resource] > 0 or goals.resources[resource] > 0
        gain = assets - _a_turn(rules, root.production[resource]) * turns
        gain *= _relative_price(root, resource)
        value += gain * _market_price(root) * (GOAL_WEIGHT if wanted else 1)
    for _ in range(turns):  # not a power: its last digit differs between systems
        value *= DISCOUNT
    return value


@kernel
def _market_price(root: Forecast) -> float:
    return root.exchange if root.exchange else 1.0


@kernel
def _relative_price(root: Forecast, resource: int) -> float:
    """At the root, or a plan could seem to near a goal by selling it cheap."""
    return root.prices[resource] / root.mean_price if root.mean_price else 1.0


@kernel
def _a_turn(rules: Rules, per_hour: float) -> float:
    return per_hour * TURN * rules.step_seconds / HOUR


@kernel
def _read_city(rules: Rules, view: ViewRow, root: Forecast) -> None:
    city = view.city
    root.first_action, root.exchange = NONE, city.exchange
    root.free_population = free_population(city)
    for resource in range(rules.resource_count):
        root.stock[resource], root.storage[resource] = held(city, resource), city.storage[resource]
        root.production[resource] = city.income[resource]
        root.yields[resource] = yield_on(rules, city, view.land.ground, resource)
    for building in range(rules.building_count):
        root.levels[building] = city.planned[building]
        levels = rules.buildings[building].levels
        _raise(rules, root, levels[city.levels[building]], levels[city.planned[building]])
    if city.job_count:
        root.built_by = city.jobs[city.job_count - 1].finish_second - view.second
    if city.job_count == rules.build_queue:
        root.queue_open_by = city.jobs[0].finish_second - view.second


@kernel
def _read_prices(rules: Rules, view: ViewRow, root: Forecast) -> None:
    for resource in range(rules.resource_count):
        root.prices[resource] = view.politics.prices[resource]
        root.mean_price += root.prices[resource] / rules.resource_count


@kernel
def _pass_time(rules: Rules, node: Forecast, seconds: float) -> None:
    node.seconds += seconds
    for resource in range(rules.resource_count):
        room = max(0.0, node.storage[resource] - node.stock[resource])
        node.stock[resource] += min(room, node.production[resource] * seconds / HOUR)


@kernel
def _save_up(rules: Rules, goals: Goals, node: Forecast) -> bool:
    """Pass time until the resource goals are met."""
    before = node.seconds
    return _await(rules, node, goals.resources) and node.seconds > before


@kernel
def _upgrade(rules: Rules, city: CityRow, node: Forecast, building: int) -> bool:
    """Pass time until the next level can be ordered, and order it."""
    kind = rules.buildings[building]
    level = kind.levels[node.levels[building] + 1]
    if level.population > max(0, node.free_population) and not kind.ignores_housing:
        return False
    _pass_time(rules, node, max(0.0, node.queue_open_by - node.seconds))
    if not _await(rules, node, level.cost):
        return False
    for resource in range(rules.resource_count):
        node.stock[resource] -= level.cost[resource]
    _raise(rules, node, kind.levels[node.levels[building]], level)
    node.levels[building] += 1
    node.free_population -= level.population
    start = max(node.seconds, node.built_by)
    node.built_by = start + level.seconds / city.construction
    node.queue_open_by = start if rules.build_queue > 1 else node.built_by
    return True


@kernel
def _sell(rules: Rules, bot: Planner, node: Forecast, given: int, wanted: int) -> int:
    """Sell as much as one action does, where it brings more. Return that action, or NONE."""
    if GLUT * _plenty(bot, node, wanted) >= _plenty(bot, node, given):
        return NONE
    offer = node.stock[given] * rules.exchange_share
    quote = market_rate(rules, node.prices, given, wanted, int(offer)) if node.mean_price else 0.0
    rate = max(node.exchange, quote)
    amount = min(offer, (node.storage[wanted] - node.stock[wanted]) / rate)
    node.stock[given] -= amount
    node.stock[wanted] += amount * rate
    if amount * rate < 1:
        return NONE
    if quote <= node.exchange:
        return action_for(rules, Verb.EXCHANGE, given, wanted)
    move_price(rules, node.prices, given, amount)
    move_price(rules, node.prices, wanted, -amount * rate)
    return action_for(rules, Verb.TRADE, given, wanted)


@kernel
def _resource_to_sell(rules: Rules, bot: Planner, node: Forecast) -> int:
    best = 0
    for resource in range(rules.resource_count):
        if _plenty(bot, node, resource) > _plenty(bot, node, best):
            best = resource
    return best


@kernel
def _note_obstacles(rules: Rules, city: CityRow, goals: Goals, node: Forecast) -> None:
    """Find the stores and the housing that are too small for the goals."""
    node.full, node.crowded = _too_small(rules, node, goals.resources), False
    for building in range(rules.building_count):
        if _can_rise(rules, city, node, building) and _produces(rules, goals, node, building):
            level = rules.buildings[building].levels[node.levels[building] + 1]
            node.full |= _too_small(rules, node, level.cost)
            node.crowded |= level.population > max(0, node.free_population)
    node.crowded &= node.full == 0  # one at a time, or the search would try every order


@kernel
def _is_worth_raising(
    rules: Rules, city: CityRow, goals: Goals, node: Forecast, building: int
) -> bool:
    """Whether it produces for a goal, clears an obstacle, or opens a market."""
    if not _can_rise(rules, city, node, building):
        return False
    level = rules.buildings[building].levels[node.levels[building] + 1]
    helps = (node.crowded and level.housing > 0) or (level.exchange > 0 and node.exchange == 0)
    for resource in range(rules.resource_count):
        helps |= node.full >> resource & 1 == 1 and level.storage[resource] > 0
    return helps or _produces(rules, goals, node, building)


@kernel
def _can_rise(rules: Rules, city: CityRow, node: Forecast, building: int) -> bool:
    kind, builds = rules.buildings[building], rules.nations[city.nation].builds[building] != 0
    barred = kind.has_requirement and check_requirement(kind.requirement, city) != Refusal.NONE
    return builds and not barred and node.levels[building] < kind.max_level


@kernel
def _produces(rules: Rules, goals: Goals, node: Forecast, building: int) -> bool:
    level = rules.buildings[building].levels[node.levels[building] + 1]
    for resource in range(rules.resource_count):
        lacking = node.production[resource] < goals.production[resource]
        missing = node.stock[resource] < goals.resources[resource]
        if level.production[resource] and (lacking or missing):
            return True
    return False


@kernel
def _raise(rules: Rules, node: Forecast, old: Level, new: Level) -> None:
    node.free_population += new.housing - old.housing
    node.exchange = max(node.exchange, new.exchange)
    for resource in range(rules.resource_count):
        more = new.production[resource] - old.production[resource]
        node.production[resource] += more * node.yields[resource]
        node.storage[resource] += new.storage[resource] - old.storage[resource]


@kernel
def _await(rules: Rules, node: Forecast, amounts: Amounts) -> bool:
    """Pass time until the stock holds `amounts`, if it ever will."""
    seconds = 0.0
    for resource in range(rules.resource_count):
        missing = amounts[resource] - node.stock[resource]
        if missing > 0:
            if node.production[resource] <= 0 or amounts[resource] > node.storage[resource]:
                return False
            seconds = max(seconds, missing * HOUR / node.production[resource] + 1)
    _pass_time(rules, node, seconds)
    return True


@kernel
def _too_small(rules: Rules, node: Forecast, amounts: Amounts) -> int:
    full = 0
    for resource in range(rules.resource_count):
        full |= (amounts[resource] > node.storage[resource]) << resource
    return full


@kernel
def _plenty(bot: Planner, node: Forecast, resource: int) -> float:
    return node.stock[resource] / (bot.importance[resource] + 0.01)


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
    search = new_search(rules)
    run_search(rules, view, bot, goals, search)
    action = search.nodes[search.best].first_action
    return action if action == NONE or is_legal(rules, view.city, view.aims, action) else WAIT


@kernel
def run_search(rules: Rules, view: ViewRow, bot: Planner, goals: Goals, search: Search) -> None:
    root = search.nodes[0]
    _read_city(rules, view, root)
    if uses_market(rules, bot):
        _read_prices(rules, view, root)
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
    least = math.inf if best.shortfall else _turns_passed(rules, best) + 1
    for index in range(search.count):
        node = search.nodes[index]
        estimate = _turns_passed(rules, node) + node.shortfall
        if node.shortfall and not node.expanded and estimate < least:
            chosen, least = index, estimate
    return chosen


@kernel
def _expand(
    rules: Rules, view: ViewRow, bot: Planner, goals: Goals, search: Search, parent: Forecast
) -> None:
    _note_obstacles(rules, view.city, goals, parent)
    if _save_up(rules, goals, _branch(search, parent)):
        _keep(rules, goals, search, WAIT)
    for building in range(rules.building_count):
        helps = _is_worth_raising(rules, view.city, goals, parent, building)
        if helps and _upgrade(rules, view.city, _branch(search, parent), building):
            _keep(rules, goals, search, action_for(rules, Verb.UPGRADE, building, 0))
    given = _resource_to_sell(rules, bot, parent)
    for wanted in range(rules.resource_count if parent.exchange else 0):
        sale = _sell(rules, bot, _branch(search, parent), given, wanted)
        if sale != NONE:
            _keep(rules, goals, search, sale)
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
        _pass_time(rules, node, search.pause)
    node.shortfall = shortfall(rules, goals, root, node)
    later = int(_turns_passed(rules, node)) - int(_turns_passed(rules, best))
    if node.shortfall != best.shortfall or later:
        better = node.shortfall < best.shortfall or (node.shortfall == best.shortfall and later < 0)
    else:
        better = state_value(rules, goals, root, node) > state_value(rules, goals, root, best)
    if better and node.shortfall < root.shortfall:
        search.best = search.count
    search.count += 1
