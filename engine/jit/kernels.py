"""How Python becomes machine code.

A `@kernel` is compiled when compiled code calls it, and is plain Python when Python calls it.
An `@entry` is where Python crosses into compiled code. Neither may allocate: with no reference
counts to keep, handing a record to a helper costs next to nothing.
"""

from typing import cast

import numba

from .code_cache import CachedEntry
from .compiler import Function, register_kernel

COMPILED = not numba.config.DISABLE_JIT


def kernel(function: Function) -> Function:
    """Let compiled code call `function`."""
    return register_kernel(function, checked=True)


def unchecked(function: Function) -> Function:
    """A hot kernel, with no bounds checks. What it writes may overlap no other argument."""
    return register_kernel(function, checked=False)


def inlined(function: Function) -> Function:
    """An unchecked kernel that is always copied into its callers, so that constants fold."""
    return register_kernel(function, checked=False, inline=True)


def entry(function: Function) -> Function:
    """Compile `function` on its first call from Python, and keep the result on disk."""
    return cast(Function, CachedEntry(function)) if COMPILED else function
