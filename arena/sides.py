"""Results and rotations by side. A side is a team or, without teams, one seat."""

import math
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

MOST_TURNS = 8  # games on one map: with more, a run would meet too few maps to say much
_GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


def winners(ranks: ArrayLike, teams: Sequence[int] | None) -> NDArray[np.bool_]:
    """Whether each seat's side is alone in first place. The last axis of `ranks` is the seat."""
    first = np.asarray(ranks) == 1
    sizes = np.repeat(teams, teams) if teams else 1
    return np.asarray(first & (first.sum(axis=-1, keepdims=True) == sizes))


def turns_a_map(places: int) -> int:
    """A map is played from each of a few places, and from one of many."""
    return places if places <= MOST_TURNS else 1


def rotation(places: Sequence[int]) -> list[int]:
    """The order in which to visit seats. Any run of it is spread evenly over a long table.

    Seats in a row are alike where players join late, so a short run in order would be no fair
    sample. Strides of the golden section leave the most even gaps.
    """
    length = len(places)
    if length <= MOST_TURNS:
        return list(places)
    strides = count(round(length * _GOLDEN_SECTION))
    stride = next(one for one in strides if math.gcd(one, length) == 1)
    return [places[turn * stride % length] for turn in range(length)]
