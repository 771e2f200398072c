"""Records: C-like structures, each declared once as a class that mypy and NumPy both read.

An instance of such a class never exists. It is the type of a row in a NumPy array of its `dtype`.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from typing import Annotated, Any, ClassVar, Protocol, TypeVar, cast, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numpy.typing import NDArray

from .compiler import compiled_as

CACHE_LINE = 64
Index = int | tuple[int, ...]
Item = TypeVar("Item")
Row = TypeVar("Row", bound="Record")
Table = NDArray[Any]


class Array(Protocol[Item]):
    """An array, as compiled code uses one."""

    def __getitem__(self, index: Index, /) -> Item: ...
    def __setitem__(self, index: Index, value: Item, /) -> None: ...
    def __len__(self) -> int: ...


class Record:
    """Fields are `int`, `float`, `bool`, records, or `Annotated[Array[...], dtype, *shape]`."""

    dtype: ClassVar[np.dtype[Any]]
    tables: ClassVar[Mapping[str, np.dtype[Any]]]  # that follow it in a buffer. See `buffers.py`

    def __init_subclass__(cls, tables: Mapping[str, np.dtype[Any]] = {}) -> None:
        formats = [format_of(hint) for hint in cls.__annotations__.values()]
        # Aligned by hand, to 8 bytes: NumPy's `align` does not see into nested `np.record`s.
        *offsets, size = accumulate((-(-form.itemsize // 8) * 8 for form in formats), initial=0)
        names = list(cls.__annotations__)
        fields = np.dtype(
            {"names": names, "formats": formats, "offsets": offsets, "itemsize": size}
        )
        cls.dtype, cls.tables = np.dtype((np.record, fields)), tables


def format_of(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        _, item, *shape = get_args(hint)
        return np.dtype((format_of(item), tuple(shape)))
    if get_origin(hint) is Array:  # a table, whose length is not fixed
        return format_of(*get_args(hint))
    return hint.dtype if issubclass(hint, Record) else np.dtype(np.int64 if hint is int else hint)


def table(record: type[Record], *shape: int) -> NDArray[Any]:
    """An array of zeroed records."""
    return np.zeros(shape, record.dtype)


def columns(rows: NDArray[Any], prefix: str) -> Iterator[tuple[str, NDArray[Any]]]:
    """A view of each plain field of `rows`, nested ones too, under its dotted name."""
    if rows.dtype.names is None:
        yield prefix, rows
    for name in rows.dtype.names or ():
        yield from columns(rows[name], f"{prefix}.{name}")


def data_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """For an `Emitter`: the address of its first argument, which is a record or an array."""
    if isinstance(signature.args[0], types.Record):
        return args[0]
    return context.make_array(signature.args[0])(context, builder, args[0]).data


def _copy(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.raw_memcpy(builder, *args, cgutils.intp_t(signature.args[0].size), 1)


@compiled_as(lambda target, source: types.none(target, source) if target == source else None, _copy)
def copy_record(target: Row, source: Row) -> None:
    """Overwrite every field of `target`."""
    _bytes(target)[:] = _bytes(source)


def _clear(context: Any, builder: Any, signature: Any, args: Any) -> None:
    if isinstance(kind := signature.args[0], types.Record):
        cgutils.memset(builder, args[0], cgutils.intp_t(kind.size), 0)
    else:
        array = context.make_array(kind)(context, builder, args[0])
        cgutils.memset(builder, array.data, builder.mul(array.nitems, array.itemsize), 0)


@compiled_as(types.none, _clear)
def clear(target: Record | Array[Any]) -> None:
    """Set every field of a record, or every item of a contiguous array, to zero."""
    _bytes(target)[:] = 0


def offset_of(record: type[Record], field: str) -> int:
    return int(cast(Any, record.dtype.fields)[field][1])


def prefetcher(size: int) -> Callable[[Record | Array[Any]], None]:
    """A function that asks the processor to start loading `size` bytes of a record or an array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        start = builder.bitcast(data_of(context, builder, signature, args), cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 2, 1)]  # to read, into L2, as data
        kind = ir.FunctionType(ir.VoidType(), [start.type, *(hint.type for hint in hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in (*range(0, size - 1, CACHE_LINE), size - 1):
            builder.call(function, [builder.gep(start, [cgutils.intp_t(offset)]), *hints])

    @compiled_as(types.none, emit)
    def prefetch(target: Record | Array[Any]) -> None:
        """It changes nothing but speed."""

    return prefetch


def _bytes(record: Any) -> NDArray[np.uint8]:
    return np.asarray(record).reshape(-1).view(np.uint8)


def _on_stack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(context.get_data_type(signature.return_type))
    space.align = 16
    cgutils.memset(builder, space, cgutils.intp_t(signature.return_type.size), 0)
    return space


def scratch(record: type[Row]) -> Callable[[], Row]:
    """A function that makes a zeroed `record`, which lasts until its caller returns."""

    @compiled_as(lambda: from_dtype(record.dtype)(), _on_stack)
    def make() -> Row:
        return cast(Row, table(record, 1)[0])

    return make
