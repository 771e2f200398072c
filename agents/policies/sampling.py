"""Drawing actions from a network's logits, with random numbers that belong to one seat each."""

import math

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.worlds import Pairs
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import Array
from fiefdom.engine.state.chance import NOISE_RANGE, noise

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Streams:
    """A stream of fractions for each seat of some worlds."""

    def __init__(self, worlds: int, seats: int) -> None:
        self._keys, self._counts = np.zeros((2, worlds, seats), np.int64)

    def start(self, pairs: Pairs, keys: Integers) -> None:
        self._keys[pairs], self._counts[pairs] = keys, 0

    def next(self, pairs: Pairs) -> Floats:
        fractions = np.empty(len(pairs[0]))
        _write_fractions(self._keys[pairs], self._counts[pairs], fractions)
        self._counts[pairs] += 1
        return fractions


def draw_actions(
    logits: Floats, masks: NDArray[np.int8], draws: Floats
) -> tuple[Integers, Floats, Floats]:
    """By row: the action that the draw picks, its chance, and how near it came to picking another.

    The unmasked actions share the fractions from 0 to 1, in order. `logits` is used up.
    """
    actions, chances, margins = np.empty(len(draws), np.int64), *np.empty((2, len(draws)))
    _draw(logits, masks, draws, np.empty(masks.shape[1], np.int64), actions, chances, margins)
    return actions, chances, margins


@entry
def _write_fractions(keys: Integers, counts: Integers, fractions: Floats) -> None:
    for row in range(len(keys)):
        fractions[row] = noise(keys[row], counts[row]) / NOISE_RANGE


@entry
def _draw(
    logits: Floats,
    masks: NDArray[np.int8],
    draws: Floats,
    legal: Integers,
    actions: Integers,
    chances: Floats,
    margins: Floats,
) -> None:
    for row in range(len(draws)):
        odds, count = logits[row], _list_legal(masks[row], legal)
        total = _to_odds(odds, legal, count)
        rest, chosen, past = draws[row] * total, 0, 0.0
        for place in range(count):
            if odds[legal[place]] > 0 and rest >= 0:
                chosen, past = legal[place], rest
                rest -= odds[chosen]
        actions[row], chances[row] = chosen, odds[chosen] / total if count else 0.0
        margins[row] = min(past, abs(rest)) / total


@kernel
def _list_legal(mask: Array[int], legal: Array[int]) -> int:
    """Return how many there are. It has no branch to miss."""
    count = 0
    for action in range(len(mask)):
        legal[count] = action
        count += int(mask[action] != 0)
    return count


@kernel
def _to_odds(logits: Array[float], legal: Array[int], count: int) -> float:
    """Turn the legal actions' logits into odds where they lie, and return their sum."""
    top, total = -math.inf, 0.0
    for place in range(count):
        top = max(top, logits[legal[place]])
    for place in range(count):
        logits[legal[place]] = math.exp(logits[legal[place]] - top)
        total += logits[legal[place]]
    return total if total else 1.0
