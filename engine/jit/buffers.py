"""A header and its tables in one run of bytes, which compiled code hands on as one pointer.

A header is a record with `tables`. Its field `directory` gives each one's offset and length, and
`sizes` the lengths within their rows. In compiled code each table is an attribute of the header.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, get_origin

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import RecordModel
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr, register_model

from .compiler import Function, compiled_as
from .formats import Sizes, format_of, numba_record, sizes_of
from .records import Record


class _HeaderType(types.Record):  # type: ignore[misc]
    def __init__(self, header: type[Record], sizes: Sizes | None) -> None:
        own = numba_record(header.dtype)
        fields = [(name, field._asdict()) for name, field in own.fields.items()]
        super().__init__(fields, own.size, own.aligned)
        rows = {name: format_of(hint, sizes) for name, hint in header.tables.items()}
        self.name += str([numba_record(row).name for row in rows.values()])  # tells types apart
        self.tables = {name: numba_record(row)[::1] for name, row in rows.items()}


register_model(_HeaderType)(RecordModel)


@infer_getattr
class _Tables(AttributeTemplate):  # type: ignore[misc]
    key = _HeaderType

    def generic_resolve(self, kind: _HeaderType, name: str) -> Any:
        return kind.tables.get(name)


@cache
def numba_type(kind: Any, sizes: Sizes | None) -> Any:
    """Of `int`, a dtype, a record's class, or an array's annotation."""
    if get_origin(kind):
        return numba_record(format_of(kind, sizes))[::1]
    if not getattr(kind, "tables", None):
        return numba_record(kind if isinstance(kind, np.dtype) else format_of(kind, sizes))
    header = _HeaderType(kind, sizes)
    for name in header.tables:
        lower_getattr(header, name)(partial(_look_up, name))
    return header


def _look_up(name: str, context: Any, builder: Any, kind: _HeaderType, header: Any) -> Any:
    def directory(column: int) -> Any:
        """No kernel changes it, so one reading serves for many."""
        offset = kind.offset("directory") + 8 * (2 * list(kind.tables).index(name) + column)
        found = builder.load(cgutils.get_record_member(builder, header, offset, cgutils.intp_t))
        found.set_metadata("invariant.load", builder.module.add_metadata([]))
        return found

    array = context.make_array(kind.tables[name])(context, builder)
    size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.tables[name].dtype)))
    start = builder.gep(builder.bitcast(header, cgutils.voidptr_t), [directory(0)])
    start = builder.bitcast(start, array.data.type)
    context.populate_array(
        array, data=start, shape=[directory(1)], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()


def opens(header: Any) -> Callable[[Function], Function]:
    """Compile a function of a record and a buffer: it gives the `header` at the buffer's start,
    whose tables have the sizes of that record.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = context.make_array(signature.args[1])(context, builder, args[1]).data
        kind, lengths = signature.return_type, sizes_of(signature.args[0]).lengths
        for place, length in enumerate(lengths if context.enable_boundscheck else ()):
            found = builder.load(builder.gep(start, [cgutils.intp_t(kind.offset("sizes") + place)]))
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", found, found.type(length))):
                context.call_conv.return_user_exc(builder, TypeError, ("a buffer of other sizes",))
        return builder.bitcast(start, context.get_value_type(kind))

    return compiled_as(lambda like, buffer: numba_type(header, sizes_of(like))(like, buffer), emit)
