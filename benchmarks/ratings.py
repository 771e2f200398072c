"""How often the ratings' 95% intervals cover the truth, and how long a rating takes.

    python benchmarks/ratings.py

Games are simulated from known strengths, drawn afresh for each tournament. It exits with 1 unless
93 to 97% of each design's intervals cover the truth. The small designs are only reported.
"""

import argparse
import math
import sys
import time
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from fiefdom.arena.ratings import ANCHOR, ELO_PER_LOG_ODDS, rate

SPREAD_ELO = 150  # the standard deviation of the true ratings


class Design(NamedTuple):
    entrants: int
    seats: int
    maps: int  # each has one line-up, which plays it once in each rotation
    shared_luck: float = 0.5  # the correlation of an entrant's luck between games on one map


JUDGED = [Design(2, 2, 100), Design(5, 2, 400), Design(30, 2, 1500), Design(8, 4, 150)]
SMALL = [Design(5, 2, 30), Design(8, 4, 15)]
TIMED = [Design(2, 2, 50_000), Design(30, 2, 50_000), Design(30, 8, 12_500)]


def simulate(design: Design, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """True ratings, then players, ranks and groups. Gumbel luck makes the ranks Plackett-Luce."""
    entrants, seats, maps, shared = design
    truth = random.normal(0, SPREAD_ELO, entrants)
    truth += ANCHOR - truth.mean()
    line_ups = random.random((maps, entrants)).argsort(axis=1)[:, :seats]
    groups = np.repeat(np.arange(maps), seats)
    players = line_ups[groups]
    luck = math.sqrt(shared) * random.normal(size=line_ups.shape)[groups]
    luck += math.sqrt(1 - shared) * random.normal(size=players.shape)
    form = truth[players] / ELO_PER_LOG_ODDS - np.log(-norm.logcdf(luck))
    return truth, players, (-form).argsort(axis=1).argsort(axis=1) + 1, groups


def coverage(design: Design, intervals: int, seed: int) -> float:
    random, covered = np.random.default_rng([seed, *design[:3]]), []
    while len(covered) < intervals:
        truth, *games = simulate(design, random)
        ratings = rate(*games, design.entrants, seed=len(covered))
        inside = (ratings.low <= truth) & (truth <= ratings.high)
        covered += inside[: 1 if design.entrants == 2 else None].tolist()  # two are mirror images
    return float(np.mean(covered[:intervals]))


def seconds_to_rate(design: Design) -> float:
    _, *games = simulate(design, np.random.default_rng(0))
    start = time.perf_counter()
    rate(*games, design.entrants)
    return time.perf_counter() - start


def describe(design: Design) -> str:
    entrants, seats, maps, _ = design
    return f"{entrants:>2} entrants, {seats} seats, {maps:>6,} maps, {maps * seats:>7,} games"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--intervals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments, missed = parser.parse_args(), False
    for design in TIMED:
        print(f"{describe(design)}: rated in {seconds_to_rate(design):.2f} s", flush=True)
    for design in JUDGED + SMALL:
        share = coverage(design, arguments.intervals, arguments.seed)
        missed |= design in JUDGED and not 0.93 <= share <= 0.97
        print(f"{describe(design)}: {share:.1%} of {arguments.intervals:,} cover", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
