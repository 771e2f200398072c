"""`derive_seed` and `seat_streams` for compiled code, since NumPy takes 15 µs over each.

Both rest on NumPy's `SeedSequence`, which is O'Neill's `seed_seq_fe` (2015): a seed and a key are
hashed into a pool of four 32-bit words, and numbers are hashed out of that.
"""

from typing import Annotated

import numpy as np

from ..jit.kernels import kernel
from ..jit.records import Array, Record, scratch
from .seeds import PURPOSE_RANGE, SEED_RANGE

WORDS, WORD = 4, 2**32 - 1
# Each hash has a factor that begins at the first number and grows by the second at each use.
IN_FIRST, IN_GROWTH = 0x43B0D7E5, 0x931E8875
OUT_FIRST, OUT_GROWTH = 0x8B51F9DD, 0x58F38DED
KEPT, ADDED = 0xCA01F9DD, 0x4973F715  # the weights in mixing a word into the pool


class EntropyPool(Record):
    words: Annotated[Array[int], np.int64, WORDS]
    factor: int
    drawn: int  # how many words have been hashed out


new_pool = scratch(EntropyPool)


@kernel
def fill(pool: EntropyPool, seed: int) -> None:
    """Make `pool` that of `SeedSequence(seed)`."""
    pool.factor, pool.drawn, rest = IN_FIRST, 0, int(seed)
    for at in range(WORDS):
        pool.words[at] = _hash(pool, rest & WORD, IN_GROWTH)
        rest >>= 32
    for source in range(WORDS):
        for at in range(WORDS):
            if at != source:
                _mix(pool, at, pool.words[source])


@kernel
def spawn(pool: EntropyPool, count: int) -> None:
    """Add a number below 2**32 to the pool's key."""
    for at in range(WORDS):
        _mix(pool, at, count)


@kernel
def next_stream(pool: EntropyPool) -> int:
    """The pool's next number: with no key, the next of `seat_streams`."""
    if pool.drawn == 0:
        pool.factor = OUT_FIRST
    low = _hash(pool, pool.words[pool.drawn % WORDS], OUT_GROWTH)
    high = _hash(pool, pool.words[(pool.drawn + 1) % WORDS], OUT_GROWTH)
    pool.drawn += 2
    return (high << 32 | low) & SEED_RANGE - 1


@kernel
def derived_seed(purpose: int, seed: int, first: int, second: int) -> int:
    """`derive_seed` with two counts, each below 2**32."""
    pool = new_pool()
    fill(pool, seed)
    spawn(pool, purpose)
    spawn(pool, first)
    spawn(pool, second)
    return purpose * PURPOSE_RANGE + next_stream(pool) % PURPOSE_RANGE


@kernel
def _hash(pool: EntropyPool, word: int, growth: int) -> int:
    masked = int(word ^ pool.factor)
    pool.factor = int(pool.factor) * growth & WORD
    hashed = masked * int(pool.factor) & WORD
    return hashed ^ hashed >> 16


@kernel
def _mix(pool: EntropyPool, at: int, word: int) -> None:
    kept, added = KEPT * int(pool.words[at]) & WORD, ADDED * _hash(pool, word, IN_GROWTH) & WORD
    mixed = kept - added & WORD
    pool.words[at] = mixed ^ mixed >> 16
