"""How well a player stands at the end of a rollout.

It is their team's lead over the average rival, as a fraction: at first in wealth, and as the time
runs out in points, which rank the living. A goal takes the place of both.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.determinize.buildings import price_of
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.mechanics.cities import settle
from fiefdom.engine.mechanics.seats.goals import lead_over_par
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.layout import State, open_world
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import Rules

PAYBACK_STEPS = 150  # income is worth what it brings in this long, or in the time that is left
STOCK_WORTH = 0.5  # of what it would buy, since it may yet be robbed or overflow
BESIDE_A_GOAL = 0.05  # the weight that is left to the lead
OUTCOME_WEIGHT = 0.2


@entry
def evaluate_state(rule_table: NDArray[Any], buffer: NDArray[np.uint8], seat: int) -> float:
    rules, world = rule_table[0], open_world(rule_table[0], buffer)
    player = world.players[seat]
    own_wealth = own_points = wealth = points = 0.0
    for row in range(world.city_rows):
        city = world.cities[row]
        if world.players[city.owner].team == player.team:  # an ally is ranked apart
            own_wealth += _wealth(rules, world, city)
            own_points += city.points
        elif city.owner != NONE:
            wealth += _wealth(rules, world, city)
            points += city.points
    rivals = max(1, rules.players - player.team_size) / player.team_size  # in teams like its own
    late = world.second / rules.end_second
    lead = (1 - late * late) * _lead(own_wealth, wealth / rivals)
    lead += late * late * _lead(own_points, points / rivals)
    if rules.goal.seat == NONE:
        return float(lead + OUTCOME_WEIGHT * player.outcome)
    over_par = lead_over_par(rules, world.players[rules.goal.seat])
    unfinished = over_par if seat == rules.goal.seat else -over_par
    return float((player.outcome if player.rank else unfinished) + BESIDE_A_GOAL * lead)


@kernel
def _lead(own: float, other: float) -> float:
    return (own - other) / (own + other + 1)


@kernel
def _wealth(rules: Rules, world: State, city: CityRow) -> float:
    """The price of all that a city has, and of its income for a while."""
    settle(rules, world, city)
    seconds = min(PAYBACK_STEPS * rules.step_seconds, rules.end_second - world.second)
    wealth = price_of(rules, rules.founding_cost) + price_of(rules, city.income) * seconds / HOUR
    for resource in range(rules.resource_count):
        wealth += STOCK_WORTH * city.stock[resource] / HOUR
    for building in range(rules.building_count):
        for level in range(1, city.planned[building] + 1):
            wealth += price_of(rules, rules.buildings[building].levels[level].cost)
    for technology in range(rules.technology_count):
        if (city.technologies | city.under_way) >> technology & 1:
            sharing = 1 if rules.research_by_city else world.players[city.owner].city_count
            wealth += price_of(rules, rules.technologies[technology].cost) / sharing
    for unit in range(rules.unit_count):
        count = city.garrison[unit] + city.training[unit] + city.away[unit]
        wealth += count * price_of(rules, rules.units[unit].cost)
    return wealth
