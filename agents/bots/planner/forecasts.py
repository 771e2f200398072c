"""A city's economy at some point of a plan, and what the paper's equations 1 to 5 make of it.

Time is counted in the paper's turns, of `TURN` steps each. Its market price is the city's exchange
ratio, which is the same for every resource.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Record
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import Levels, Rules

from .charter import Quantities
from .goals import Goals

TURN = 4  # steps
DOUBLING = 40  # turns: what equation 1 charges for lacking as much as is produced now
DISCOUNT = 0.98  # a turn
GOAL_WEIGHT = 5  # of a resource that has a goal, where any other has 1
LONGEST = 250  # turns: any longer plan is discounted as this one
TRICKLE = 1e-3  # an hour: stands in for no production, where an equation divides by it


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
    room_by: float  # the second from now at which the build queue has room
    built_by: float  # and at which it is empty
    first_action: int  # of the plan that leads here; NONE at the root
    shortfall: float  # the heuristic
    expanded: bool
    # What stands in the way of the goals:
    full: int  # a bit for each resource whose store is too small
    crowded: bool


@kernel
def turns_passed(rules: Rules, node: Forecast) -> float:
    """Equation 3: the cost of a plan so far."""
    return node.seconds / (TURN * rules.step_seconds)


@kernel
def shortfall(rules: Rules, goals: Goals, root: Forecast, node: Forecast) -> float:
    """Equations 1 and 2, in turns: how far a node is from the goals. No excess counts."""
    lacking = waiting = total = 0.0
    for resource in range(rules.resource_count):
        total += max(TRICKLE, root.production[resource])
        lacking += max(0.0, goals.production[resource] - node.production[resource])
        missing = max(0.0, goals.resources[resource] - node.stock[resource])
        waiting += missing / _a_turn(rules, max(TRICKLE, node.production[resource]))
    return (DOUBLING * lacking / total + waiting) * _market_price(root)


@kernel
def state_value(rules: Rules, goals: Goals, root: Forecast, node: Forecast) -> float:
    """Equation 4: the node's assets, less what waiting alone would have brought, discounted."""
    turns = int(min(LONGEST, turns_passed(rules, node)))
    value = 0.0
    for resource in range(rules.resource_count):
        assets = node.stock[resource] + _a_turn(rules, node.production[resource])  # equation 5
        wanted = goals.production[resource] > 0 or goals.resources[resource] > 0
        gain = assets - _a_turn(rules, root.production[resource]) * turns
        value += gain * _market_price(root) * (GOAL_WEIGHT if wanted else 1)
    for _ in range(turns):  # not a power: its last digit differs between systems
        value *= DISCOUNT
    return value


@kernel
def _market_price(root: Forecast) -> float:
    return root.exchange if root.exchange else 1.0


@kernel
def _a_turn(rules: Rules, per_hour: float) -> float:
    return per_hour * TURN * rules.step_seconds / HOUR
