"""Calling compiled code through an address, so that only the games that use it compile it.

A `Hook` names the arguments. Python takes the address of an `@entry` that fits it, and leaves
that in a record, from which a kernel calls it. Addresses do not outlast a process.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils

from .kernels import COMPILED
from .records import Row, compiled_as

NUMBA_TYPES: dict[type, Any] = {}  # of the classes that are no plain records
_interpreted: dict[int, Any] = {}  # the functions that addresses stand for when nothing is compiled


class Hook:
    """For entries that take these arguments (`int`, `float`, `State` or records) and return an int.

    Kernels use `call(address, (arguments, ...))`, which must have a global name of its own.
    """

    def __init__(self, *arguments: type) -> None:
        self._kinds = kinds = tuple(map(_kind_of, arguments))

        def define(_: Any, address: Any, given: Any) -> Any:
            def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
                values = cgutils.unpack_tuple(builder, args[1])
                return emit_call(context, builder, args[0], kinds, values)

            return types.int64(types.int64, types.Tuple(kinds)), emit

        @compiled_as(define)
        def call(address: int, given: tuple[Any, ...]) -> int:
            return int(interpreted(address)(*given))

        self.call = call

    def address(self, entry: Callable[..., int]) -> int:
        """Compile `entry`, unless it is cached."""
        return address_of(entry, self._kinds)


@cache
def address_of(entry: Any, kinds: tuple[Any, ...]) -> int:
    """The address of an entry, compiled for arguments of these Numba types."""
    if not COMPILED:
        _interpreted[id(entry)] = entry
        return id(entry)
    compiled = entry.get_compile_result(types.int64(*kinds))
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def interpreted(address: int) -> Any:
    return _interpreted[address]


def emit_call(context: Any, builder: Any, address: Any, kinds: Any, values: Any) -> Any:
    """For intrinsics: call the entry at `address`, and pass on any error that it raises."""
    convention = context.call_conv
    kind = convention.get_function_type(types.int64, kinds).as_pointer()
    function = builder.inttoptr(address, kind)
    status, result = convention.call_function(builder, function, types.int64, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def pointer(record: type[Row]) -> Callable[[int], Row]:
    """A function that gives the `record` at an address, which someone must keep alive."""

    def define(_: Any, address: Any) -> Any:
        kind = from_dtype(record.dtype)

        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(kind))

        return kind(types.int64), emit

    @compiled_as(define)
    def record_at(address: int) -> Row:
        memory = (ctypes.c_char * record.dtype.itemsize).from_address(int(address))
        return cast(Row, np.frombuffer(memoryview(memory), record.dtype)[0])

    return record_at


def _kind_of(argument: Any) -> Any:
    plain = {int: types.int64, float: types.float64, **NUMBA_TYPES}
    return plain[argument] if argument in plain else from_dtype(argument.dtype)
