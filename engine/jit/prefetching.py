"""Asking the processor to start loading what will soon be used. It changes nothing but speed."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .compiler import compiled_as
from .records import CACHE_LINE, Array, Record, data_of


def _fetch_line(builder: Any, start: Any, offset: Any) -> None:
    hints = [cgutils.int32_t(hint) for hint in (0, 2, 1)]  # to read, into L2, as data
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(hint.type for hint in hints)])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.gep(builder.bitcast(start, cgutils.voidptr_t), [offset])
    builder.call(function, [address, *hints])


def prefetcher(first: str = "", last: str = "") -> Callable[[Record], None]:
    """A function that fetches a record, or its fields from `first` to the start of `last`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = signature.args[0]
        start, end = (
            kind.offset(first) if first else 0,
            kind.offset(last) if last else kind.size - 1,
        )
        for offset in (*range(start, end, CACHE_LINE), end):
            _fetch_line(builder, args[0], cgutils.intp_t(offset))

    @compiled_as(types.none, emit)
    def prefetch(record: Record) -> None:
        pass

    return prefetch


prefetch = prefetcher()


def _fetch_items(context: Any, builder: Any, signature: Any, args: Any) -> None:
    item = context.get_abi_sizeof(context.get_data_type(signature.args[0].dtype))
    start, size = (
        data_of(context, builder, signature, args),
        builder.mul(args[1], args[1].type(item)),
    )
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(CACHE_LINE)) as (offset, _):
        _fetch_line(builder, start, offset)


@compiled_as(lambda array, _: types.none(array, types.int64), _fetch_items)
def prefetch_first(array: Array[Any], count: int) -> None:
    """The first `count` items."""
