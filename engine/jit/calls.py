"""Two quick ways into an entry, for the calls that are made at every step.

Neither checks its arguments, which must have the types of the examples that were given.
"""

from collections.abc import Callable
from typing import Any, cast

from numba import typeof, types
from numba.core import cgutils

from .hooks import address_of, emit_call, interpreted
from .kernels import COMPILED, Function
from .records import compiled_as


def direct(entry: Function, *examples: Any) -> Function:
    """`entry`, without Numba's search for the types of its arguments, which takes microseconds."""
    if not COMPILED:
        return entry
    return cast(Function, cast(Any, entry).compile(tuple(map(typeof, examples))))


def address_for(entry: Callable[..., int], *examples: Any) -> int:
    """For `call_at`. One entry that called another by its name would compile it all again."""
    return address_of(entry, tuple(map(typeof, examples)))


def _call(_: Any, address: Any, arguments: Any) -> Any:
    kinds = tuple(map(types.unliteral, arguments))

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return emit_call(context, builder, args[0], kinds, cgutils.unpack_tuple(builder, args[1]))

    return types.int64(types.int64, types.Tuple(kinds)), emit


@compiled_as(_call)
def call_at(address: int, arguments: tuple[Any, ...]) -> int:
    """Call an entry from compiled code."""
    return int(interpreted(address)(*arguments))
