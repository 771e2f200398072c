"""Translating a kernel to LLVM's language, with only as much of Numba as kernels need.

This leans on Numba's internals. `linking.py` then joins the translations into programs. To
translate takes about 40% of a first compile, and the shares below are of that part.
"""

import copy
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, registry, typed_passes, untyped_passes
from numba.core.cpu import CPUContext
from numba.core.errors import NumbaError
from numba.core.targetconfig import ConfigStack
from numba.core.typing import Context
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython.builtins import do_minmax
from numba.extending import lower_builtin

from .formats import constants_of
from .linking import CONSTANT, Fragment

Function = TypeVar("Function", bound=Callable[..., Any])
Emitter = Callable[[Any, Any, Any, Any], Any]  # of a context, builder, signature and arguments

_wrapping: set[frozenset[str]] = set()  # records, by the names of their fields
_DATA, _SHAPE = 4, 5  # among the fields of an array
_EXTREMES = {min: operator.lt, max: operator.gt}


def allow_negative_indices(*records: Any) -> None:
    """Let them count from the end in tables of these rows. In others they are out of bounds."""
    _wrapping.update(frozenset(record.__annotations__) for record in records)


class _Typing(Context):  # type: ignore[misc]
    """Inference asks the same questions thousands of times. To remember saves up to a fifth."""

    resolve_getattr = cache(Context.resolve_getattr)

    def resolve_function_type(self, function: Any, kinds: Any, keywords: Any) -> Any:
        if isinstance(function, types.Function) and not keywords:
            return self._resolve_call(function, tuple(kinds))
        return super().resolve_function_type(function, kinds, keywords)

    @cache  # noqa: B019  # there is one instance, and it lasts for ever
    def _resolve_call(self, function: Any, kinds: Any) -> Any:
        if _is_extreme(function.typing_key, kinds):
            kinds = tuple(map(types.unliteral, kinds))
            return self.unify_types(*kinds)(*kinds)
        return super().resolve_function_type(function, kinds, {})


def _is_extreme(function: Any, kinds: Any) -> bool:
    """Whether this is `min` or `max` of numbers. Numba's own would add a tenth to the time."""
    return function in (min, max) and all(isinstance(kind, types.Number) for kind in kinds)


class _Context(CPUContext):  # type: ignore[misc]
    """Indexes in a third less code than Numba, and makes a negative index an error.

    Its own way to a record's fields saves a tenth of the time.
    """

    def get_function(self, function: Any, signature: Any, *rest: Any, **keywords: Any) -> Any:
        key = getattr(function, "typing_key", function)
        if key in (operator.getitem, operator.setitem) and _is_plain_index(*signature.args[:2]):
            return partial(self._index, signature)
        if _is_extreme(key, signature.args):
            kinds, beats = signature.args, _EXTREMES[key]
            return lambda builder, numbers, _=None: do_minmax(self, builder, kinds, numbers, beats)
        return super().get_function(function, signature, *rest, **keywords)

    def get_getattr(self, kind: Any, name: str) -> Any:
        if isinstance(kind, types.Record) and name in kind.fields:
            return _Context._field
        return super().get_getattr(kind, name)

    def _field(self, builder: Any, kind: Any, record: Any, name: str) -> Any:
        field = kind.typeof(name)
        nested = isinstance(field, types.NestedArray)
        item = self.get_data_type(field.dtype if nested else field)
        data = cgutils.get_record_member(builder, record, kind.offset(name), item)
        if name in (constants := constants_of(kind)):
            data = _constant(builder, item, constants[name])
        if not nested:
            return self.unpack_value(builder, field, data, None if kind.aligned else 1)
        parts = [None, None, field.nitems, field.size, None, field.shape, field.strides]
        return builder.insert_value(ir.Constant(self.get_value_type(field), parts), data, _DATA)

    def _index(self, signature: Any, builder: Any, arguments: Any, loc: Any = None) -> Any:
        kind, index_kind = signature.args[:2]
        (array, index), flat = arguments[:2], None
        if isinstance(index_kind, types.BaseTuple):
            indices = zip(cgutils.unpack_tuple(builder, index), index_kind, strict=True)
        else:
            indices = zip([index], [index_kind], strict=True)
        wraps = kind.ndim > 1 or frozenset(getattr(kind.dtype, "fields", ())) in _wrapping
        for axis, (index, own_kind) in enumerate(indices):
            length = builder.extract_value(array, [_SHAPE, axis])
            index = self.cast(builder, index, own_kind, types.intp)
            index = self._within(builder, index, length, wraps)
            flat = index if flat is None else builder.add(builder.mul(flat, length), index)
        item = builder.gep(builder.extract_value(array, _DATA), [flat], inbounds=True)
        if len(arguments) == 2:
            return self.unpack_value(builder, kind.dtype, item)
        value = self.cast(builder, arguments[2], signature.args[2], kind.dtype)
        self.pack_value(builder, kind.dtype, value, item)
        return None

    def _within(self, builder: Any, index: Any, length: Any, wrapping: bool) -> Any:
        if wrapping:
            wraps = builder.icmp_signed("<", index, index.type(0))
            index = builder.select(wraps, builder.add(index, length), index)
        if self.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
                self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        return index


