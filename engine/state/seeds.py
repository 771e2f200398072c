"""Seeds for games and for the agents in them.

A game's seed is a number below 2**53, so that JSON keeps it exactly. Those derived for different
purposes come from ranges that do not overlap: no evaluation game has a seed that was trained on.
"""

import operator
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError

SEED_RANGE = 2**53
PURPOSE_RANGE = 2**50


class Purpose(IntEnum):
    """What a derived seed is for. Range 0 is left to the seeds that people type."""

    PLAY = 1  # environments, and so training
    EVALUATION = 2
    TOURNAMENT = 3
    BENCHMARK = 4
    EXPERIMENT = 5
    VALIDATION = 6  # the held-out games by which a run chooses its policy


def check_seed(seed: Any) -> int:
    try:
        if not isinstance(seed, bool) and 0 <= operator.index(seed) < SEED_RANGE:
            return operator.index(seed)
    except TypeError:
        pass
    raise InputError(f"a seed is a whole number from 0 to 2**53 - 1, not {seed!r:.60}")


def fresh_seed() -> int:
    """A seed from the operating system."""
    return int(np.random.default_rng().integers(PURPOSE_RANGE))


def derive_seed(purpose: Purpose, seed: int, *counts: int) -> int:
    """The seed of the game that `counts` picks out, among those of one run."""
    sequence = np.random.SeedSequence(check_seed(seed), spawn_key=(purpose, *counts))
    return purpose * PURPOSE_RANGE + int(sequence.generate_state(1, np.uint64)[0]) % PURPOSE_RANGE


def seat_streams(seed: int, seats: int) -> NDArray[np.int64]:
    """A seed for the agent in each seat of a game. It says nothing of the game's own draws."""
    words = np.random.SeedSequence(seed).generate_state(seats, np.uint64)
    return (words % np.uint64(SEED_RANGE)).astype(np.int64)
