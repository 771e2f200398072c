"""The part of Fiefdom that leans on Numba's internals, to compile each entry as a whole program.

Left to itself, Numba optimises and assembles every function together with all that it calls, so a
deep call tree is compiled many times over and still not inlined across its seams. Here a kernel is
only translated, and its entry optimises everything once.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import compiler, registry
from numba.core.codegen import JITCodeLibrary
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code, fit only for linking."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(JITCodeLibrary):  # type: ignore[misc]
    """An entry's code. Its kernels are made private, so that LLVM may reshape them freely."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        super()._optimize_final_module()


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
    flags, target = compiler.Flags(), registry.cpu_target
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.boundscheck, flags.error_model = False, checked, "numpy"
    flags.forceinline = inline
    library = _Fragment(target.target_context.codegen(), function.__qualname__)
    return compiler.compile_extra(
        target.typing_context, target.target_context, function, kinds, None, flags, {}, library
    )


def _widen(kind: Any) -> Any:
    """Or each literal, enum and width of integer would have a translation of its own."""
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.unliteral(kind)
