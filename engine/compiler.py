"""The part of Fiefdom that leans on Numba's internals, to compile each entry as a whole program.

Left to itself, Numba optimises and assembles every function together with all that it calls, so a
deep call tree is compiled many times over and still not inlined across its seams. Here a kernel is
only translated, and its entry optimises everything once.
"""

import copy
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core import cgutils, compiler, registry
from numba.core.codegen import JITCodeLibrary
from numba.core.cpu import CPUContext
from numba.core.errors import NumbaError
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

WRAPPING: set[Any] = set()  # a negative index counts from the end only in tables of these types
_NO_LIBRARY_CALLS = [f'"no-builtin-{name}"' for name in ("memcpy", "memmove", "memset")]


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Keeps LLVM from turning a loop over a few items into a call to the C library."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.update(_NO_LIBRARY_CALLS)
        super().add_ir_module(module)


class _Fragment(_Library):
    """A kernel's code, fit only for linking."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(_Library):
    """An entry's code. Its kernels are made private, so that LLVM may reshape them freely."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        # Nearly every loop runs a few times, so to vectorise or unroll it only adds to its cost.
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.loop_unrolling = tuning.loop_interleaving = False
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


class _Context(CPUContext):  # type: ignore[misc]
    """Indexes a kernel's arrays in a few instructions, where Numba's general way takes dozens."""

    def get_function(self, function: Any, signature: Any, *rest: Any, **keywords: Any) -> Any:
        key = getattr(function, "typing_key", function)
        if key in (operator.getitem, operator.setitem) and _is_plain_index(*signature.args[:2]):
            return partial(self._index, signature)
        return super().get_function(function, signature, *rest, **keywords)

    def _index(self, signature: Any, builder: Any, arguments: Any, loc: Any = None) -> Any:
        kind, index_kind = signature.args[:2]
        array = self.make_array(kind)(self, builder, arguments[0])
        index = self.cast(builder, arguments[1], index_kind, types.intp)
        length = builder.extract_value(array.shape, 0)
        if kind.dtype in WRAPPING:
            wraps = builder.icmp_signed("<", index, index.type(0))
            index = builder.select(wraps, builder.add(index, length), index)
        if self.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
                self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        item = builder.gep(array.data, [index], inbounds=True)
        if len(arguments) == 2:
            return self.unpack_value(builder, kind.dtype, item)
        value = self.cast(builder, arguments[2], signature.args[2], kind.dtype)
        self.pack_value(builder, kind.dtype, value, item)
        return self.get_dummy_value()


def _is_plain_index(kind: Any, index: Any) -> bool:
    flat = isinstance(kind, types.Array) and kind.ndim == 1 and kind.layout == "C"
    return flat and isinstance(index, types.Integer)


class WholeProgram(compiler.Compiler):  # type: ignore[misc]
    """The `pipeline_class` of an entry."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def register_kernel(function: Callable[..., Any], *, checked: bool, inline: bool = False) -> None:
    """Teach Numba to translate `function` when compiled code calls it."""
    translations: dict[tuple[Any, ...], Any] = {}

    def translate(kinds: tuple[Any, ...]) -> Any:
        if kinds not in translations:
            translations[kinds] = _translate(function, kinds, checked, inline)
        return translations[kinds]

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(function)

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return translate(tuple(map(_widen, kinds))).signature

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        translation = translate(signature.args)
        context.add_linking_libs([translation.library])
        return context.call_internal(builder, translation.fndesc, signature, arguments)


def _translate(
    function: Callable[..., Any], kinds: tuple[Any, ...], checked: bool, inline: bool
) -> Any:
    flags, context = compiler.Flags(), _context()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    flags.boundscheck, flags.noalias, flags.no_rewrites = checked, not checked, True
    library = _Fragment(context.codegen(), function.__qualname__)
    typing = context.typing_context
    try:
        return compiler.compile_extra(typing, context, function, kinds, None, flags, {}, library)
    except NumbaError as error:  # left as it is, each caller would bury it under a layer of its own
        lines = (line[:200] for line in str(error).splitlines())
        raise TypeError("\n".join([f"cannot compile {function.__qualname__}:", *lines])) from None


@cache
def _context() -> Any:
    context = copy.copy(registry.cpu_target.target_context)
    context.__class__ = _Context
    return context


def _widen(kind: Any) -> Any:
    """Or each literal, enum and width of integer would have a translation of its own."""
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.unliteral(kind)
