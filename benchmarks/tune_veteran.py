"""Search for `veteran`'s parameters by the cross-entropy method, starting from its defaults.

python benchmarks/tune_veteran.py [GENERATIONS]

A candidate's score is its mean outcome in duels against the other shipped bots, a pacifist and
the centre of the search, and in skirmishes among its fellow candidates and `rule`.
"""

import sys

import numpy as np
from ladder import STYLES, play
from numpy.typing import NDArray
from scripts import PACIFIST

from fiefdom.agents.bots.veteran.settings import VeteranParameters

CANDIDATES, KEPT = 30, 8
SPREAD = 0.45  # of the logarithms, at first
DUELS, SKIRMISHES = 8, 24  # for each candidate and opponent; for each table of candidates
TABLE = 6  # candidates in a skirmish, beside two of `rule`
SKIRMISH_WEIGHT = 0.5
DEFAULTS = dict(VeteranParameters.model_validate({}))


def spec_of(logarithms: NDArray[np.float64]) -> str:
    values = (
        f"{float(f'{value:.3g}'):.6f}".rstrip("0").rstrip(".") for value in np.exp(logarithms)
    )
    return "veteran:" + ",".join(map("=".join, zip(DEFAULTS, values, strict=True)))


def scores_of(specs: list[str], centre: str, seed: int) -> NDArray[np.float64]:
    opponents = ["rule", *STYLES, PACIFIST, PACIFIST, centre, centre]
    duels = [
        [
            play("duel", [spec, other], DUELS, seed + turn * DUELS).players["outcome"][:, 0].mean()
            for turn, other in enumerate(opponents)
        ]
        for spec in specs
    ]
    skirmishes = [
        play("skirmish", [*specs[first : first + TABLE], "rule", "rule"], SKIRMISHES, seed)
        .players["outcome"][:, :TABLE]
        .mean(axis=0)
        for first in range(0, len(specs), TABLE)
    ]
    return np.asarray(np.mean(duels, axis=1) + SKIRMISH_WEIGHT * np.concatenate(skirmishes))


def main(generations: int) -> None:
    random = np.random.default_rng(0)
    centre, spread = np.log(list(DEFAULTS.values())), np.full(len(DEFAULTS), SPREAD)
    for generation in range(generations):
        drawn = centre + spread * random.normal(size=(CANDIDATES, len(centre)))
        scores = scores_of([spec_of(one) for one in drawn], spec_of(centre), 1000 * generation)
        kept = drawn[np.argsort(-scores)[:KEPT]]
        spread = 0.8 * spread + 0.2 * np.sqrt(((kept - centre) ** 2).mean(axis=0))
        centre = kept.mean(axis=0)
        print(f"{scores.mean():+.2f} {spec_of(centre)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 12)
