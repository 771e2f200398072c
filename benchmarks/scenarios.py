"""Whether `rule` beats `random` in the scenarios that use the optional rules.

python benchmarks/scenarios.py [SCENARIO...]

Each bot takes half of the seats, or of the teams. Every map is played from both sides.
"""

import sys

import numpy as np
from ladder import FIRST_SEED, book_of
from numpy.typing import NDArray
from scipy import stats

from fiefdom.arena.games import LineUp, chunks_of, make_agents, play_to_end
from fiefdom.arena.intervals import outcome_interval
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.worlds import Worlds

MAPS = {
    "polis": 200,
    "tribes": 200,
    "teams": 200,
    "highlands": 200,
    "frontier": 200,
    "realm": 30,
    "massive": 3,
}
FEW_MAPS = 10  # there `outcome_interval`, which adds a lost map and a won one, would say nothing


def halves(scenario: Scenario) -> NDArray[np.int64]:
    """By seat, 0 or 1. Allies are in the same half."""
    return np.array([index % 2 for index, side in enumerate(scenario.sides) for _ in side])


def measure(name: str) -> tuple[int, float, float, float]:
    """The number of games, and the mean outcome of `rule`'s seats with its interval."""
    book, agents = book_of(name), make_agents(["rule", "random"])
    half, maps = halves(book.scenario), MAPS.get(name, 30)
    games = [
        LineUp(FIRST_SEED + seed, assignment)
        for seed in range(maps)
        for assignment in (half, 1 - half)
    ]
    outcomes = []
    for chunk in chunks_of(book, games):
        worlds = Worlds.for_games(book, [one.seed for one in chunk])
        play_to_end(worlds, agents, chunk)
        by_seat = worlds.table("players")["outcome"][:, : len(half)]
        outcomes += [
            row[game.assignment == 0].mean() for row, game in zip(by_seat, chunk, strict=True)
        ]
    low, high = outcome_interval(outcomes, np.arange(len(games)) // 2)
    if maps < FEW_MAPS:
        by_map = np.reshape(outcomes, (maps, 2)).mean(axis=1)
        low, high = stats.t.interval(0.95, maps - 1, by_map.mean(), stats.sem(by_map))
    return len(games), float(np.mean(outcomes)), low, high


def main() -> None:
    missed = False
    for name in sys.argv[1:] or MAPS:
        games, mean, low, high = measure(name)
        verdict = "" if low > 0 else "  MISSED: the interval should lie above 0"
        figure = f"{mean:+.2f} ({low:+.2f} to {high:+.2f})"
        print(f"{name:<12}{games:5} games  {figure}{verdict}", flush=True)
        missed |= bool(verdict)
    sys.exit(missed)


if __name__ == "__main__":
    main()
