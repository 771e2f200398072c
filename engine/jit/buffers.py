"""A header and its tables in one run of bytes, which compiled code hands on as one pointer.

A header is a record with `tables`, and a field `directory` that gives each one's offset and length.
In compiled code each table is an attribute of the header.
"""

from functools import cache, partial
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.datamodel.models import RecordModel
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr, register_model

from .records import Record, data_of


class _HeaderType(types.Record):  # type: ignore[misc]
    def __init__(self, header: type[Record]) -> None:
        own = from_dtype(header.dtype)
        fields = [(name, field._asdict()) for name, field in own.fields.items()]
        super().__init__(fields, own.size, own.aligned)
        self.tables = {name: from_dtype(row)[::1] for name, row in header.tables.items()}


register_model(_HeaderType)(RecordModel)


@infer_getattr
class _Tables(AttributeTemplate):  # type: ignore[misc]
    key = _HeaderType

    def generic_resolve(self, kind: _HeaderType, name: str) -> Any:
        return kind.tables.get(name)


@cache
def numba_type(kind: Any) -> Any:
    """Of `int`, a dtype or a record's class."""
    if not getattr(kind, "tables", None):
        return from_dtype(np.dtype(kind))
    header = _HeaderType(kind)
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


def open_header(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The `Emitter` of a function that gives the header at the start of a buffer."""
    start = data_of(context, builder, signature, args)
    return builder.bitcast(start, context.get_value_type(signature.return_type))
