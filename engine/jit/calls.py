"""Calling an entry through its address, where to call it by name would compile it into the caller.

So a bot, or an optional part of the engine, is compiled once and only for those who use it. Python
leaves the address in a record, and a kernel passes it to `call_at`. An address does not outlast its
process, and nothing checks that a call's arguments have the types that it was compiled for.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any, cast

import numpy as np
from numba import typeof, types
from numba.core import cgutils

from .buffers import numba_type
from .compiler import Function, compiled_as, widen
from .formats import Sizes, format_of, numba_record, sizes_of
from .kernels import COMPILED
from .records import Record, Row, Table

_interpreted: dict[int, Any] = {}  # what the addresses stand for when nothing is compiled


def direct(entry: Function, *examples: Any) -> Function:
    """`entry`, without Numba's search for its types, which adds a fifth to one world's step."""
    if not COMPILED:
        return entry
    return cast(Function, cast(Any, entry).compile(tuple(map(typeof, examples))))


@cache
def address_of(entry: Any, sizes: Sizes, *kinds: Any) -> int:
    """Compile `entry` for these `kinds` (see `numba_type`), or else for its annotations."""
    if not COMPILED:
        return python_address(entry)
    kinds = kinds or tuple(one.annotation for one in signature(entry).parameters.values())
    returns = types.none if signature(entry).return_annotation is None else types.int64
    compiled = entry.get_compile_result(returns(*(numba_type(kind, sizes) for kind in kinds)))
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def python_address(entry: Any) -> int:
    """One for `call_at` in a kernel that runs as Python. Compiled code must never be given it."""
    _interpreted[id(entry)] = getattr(entry, "py_func", entry)
    return id(entry)


def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    convention, kinds = context.call_conv, tuple(signature.args[1])
    kind = convention.get_function_type(types.int64, kinds).as_pointer()
    function, values = builder.inttoptr(args[0], kind), cgutils.unpack_tuple(builder, args[1])
    status, result = convention.call_function(builder, function, types.int64, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@compiled_as(lambda _, kinds: types.int64(types.int64, types.Tuple([*map(widen, kinds)])), _call)
def call_at(address: int, arguments: tuple[Any, ...]) -> int:
    """Call an entry from compiled code, and pass on any error that it raises. None comes as 0."""
    return int(_interpreted[address](*arguments) or 0)


def _as_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.inttoptr(args[-1], context.get_value_type(signature.return_type))


def pointer(record: type[Row]) -> Callable[[Record, int], Row]:
    """A function that gives the `record` at an address, with the sizes of another record.

    Someone must keep it alive.
    """

    def typing(like: Any, _: Any) -> Any:
        return numba_record(format_of(record, sizes_of(like)))(like, types.int64)

    @compiled_as(typing, _as_pointer)
    def record_at(like: Record, address: int) -> Row:
        dtype = format_of(record, sizes_of(like))
        memory = (ctypes.c_char * dtype.itemsize).from_address(int(address))
        return cast(Row, np.frombuffer(memoryview(memory), dtype)[0])

    return record_at


def row_address(rows: Table) -> int:
    """The address of the first of `rows`, for `opaque_row`. Someone must keep them alive."""
    if not COMPILED:
        _interpreted[rows.ctypes.data] = rows[0]
    return rows.ctypes.data


@compiled_as(lambda _: types.voidptr(types.int64), _as_pointer)
def opaque_row(address: int) -> Any:
    """A record that can only be handed through `call_at`, to an entry that knows its type."""
    return _interpreted[address]
