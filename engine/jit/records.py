"""Records: C-like structures, each declared once as a class that mypy and NumPy both read.

An instance of such a class never exists. It is the type of a row in a NumPy array of its `dtype`.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, ClassVar, Protocol, TypeVar, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from .compiler import compiled_as
from .formats import Sizes, SizesNeededError, format_of, numba_record, sizes_of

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
    """Fields are `int`, `float`, `bool`, records, or `Annotated[..., dtype, *shape]`."""

    dtype: ClassVar[np.dtype[Any]]  # unless it needs sizes. See `formats.py`
    tables: ClassVar[Mapping[str, Any]]  # that follow it in a buffer. See `buffers.py`

    def __init_subclass__(cls, tables: Mapping[str, Any] = {}) -> None:
        cls.tables = tables
        with suppress(SizesNeededError):
            cls.dtype = format_of(cls, None)


def table(record: type[Record], *shape: int, sizes: Sizes | None = None) -> NDArray[Any]:
    """An array of zeroed records."""
    return np.zeros(shape, format_of(record, sizes))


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


def _copy_integers(context: Any, builder: Any, signature: Any, args: Any) -> None:
    kind, out = signature.args[0], context.make_array(signature.args[1])(context, builder, args[1])
    offsets = sorted(field.offset for field in kind.fields.values() if field.type == types.int64)
    for place, offset in enumerate(offsets):
        value = builder.load(cgutils.get_record_member(builder, args[0], offset, cgutils.intp_t))
        builder.store(value, builder.gep(out.data, [builder.add(args[2], cgutils.intp_t(place))]))


@compiled_as(lambda record, out, _: types.none(record, out, types.int64), _copy_integers)
def copy_integers(record: Any, out: Array[int], first: int) -> None:
    """Copy the plain `int` fields of a record, in order, to a 64-bit array that has room."""
    names = [name for name in record.dtype.names if record.dtype[name] == np.int64]
    for place, name in enumerate(names, first):
        out[place] = record[name]


def _bytes(record: Any) -> NDArray[np.uint8]:
    return np.asarray(record).reshape(-1).view(np.uint8)


def _on_stack(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(context.get_data_type(signature.return_type))
    space.align = 16
    cgutils.memset(builder, space, cgutils.intp_t(signature.return_type.size), 0)
    return space


def scratch(record: type[Row]) -> Callable[..., Row]:
    """A function that makes a zeroed `record`, which lasts until its caller returns.

    If the record needs sizes, the function takes another that has them.
    """

    def dtype(*like: Any) -> np.dtype[Any]:
        return format_of(record, sizes_of(*like) if like else None)

    @compiled_as(lambda *like: numba_record(dtype(*like))(*like), _on_stack)
    def make(*like: Record) -> Row:
        return cast(Row, np.zeros(1, dtype(*like))[0])

    return make
