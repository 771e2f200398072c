"""`Vector`: a record's array as one value, which compiled code keeps in vector registers.

In Python it is a NumPy array, and both do the same sums: + - * / and the comparisons, item by
item, with another of the same kind or with a number on the right, which must fit an item.
With loops in place of `squash`, `present_in` and `short_of`, a batch's step takes 70% longer.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel.models import PrimitiveModel
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model
from numpy.typing import NDArray

from .compiler import Emitter, compiled_as
from .records import Array, data_of

Vector = NDArray[Any]
BLOCK = 16  # items in a block of a longer array
WORD = 32  # the most items in a record's array, and so the most bits in a set
LINE = 64  # the most flags that `bits` takes

_SUMS = {operator.add: "add", operator.sub: "sub", operator.mul: "mul", operator.truediv: "div"}
_COMPARISONS = {
    operator.lt: "<",
    operator.gt: ">",
    operator.ge: ">=",
    operator.eq: "==",
    operator.ne: "!=",
}


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any, count: int) -> None:
        self.item, self.count, self.floating = item, count, isinstance(item, types.Float)
        super().__init__(f"Vector({item}, {count})")


@register_model(_VectorType)
class _Model(PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, kind: _VectorType) -> None:
        item = models.lookup(kind.item).get_value_type()
        super().__init__(models, kind, ir.VectorType(item, kind.count))


def _spread(context: Any, builder: Any, value: Any, own: Any, kind: _VectorType) -> Any:
    """A number in every item."""
    if own == kind:
        return value
    number = context.cast(builder, value, own, kind.item)
    first = builder.insert_element(context.get_value_type(kind)(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, kind.count)(None))


def _define(operation: Callable[..., Any]) -> None:
    @infer_global(operation)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, kinds: Any, keywords: Any) -> Any:
            kind, other = kinds
            if not isinstance(kind, _VectorType):
                return None
            result = kind if operation in _SUMS else _VectorType(types.boolean, kind.count)
            fits = other == kind or isinstance(other, types.Float)
            return result(kind, other if fits else types.int64)

    @lower_builtin(operation, _VectorType, types.Any)  # type: ignore[untyped-decorator]
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, other = signature.args
        pair = args[0], _spread(context, builder, args[1], other, kind)
        if operation in _SUMS:
            return getattr(builder, "f" * kind.floating + _SUMS[operation])(*pair)
        compare = builder.fcmp_ordered if kind.floating else builder.icmp_signed
        return compare(_COMPARISONS[operation], *pair)


for _operation in (*_SUMS, *_COMPARISONS):
    _define(_operation)


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start = builder.gep(data_of(context, builder, signature, args), args[1:] or [cgutils.intp_t(0)])
    vector = context.get_value_type(signature.return_type)
    return builder.load(builder.bitcast(start, vector.as_pointer()), align=1)


@compiled_as(lambda array: _VectorType(array.dtype, array.shape[0])(array), _load)
def vector(array: Array[Any]) -> Vector:
    """The whole of a record's array."""
    return np.array(array)


@compiled_as(lambda array, at: _VectorType(array.dtype, BLOCK)(array, types.intp), _load)
def load_block(array: Array[Any], at: int) -> Vector:
    """The `BLOCK` items from `at` on. Like `store`, it checks no bounds."""
    return np.array(np.asarray(array)[at : at + BLOCK])


@compiled_as(lambda array, at: _VectorType(array.dtype, LINE)(array, types.intp), _load)
def load_line(array: Array[Any], at: int) -> Vector:
    """The same for `LINE` items."""
    return np.array(np.asarray(array)[at : at + LINE])


def _store_signature(array: Any, at: Any, kind: _VectorType) -> Any:
    fits = kind.item in (array.dtype, types.boolean)
    return types.none(array, types.intp, kind) if fits else None


def _store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    (array, _, kind), (_, at, value) = signature.args, args
    if kind.item == types.boolean:
        value = builder.zext(value, context.get_value_type(_VectorType(array.dtype, kind.count)))
    start = builder.gep(data_of(context, builder, signature, args), [at])
    builder.store(value, builder.bitcast(start, value.type.as_pointer()), 1)


@compiled_as(_store_signature, _store)
def store(array: Array[Any], at: int, values: Vector) -> None:
    np.asarray(array)[at : at + len(values)] = values


def _bits(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.zext(builder.bitcast(args[0], ir.IntType(args[0].type.count)), ir.IntType(64))


@compiled_as(types.int64, _bits)
def bits(flags: Vector) -> int:
    """A bit for each item of a comparison that holds."""
    return sum(1 << at for at in np.flatnonzero(flags).tolist())


def _flags(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    word = builder.trunc(args[0], ir.IntType(WORD))
    return builder.bitcast(word, context.get_value_type(signature.return_type))


@compiled_as(lambda word: _VectorType(types.boolean, WORD)(types.int64), _flags)
def flags(word: int) -> Vector:
    """The reverse of `bits`."""
    return np.asarray(word >> np.arange(WORD) & 1 == 1)


def _where(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _, kind, other = signature.args
    return builder.select(*args[:2], _spread(context, builder, args[2], other, kind))


@compiled_as(lambda condition, kind, other: kind(condition, kind, other), _where)
def where(condition: Vector, values: Vector, otherwise: Vector | float) -> Vector:
    return np.where(condition, values, otherwise)


def _instruction(name: str) -> Emitter:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, shape = signature.return_type, ir.FunctionType(args[0].type, [args[0].type])
        symbol = f"llvm.{name}.v{kind.count}f{kind.item.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, symbol), args)

    return emit


@compiled_as(lambda kind: kind(kind), _instruction("sqrt"))
def roots(values: Vector) -> Vector:
    return np.sqrt(values)


@compiled_as(lambda kind: kind(kind), _instruction("fabs"))
def magnitudes(values: Vector) -> Vector:
    return np.abs(values)
