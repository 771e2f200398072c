"""A batch's last masks, and drawing legal actions from them quickly.

They are kept apart from those that the caller was given, who may write to theirs.
"""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.jit.bitsets import count_bits, nth_bit, read_bits
from fiefdom.engine.jit.kernels import entry, inlined
from fiefdom.engine.jit.vectors import WORD
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.rules import NEVER

from ..rewards import Integers

Masks = NDArray[np.int8]
Packed = NDArray[np.uint32]  # by row and word, with a bit for each action


def blank_masks(rows: int, actions: int) -> Packed:
    return np.zeros((rows, -(-actions // WORD)), np.uint32)


@inlined
def pack(mask: Masks, packed: Packed, row: int) -> None:
    for word in range(packed.shape[1]):
        packed[row, word] = read_bits(mask, word * WORD)


@entry
def pack_all(masks: Masks, packed: Packed) -> None:
    for row in range(len(packed)):
        pack(masks[row], packed, row)


def unpack(packed: Packed, actions: int) -> Masks:
    return np.unpackbits(packed.view(np.uint8), 1, actions, "little").view(np.int8)


@entry
def sample_legal(packed: Packed, seeds: Integers, ages: Integers, actions: Integers) -> None:
    """For each world and column, one unmasked action. The game's seed and age fix the draw."""
    columns = actions.shape[1]
    for world in range(len(actions)):
        key = noise(seeds[world] ^ NEVER, ages[world])  # apart from the game's own draws
        for column in range(columns):
            fraction = noise(key, column) / NOISE_RANGE
            actions[world, column] = _pick(packed, world * columns + column, fraction)


@inlined
def _pick(packed: Packed, row: int, fraction: float) -> int:
    """The legal action that is `fraction` of the way through those of a row."""
    legal = 0
    for word in range(packed.shape[1]):
        legal += count_bits(packed[row, word])
    wanted, passed, found, skipped = int(fraction * legal), 0, 0, 0
    for word in range(packed.shape[1]):
        count = count_bits(packed[row, word])
        passed += count
        beyond = int(passed <= wanted)
        found, skipped = found + beyond, skipped + beyond * count
    return found * WORD + nth_bit(int(packed[row, found]), wanted - skipped)
