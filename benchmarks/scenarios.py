"""Whether `rule` beats `random` in every shipped scenario but the drills.

python benchmarks/scenarios.py [SCENARIO...]

Each bot takes half of the seats, or of the teams. Every map is played from both sides.
"""

import sys

import numpy as np
from ladder import FIRST_SEED, book_of
from numpy.typing import NDArray

from fiefdom.arena.games import LineUp, chunks_of, make_agents, play_to_end
from fiefdom.arena.intervals import outcome_interval
from fiefdom.configs.catalogue import shipped
from fiefdom.configs.scenario import Scenario
from fiefdom.engine.worlds import Worlds

SEATS = 2000  # over all of a scenario's maps, within these bounds:
FEWEST_MAPS, MOST_MAPS = 12, 200


def halves(scenario: Scenario) -> NDArray[np.int64]:
    """By seat, 0 or 1. Allies are in the same half."""
    return np.array([index % 2 for index, side in enumerate(scenario.sides) for _ in side])


def measure(name: str) -> tuple[int, float, float, float]:
    """The number of games, and the mean outcome of `rule`'s seats with its interval."""
    book, agents = book_of(name), make_agents(["rule", "random"])
    half = halves(book.scenario)
    maps = int(np.clip(SEATS // len(half), FEWEST_MAPS, MOST_MAPS))
    games = [LineUp(FIRST_SEED + seed, cast) for seed in range(maps) for cast in (half, 1 - half)]
    outcomes = []
    for chunk in chunks_of(book, games):
        worlds = Worlds(book, len(chunk))
        play_to_end(worlds, agents, chunk)
        by_seat = worlds.table("players")["outcome"][:, : len(half)]
        outcomes += [row[game.cast == 0].mean() for row, game in zip(by_seat, chunk, strict=True)]
    low, high = outcome_interval(outcomes, np.arange(len(games)) // 2)
    return len(games), float(np.mean(outcomes)), low, high


def main() -> None:
    missed = False
    for name in sys.argv[1:] or [one for one in shipped("scenario") if not one.startswith("drill")]:
        games, mean, low, high = measure(name)
        verdict = "" if low > 0 else "  MISSED: the interval should lie above 0"
        print(f"{name:<16}{games:5} games {mean:+7.2f} ({low:+.2f} to {high:+.2f}){verdict}")
        missed |= bool(verdict)
    sys.exit(missed)


if __name__ == "__main__":
    main()
