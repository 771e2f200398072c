"""How well the search bots play, what `mcts` gains from its budget, and what a decision costs.

python benchmarks/lookahead.py [duel] [budget] [timing] [others]
"""

import time
from collections.abc import Iterator

import numpy as np
from ladder import Line, report

import fiefdom

GAMES = 100
SEED = 2026  # the defaults were chosen on seed 1
BOTS = ("osla", "mcts", "rhea")
DRILL, BUDGETS = "drill-conquer", (1000, 3000, 10_000, 30_000)
TIMED_GAMES, MOST_MILLISECONDS = 4, 20


def wins(bot: str, against: str, target: float = 0) -> Line:
    result = fiefdom.evaluate(bot, "duel", against, games=GAMES, seed=SEED)
    return Line(f"{bot} beats {against}", result.win_rate, target)


def duel() -> Iterator[Line]:
    for bot in BOTS:
        yield wins(bot, "random", 0.9)
    yield wins("mcts", "rule", 0.6)


def budget() -> Iterator[Line]:
    """All budgets play the same maps, so the interval is that of the differences."""
    outcomes = []
    for bot in ("rule", *(f"mcts:budget={steps}" for steps in BUDGETS)):
        result = fiefdom.evaluate(bot, DRILL, games=GAMES, seed=SEED)
        outcomes.append(np.array([row.outcome for row in result.rows]))
        yield Line(f"{bot} wins", result.win_rate)
        yield Line(f"{bot}: mean outcome", result.mean_outcome)
    by_budget = dict(zip(BUDGETS, outcomes[1:], strict=True))
    for steps in (steps for steps in BUDGETS if 10 * steps in BUDGETS):
        gains = by_budget[10 * steps] - by_budget[steps]
        error = 1.96 * gains.std(ddof=1) / np.sqrt(GAMES)
        yield Line(f"the gain from {steps:,} to ten times that", gains.mean())
        yield Line("the low end of its 95% interval", gains.mean() - error, 0.001)


def timing() -> Iterator[Line]:
    """The CPU time of whole duels, with the rival's play, over the bot's decisions."""
    for bot in BOTS:
        fiefdom.evaluate(bot, "duel", "rule", games=1, overrides={"ending.steps": 2})  # to compile
        began = time.process_time()
        rows = fiefdom.evaluate(bot, "duel", "rule", games=TIMED_GAMES, seed=SEED).rows
        each = 1000 * (time.process_time() - began) / sum(row.steps for row in rows)
        yield Line(f"{bot}: milliseconds a decision", each, high=MOST_MILLISECONDS)


def others() -> Iterator[Line]:
    for bot in ("osla", "rhea"):
        yield wins(bot, "rule")
    yield wins("osla", "veteran")


if __name__ == "__main__":
    report(duel, budget, timing, others)
