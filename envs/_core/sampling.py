"""Drawing legal actions quickly from a batch's last masks.

Those are kept apart from the masks that the caller was given, who may write to theirs.
"""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.jit.bitsets import count_bits, first_bits, nth_bit
from fiefdom.engine.jit.kernels import entry, inlined
from fiefdom.engine.jit.vectors import LINE, bits, load_line
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.rules import NEVER

from ..rewards import Integers

Masks = NDArray[np.int8]
RUN = LINE - 2  # of actions that are read at once, so that their bits make a positive number


def blank_masks(rows: int, actions: int) -> Masks:
    """A row for each seat, and then spare ones, since a run may be read past the end of its row."""
    return np.zeros((rows + 1 + LINE // actions, actions), np.int8)


@entry
def sample_legal(masks: Masks, seeds: Integers, ages: Integers, actions: Integers) -> None:
    """For each world and column, one unmasked action. The game's seed and age fix the draw."""
    columns = actions.shape[1]
    for world in range(len(actions)):
        key = noise(seeds[world] ^ NEVER, ages[world])  # apart from the game's own draws
        for column in range(columns):
            fraction = noise(key, column) / NOISE_RANGE
            actions[world, column] = _pick(masks[world * columns + column], fraction)


@inlined
def _pick(mask: Masks, fraction: float) -> int:
    """The legal action that is `fraction` of the way through those of a mask."""
    legal = first = 0
    while first < len(mask):
        legal, first = legal + count_bits(_run(mask, first)), first + RUN
    wanted, passed, found, skipped, first = int(fraction * legal), 0, 0, 0, 0
    while first + RUN < len(mask):
        count = count_bits(_run(mask, first))
        passed, first = passed + count, first + RUN
        beyond = int(passed <= wanted)
        found, skipped = found + beyond * RUN, skipped + beyond * count
    return found + nth_bit(_run(mask, found), wanted - skipped)


@inlined
def _run(mask: Masks, first: int) -> int:
    return bits(load_line(mask, first) != 0) & first_bits(min(RUN, len(mask) - first))
