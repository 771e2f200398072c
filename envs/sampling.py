"""Drawing legal actions quickly."""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.chance import NOISE_RANGE, noise
from fiefdom.engine.kernels import entry, unchecked, vectorised
from fiefdom.engine.records import Array


@entry
def sample_legal(
    masks: NDArray[np.int8],
    keys: NDArray[np.int64],
    ages: NDArray[np.int64],
    out: NDArray[np.int64],
) -> None:
    """For each world and seat, one unmasked action. The world's key and age fix the draw."""
    for world in range(len(masks)):
        key = noise(keys[world], ages[world])
        for seat in range(masks.shape[1]):
            out[world, seat] = _pick(masks[world, seat], noise(key, seat) / NOISE_RANGE)


@vectorised
def _count(mask: Array[int]) -> int:
    legal = 0
    for action in range(len(mask)):
        legal += mask[action]
    return legal


@unchecked
def _pick(mask: Array[int], fraction: float) -> int:
    left, action = int(fraction * _count(mask)), -1
    while left >= 0:
        action += 1
        left -= mask[action]
    return action
