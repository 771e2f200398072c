"""Sets of units, buildings or slots as the bits of a number, and finding them in a record's array.

Items past a game's count of units or resources are zero, so it is quicker to include them.
"""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import OpaqueModel
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, register_model

from .compiler import compiled_as
from .kernels import inlined
from .records import Array
from .vectors import LINE, WORD, bits, flags, store, vector

_OF_WORD = types.int64(types.int64)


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
    for bit in each_bit(word):
        array[at + bit] = 1


@inlined
def nth_bit(word: int, skipped: int) -> int:
    """The place of the set bit that has `skipped` others below it. It has no branch to miss."""
    place, half = 0, LINE // 2
    while half:
        below = count_bits(word >> place & first_bits(half))
        beyond = int(skipped >= below)
        place, skipped, half = place + beyond * half, skipped - beyond * below, half >> 1
    return place


@compiled_as(lambda _: _OF_WORD, lambda _, builder, __, args: builder.cttz(*args, cgutils.true_bit))
def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return next(each_bit(word))


@compiled_as(lambda _: _OF_WORD, lambda _, builder, __, args: builder.ctpop(*args))
def count_bits(word: int) -> int:
    return int(word).bit_count()


class _BitIterator(types.SimpleIteratorType):  # type: ignore[misc]
    """It points to the bits that are left."""


register_model(_BitIterator)(OpaqueModel)


def _begin(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, args[0]), cgutils.voidptr_t)


@lower_builtin("iternext", _BitIterator)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    left = builder.bitcast(args[0], cgutils.intp_t.as_pointer())
    word = builder.load(left)
    result.set_valid(cgutils.is_not_null(builder, word))
    result.yield_(builder.cttz(word, cgutils.true_bit))
    builder.store(builder.and_(word, builder.sub(word, word.type(1))), left)


@compiled_as(lambda _: _BitIterator("bits", types.int64)(types.int64), _begin)
def each_bit(word: int) -> Iterator[int]:
    """The places of the bits that are set, lowest first. Only a `for` may take them."""
    return (place for place in range(int(word).bit_length()) if word >> place & 1)
