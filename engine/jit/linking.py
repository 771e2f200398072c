"""Each entry is linked and optimised as a whole program. This leans on Numba's internals.

Left to itself, Numba optimises and assembles every function together with all that it calls, so a
deep call tree is compiled many times over and still not inlined across its seams. Here a kernel is
only translated, to a `Fragment`, and its entry optimises everything once.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary

CONSTANT = "fixed"  # begins the name of each field that is compiled in


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Notes which kernels it calls, where Numba would copy them in."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.callees: list[Fragment] = []

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, Fragment):
            library._ensure_finalized()
            self.callees.append(library)
        else:
            super().add_linking_library(library)


class Fragment(_Library):
    """A kernel's code, fit only for linking."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its own way."""
        return _joined([self])


class _Program(_Library):
    """An entry's code. Its kernels are made private, so that LLVM may reshape them freely."""

    def _optimize_final_module(self) -> None:
        if self.callees:
            self._final_module.link_in(_joined(self.callees))
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage.name == "linkonce_odr":
                function.linkage = "internal"
        # Nearly every loop runs a few times, so to vectorise it makes no step quicker.
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.loop_interleaving = False
        tuning.slp_vectorization = True
        # To unroll takes an eighth longer, and pays only where the loops' lengths are constants.
        names = (variable.name for variable in self._final_module.global_variables)
        tuning.loop_unrolling = any(name.startswith(CONSTANT) for name in names)
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


class WholeProgram(compiler.Compiler):  # type: ignore[misc]
    """The `pipeline_class` of an entry."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def _joined(roots: list[Fragment]) -> Any:
    """One module of these kernels and all that they call, each once."""
    fragments = list(dict.fromkeys(roots))
    for fragment in fragments:
        fragments += [other for other in dict.fromkeys(fragment.callees) if other not in fragments]
    module = _merged(fragments)
    for function in module.functions:
        if not function.is_declaration and function.linkage.name == "external":
            function.linkage = "linkonce_odr"
    return module


def _merged(fragments: list[Fragment]) -> Any:
    """By halves, in a third of the time, since each link reads all that it adds to."""
    if len(fragments) == 1:
        return fragments[0]._final_module.clone()
    half = len(fragments) // 2
    module = _merged(fragments[:half])
    module.link_in(_merged(fragments[half:]))
    return module
