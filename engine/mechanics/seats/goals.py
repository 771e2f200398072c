"""A scenario's goal: one seat's score against a par.

The lead is (score - par) / (score + par): -1 with no score, 0 at par, and towards 1 beyond it.
Every kind of score is something that the player knows.
"""

from ...jit.kernels import kernel
from ...state.codes import Score
from ...state.rows import Player
from ...state.rules import Rules


@kernel
def lead_over_par(rules: Rules, player: Player) -> float:
    score = goal_score(rules, player)
    return (score - rules.goal.par) / (score + rules.goal.par)


@kernel
def goal_score(rules: Rules, player: Player) -> int:
    if rules.goal.score == Score.POINTS:
        return player.points
    if rules.goal.score == Score.INCOME:
        return player.income
    if rules.goal.score == Score.KILLS_IN_DEFENCE:
        return player.counters.killed_defending
    if rules.goal.score == Score.CAPTURES:
        return player.counters.cities_captured
    loot = 0
    for resource in range(rules.resource_count):
        loot += player.counters.looted[resource]
    return loot
