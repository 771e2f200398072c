"""The 107 players: 106 parameter sets of `rule`, and `random`.

Fibich's restrictions (4.2.1) allow 8,250 sets, and he does not list the 106 that he kept. So these
are a reconstruction: his starting set, his three winners, and then, one at a time, the allowed set
that has least in common with those before it, by the J2 criterion for nearly orthogonal arrays
(Xu, Technometrics 44, 2002). That is whole-number arithmetic, so the list is the same everywhere.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

SETS = 106
RANDOM, PLAYERS = SETS, SETS + 1  # the random player comes last
QUARTERS = (0, 25, 50, 75, 100)


class Parameters(NamedTuple):
    """Those of `rule`. The defaults stand in for what Fibich does not say of his winners."""

    military: int
    offensive: int = 50
    aggressiveness: int = 35
    urge: int = 50
    production: int = 50
    walls: int = 0
    construction: int = 25
    recruitment: int = 25

    @property
    def spec(self) -> str:
        return "rule-v0:" + ",".join(f"{name}={value}" for name, value in self._asdict().items())


STARTING_SET = Parameters(0, 100, 0, 0, 0, 0, 0, 100)
WINNERS = (Parameters(50), Parameters(75, aggressiveness=70), Parameters(75, offensive=25))


def allowed_sets() -> list[Parameters]:
    """All that meet the restrictions of 4.2.1."""
    shares = product(QUARTERS, (0, 50, 100), QUARTERS, QUARTERS)
    splits = [split for split in shares if sum(split) == 100]
    return [
        Parameters(*first, *split)
        for first in product(QUARTERS, QUARTERS, (0, 35, 70), QUARTERS)
        for split in splits
    ]


@cache
def parameter_sets() -> tuple[Parameters, ...]:
    """The 106, by player number."""
    allowed, chosen = allowed_sets(), [STARTING_SET, *WINNERS]
    values = np.array(allowed)
    # The shares of the buildings count as one factor. A factor weighs as much as it has levels.
    factors = np.column_stack([values[:, :4], values[:, 4:] @ 101 ** np.arange(4)])
    weights = np.array([len(set(column)) for column in factors.T.tolist()])
    likeness = np.zeros(len(allowed), np.int64)
    for number in range(SETS - 1):
        likeness += ((factors == factors[allowed.index(chosen[number])]) @ weights) ** 2
        if number + 1 == len(chosen):
            chosen.append(allowed[likeness.argmin()])
    return tuple(chosen)


def specs() -> list[str]:
    """An agent spec for each player number."""
    return [*(parameters.spec for parameters in parameter_sets()), "random-v0"]