def _constant(builder: Any, item: Any, value: Any) -> Any:
    """The address of a number, or of several, that LLVM knows and can fold into the code."""
    values = [int(one) for one in (value if isinstance(value, tuple) else [value])]
    name = builder.module.get_unique_name(CONSTANT)
    held = cgutils.global_constant(builder, name, ir.ArrayType(item, len(values))(values))
    return builder.bitcast(held, item.as_pointer())


def _is_plain_index(kind: Any, index: Any) -> bool:
    """Whether `index` picks one item of a contiguous array."""
    indices = index if isinstance(index, types.BaseTuple) else [index]
    whole = isinstance(kind, types.Array) and kind.layout == "C" and kind.ndim == len(indices)
    return whole and all(isinstance(each, types.Integer) for each in indices)


class _Translator(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's pass manager spells out each record's type for each pass, which adds a quarter."""

    PASSES = (
        untyped_passes.TranslateByteCode,
        untyped_passes.FixupArgs,
        untyped_passes.IRProcessing,
        untyped_passes.ReconstructSSA,
        typed_passes.NopythonTypeInference,
        typed_passes.PreLowerStripPhis,
        typed_passes.InlineOverloads,
        typed_passes.NativeLowering,
        typed_passes.NoPythonBackend,
    )

    def _compile_core(self) -> Any:
        with ConfigStack().enter(self.state.flags):
            for step in self.PASSES:
                step().run_pass(self.state)
        return self.state.cr


def compiled_as(typing: Callable[..., Any], emit: Emitter) -> Callable[[Function], Function]:
    """Give a Python function the code that stands for it where compiled code calls it.

    `typing` turns the types of its arguments into a signature, or into None if they do not fit.
    """

    def declare(function: Function) -> Function:
        class Typing(AbstractTemplate):  # type: ignore[misc]
            key = staticmethod(function)

            def generic(self, kinds: Any, keywords: Any) -> Any:
                return typing(*kinds)

        infer_global(function, types.Function(Typing))
        lower_builtin(function, types.VarArg(types.Any))(emit)
        return function

    return declare


def register_kernel(function: Function, *, checked: bool, inline: bool = False) -> Function:
    """Teach Numba to translate `function` when compiled code calls it."""
    translate = cache(lambda *kinds: _translate(function, kinds, checked, inline))

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        translation = translate(*signature.args)
        context.add_linking_libs([translation.library])
        return context.call_internal(builder, translation.fndesc, signature, arguments)

    return compiled_as(lambda *kinds: translate(*map(widen, kinds)).signature, call)(function)


def _translate(
    function: Callable[..., Any], kinds: tuple[Any, ...], checked: bool, inline: bool
) -> Any:
    flags, context = compiler.Flags(), _context()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    flags.boundscheck, flags.noalias, flags.no_rewrites = checked, not checked, True
    library = Fragment(context.codegen(), function.__qualname__)
    translator = _Translator(context.typing_context, context, library, kinds, None, flags, {})
    try:
        return translator.compile_extra(function)
    except NumbaError as error:  # left as it is, each caller would bury it under a layer of its own
        lines = (line[:200] for line in str(error).splitlines())
        raise TypeError("\n".join([f"cannot compile {function.__qualname__}:", *lines])) from None


@cache
def _context() -> Any:
    context = copy.copy(registry.cpu_target.target_context)
    context.typing_context = copy.copy(context.typing_context)
    context.__class__, context.typing_context.__class__ = _Context, _Typing
    return context


def widen(kind: Any) -> Any:
    """Or each literal, enum and width of integer would have a translation of its own."""
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.unliteral(kind)
