"""How Python becomes machine code.

A `@kernel` is compiled when compiled code calls it, and is plain Python when Python calls it.
An `@entry` is where Python crosses into compiled code. Neither may allocate: with no reference
counts to keep, handing a record to a helper costs next to nothing.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .code_cache import CachedEntry
from .compiler import register_kernel
from .linking import WholeProgram

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT
_OPTIONS = {
    "_nrt": False,
    "boundscheck": True,
    "nogil": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}


def kernel(function: Function) -> Function:
    """Let compiled code call `function`."""
    register_kernel(function, checked=True)
    return function


def unchecked(function: Function) -> Function:
    """A hot kernel, with no bounds checks. What it writes may overlap no other argument."""
    register_kernel(function, checked=False)
    return function


def inlined(function: Function) -> Function:
    """An unchecked kernel that is always copied into its callers, so that constants fold."""
    register_kernel(function, checked=False, inline=True)
    return function


def entry(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the result on disk."""
    if not COMPILED:
        return function
    dispatcher = CachedEntry(function, {}, _OPTIONS | {"nopython": True}, WholeProgram)
    dispatcher.enable_caching()
    return cast(Function, dispatcher)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause of a first compile."""

    announced = False

    def on_start(self, compile_event: Any) -> None:
        if not self.announced and isinstance(compile_event.data["dispatcher"], CachedEntry):
            self.announced = True
            print(
                "fiefdom: compiling for first use, which takes up to a minute; "
                "the result is kept for later runs",
                file=sys.stderr,
            )

    def on_end(self, compile_event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
