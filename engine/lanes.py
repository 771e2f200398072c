"""Arithmetic on every item of a record's array at once, in the processor's vector registers.

Items past a game's count of units or resources are zero, so it is quicker to include them.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from fiefdom.engine.records import Array, compiled_as


def _address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    vector = ir.VectorType(context.get_data_type(kind.dtype), kind.shape[0])
    start = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(start, vector.as_pointer())


def _load(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return builder.load(_address(context, builder, kind, array), align=1)


def _times(builder: Any, vector: Any, factor: Any) -> Any:
    kind = vector.type
    first = builder.insert_element(kind(None), builder.trunc(factor, kind.element), factor.type(0))
    everywhere = ir.VectorType(cgutils.int32_t, kind.count)(None)
    return builder.mul(vector, builder.shuffle_vector(first, first, everywhere))


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


def _add(_: Any, total: Any, part: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        added = _times(builder, _load(context, builder, part, args[1]), args[2])
        result = builder.add(_load(context, builder, total, args[0]), added)
        builder.store(result, _address(context, builder, total, args[0]), align=1)
        return context.get_dummy_value()

    return (types.none(total, part, types.int64), emit) if total == part else None


@compiled_as(_add)
def add_troops(total: Array[int], part: Array[int], factor: int) -> None:
    """Add `factor` times `part` to `total`."""
    np.asarray(total)[:] += factor * np.asarray(part)


def _short(_: Any, items: Any, needs: Any, factor: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        needed = _times(builder, _load(context, builder, needs, args[1]), args[2])
        have = _load(context, builder, items, args[0])
        return _as_bits(builder, builder.icmp_signed("<", have, needed))

    return (types.int64(items, needs, types.int64), emit) if items == needs else None


@compiled_as(_short)
def short_of(items: Array[int], needs: Array[int], factor: int) -> int:
    """A bit for each item that is less than `factor` times its need."""
    return sum(1 << int(at) for at in np.flatnonzero(items < factor * np.asarray(needs)))


def _present(_: Any, items: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = _load(context, builder, items, args[0])
        return _as_bits(builder, builder.icmp_signed("!=", vector, vector.type(None)))

    return types.int64(items), emit


@compiled_as(_present)
def present_in(items: Array[int]) -> int:
    """A bit for each item that is not zero."""
    return sum(1 << int(at) for at in np.flatnonzero(np.asarray(items)))


def _take(_: Any, bits: Any) -> Any:
    pair = types.UniTuple(types.int64, 2)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        rest = builder.and_(args[0], builder.sub(args[0], args[0].type(1)))
        return context.make_tuple(builder, pair, [builder.cttz(args[0], cgutils.true_bit), rest])

    return pair(types.int64), emit


@compiled_as(_take)
def take_bit(bits: int) -> tuple[int, int]:
    """The place of the lowest bit that is set, and the bits without it."""
    return (int(bits) & -int(bits)).bit_length() - 1, bits & bits - 1
