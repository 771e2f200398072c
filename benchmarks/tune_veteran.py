"""Search for a veteran's parameters by the cross-entropy method, starting from `veteran-v1`'s.

python benchmarks/tune_veteran.py [GENERATIONS]

A candidate's score is a weighted sum over `MATCHES` of its mean outcome, and of its share of the
points, which still tells candidates apart where they all lose.
"""

import sys

import numpy as np
from ladder import play
from numpy.typing import NDArray
from scripts import PACIFIST

import fiefdom
from fiefdom.agents.bots.veteran.settings import VeteranV1Parameters

CANDIDATES, KEPT = 32, 7
SPREAD = 0.25  # of the logarithms, at first
POINTS_WEIGHT = 0.5
DEFAULTS = dict(VeteranV1Parameters())
CHAMPION = fiefdom.make_agent("champion-v0")
MATCHES = (  # the scenario, the other seats, the games and the weight
    ("duel", [CHAMPION], 16, 0.6),
    ("duel", ["veteran-v0"], 24, 1),
    ("duel", ["npc"], 8, 0.3),
    ("duel-v1", ["veteran-v0"], 24, 1),
    ("duel-v1", ["planner"], 12, 0.4),
    ("duel-v1", ["npc"], 12, 0.4),
    ("duel", ["rusher"], 8, 0.4),
    ("duel", [PACIFIST], 4, 0.3),
    ("skirmish", ["veteran-v0"] * 7, 4, 0.2),
)


def spec_of(logarithms: NDArray[np.float64]) -> str:
    values = (
        f"{float(f'{value:.3g}'):.6f}".rstrip("0").rstrip(".") for value in np.exp(logarithms)
    )
    return "veteran-v1:" + ",".join(map("=".join, zip(DEFAULTS, values, strict=True)))


def score_of(spec: str, seed: int) -> float:
    score = 0.0
    for scenario, others, games, weight in MATCHES:
        players = play(scenario, [spec, *others], games, seed).players
        share = players["points"][:, 0] / (players["points"].sum(axis=1) + 1)
        score += weight * (players["outcome"][:, 0] + 2 * POINTS_WEIGHT * share).mean()
    return score


def main(generations: int) -> None:
    random = np.random.default_rng(0)
    centre, spread = np.log(list(DEFAULTS.values())), np.full(len(DEFAULTS), SPREAD)
    for generation in range(generations):
        drawn = centre + spread * random.normal(size=(CANDIDATES, len(centre)))
        scores = np.array([score_of(spec_of(one), 1000 * generation) for one in drawn])
        kept = drawn[np.argsort(-scores)[:KEPT]]
        spread = 0.8 * spread + 0.2 * np.sqrt(((kept - centre) ** 2).mean(axis=0))
        centre = kept.mean(axis=0)
        print(f"{scores.mean():+.2f} {spec_of(centre)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 12)
