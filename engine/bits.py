"""A run of a mask's bytes as the bits of one integer, which is quick to count and to search."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from fiefdom.engine.kernels import inlined
from fiefdom.engine.records import compiled_as

RUN = 32


def _gather(_: Any, flags: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        first = builder.gep(context.make_array(flags)(context, builder, args[0]).data, [args[1]])
        run = ir.VectorType(ir.IntType(8), RUN)
        loaded = builder.load(builder.bitcast(first, run.as_pointer()), align=1)
        bits = builder.bitcast(builder.icmp_signed("!=", loaded, run(None)), ir.IntType(RUN))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(flags, types.int64), emit


@compiled_as(_gather)
def _whole_run(flags: NDArray[np.int8], start: int) -> int:
    """A bit for each of the `RUN` flags from `start` on, which must all be in the array."""
    return sum(1 << int(at) for at in np.flatnonzero(flags[start : start + RUN]))


@inlined
def bits_at(flags: NDArray[np.int8], start: int) -> int:
    """A bit for each flag from `start` on, up to `RUN` of them."""
    if len(flags) >= RUN:
        earlier = min(start, len(flags) - RUN)
        return _whole_run(flags, earlier) >> start - earlier
    bits = 0
    for at in range(start, len(flags)):
        bits |= int(flags[at] != 0) << at - start
    return bits


def _count(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@compiled_as(_count)
def count_bits(bits: int) -> int:
    return int(bits).bit_count()


@inlined
def nth_bit(bits: int, skipped: int) -> int:
    """The place of the set bit that has `skipped` others below it. It has no branch to miss."""
    place, half = 0, RUN // 2
    while half:
        below = count_bits(bits >> place & (1 << half) - 1)
        beyond = int(skipped >= below)
        place, skipped, half = place + beyond * half, skipped - beyond * below, half >> 1
    return place
