"""Checking many buildings or units at once, so that one rule serves a mask and an exact order.

A mask asks about all of them, and keeps those that are left. An order asks about one, and keeps the
reason.
"""

from ..jit.kernels import inlined
from .codes import Refusal

# A bit for each that is still allowed, and the reason for which one was last refused.
Verdict = tuple[int, Refusal]


@inlined
def allow(wanted: int) -> Verdict:
    return wanted, Refusal.NONE


@inlined
def refuse(verdict: Verdict, barred: int, reason: Refusal) -> Verdict:
    left, earlier = verdict
    return left & ~barred, reason if left & barred else earlier


@inlined
def all_if(applies: bool) -> int:
    """Every bit, or none."""
    return -int(applies)
