"""Sets of units, buildings or slots as the bits of a number, and finding them in a record's array.

Items past a game's count of units or resources are zero, so it is quicker to include them.
"""

from typing import Any

from numba import types
from numba.core import cgutils

from .kernels import inlined
from .records import Array, compiled_as
from .vectors import WORD, bits, flags, load_word, store, vector


@inlined
def short_of(items: Array[int], needs: Array[int], factor: int) -> int:
    """A bit for each item that is less than `factor` times its need."""
    return bits(vector(items) < vector(needs) * factor)


@inlined
def present_in(counts: Array[int]) -> int:
    """A bit for each count that is not zero."""
    return bits(vector(counts) != 0)


@inlined
def first_bits(count: int) -> int:
    return (1 << count) - 1


@inlined
def write_bits(array: Array[int], at: int, word: int) -> None:
    """Write a set as ones and zeros into an array that is zero from `at` on."""
    if at + WORD <= len(array):
        store(array, at, flags(word))
        return
    while word:
        bit, word = take_bit(word)
        array[at + bit] = 1


@inlined
def read_bits(array: Array[int], at: int) -> int:
    """The reverse of `write_bits`, for up to `WORD` items."""
    if len(array) >= WORD:
        earlier = min(at, len(array) - WORD)
        return bits(load_word(array, earlier) != 0) >> at - earlier
    word = 0
    for index in range(at, len(array)):
        word |= int(array[index] != 0) << index - at
    return word


@inlined
def nth_bit(word: int, skipped: int) -> int:
    """The place of the set bit that has `skipped` others below it. It has no branch to miss."""
    place, half = 0, WORD // 2
    while half:
        below = count_bits(word >> place & first_bits(half))
        beyond = int(skipped >= below)
        place, skipped, half = place + beyond * half, skipped - beyond * below, half >> 1
    return place


def _take(_: Any, word: Any) -> Any:
    pair = types.UniTuple(types.int64, 2)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        rest = builder.and_(args[0], builder.sub(args[0], args[0].type(1)))
        return context.make_tuple(builder, pair, [builder.cttz(args[0], cgutils.true_bit), rest])

    return pair(types.int64), emit


@compiled_as(_take)
def take_bit(word: int) -> tuple[int, int]:
    """The place of the lowest bit that is set, and the bits without it."""
    return (int(word) & -int(word)).bit_length() - 1, word & word - 1


def _count(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


@compiled_as(_count)
def count_bits(word: int) -> int:
    return int(word).bit_count()
