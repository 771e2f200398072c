"""How often the ratings' 95% intervals cover the truth.

    python benchmarks/ratings.py

A tournament's own schedule is given simulated results, from strengths that are drawn afresh each
time. It exits with 1 unless 93 to 97% of each design's intervals cover the truth. The small designs
are only reported.
"""

import argparse
import math
import sys
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from fiefdom.arena.ratings import ANCHOR, ELO_PER_LOG_ODDS, rate
from fiefdom.arena.tournament.schedules import schedule

SPREAD_ELO = 150  # the standard deviation of the true ratings


class Design(NamedTuple):
    entrants: int
    seats: int
    games: int  # for each entrant
    shared_luck: float = 0.5  # the correlation of an entrant's luck between games on one map


JUDGED = [Design(2, 2, 400), Design(5, 2, 400), Design(30, 2, 200), Design(6, 8, 400)]
SMALL = [Design(5, 2, 24), Design(6, 8, 60)]


@cache
def line_ups(design: Design) -> tuple[np.ndarray, np.ndarray]:
    """The entrants by game and seat, and the number of each game's map."""
    digests = [str(number) for number in range(design.entrants)]
    _, seeds, assignments = zip(*schedule(digests, design.seats, design.games, seed=0), strict=True)
    return np.array(assignments), np.unique(seeds, return_inverse=True)[1]


def simulate(design: Design, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """True ratings, then players, ranks and maps. Gumbel luck makes the ranks Plackett-Luce."""
    (players, maps), shared = line_ups(design), design.shared_luck
    truth = random.normal(0, SPREAD_ELO, design.entrants)
    truth += ANCHOR - truth.mean()
    by_map = random.normal(size=(maps.max() + 1, design.entrants))
    luck = math.sqrt(shared) * by_map[maps[:, None], players]
    luck += math.sqrt(1 - shared) * random.normal(size=players.shape)
    form = truth[players] / ELO_PER_LOG_ODDS - np.log(-norm.logcdf(luck))
    return truth, players, (-form).argsort(axis=1).argsort(axis=1) + 1, maps


def coverage(design: Design, intervals: int, seed: int) -> float:
    random, covered = np.random.default_rng([seed, *design[:3]]), []
    while len(covered) < intervals:
        truth, *games = simulate(design, random)
        ratings = rate(*games, design.entrants, seed=len(covered))
        inside = (ratings.low <= truth) & (truth <= ratings.high)
        covered += inside[: 1 if design.entrants == 2 else None].tolist()  # two are mirror images
    return float(np.mean(covered[:intervals]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--intervals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments, missed = parser.parse_args(), False
    print("| entrants | seats | `--games` | maps | intervals that cover |\n|---|---|---|---|---|")
    for design in JUDGED + SMALL:
        share = coverage(design, arguments.intervals, arguments.seed)
        missed |= design in JUDGED and not 0.93 <= share <= 0.97
        cells = *design[:3], f"{line_ups(design)[1].max() + 1:,}", f"{share:.1%}"
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
