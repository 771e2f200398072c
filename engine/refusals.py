"""Finding the first reason to refuse without branching.

A mask checks every building, and a processor that must guess each answer often guesses wrong.
"""

from fiefdom.engine.codes import Refusal
from fiefdom.engine.kernels import inlined


@inlined
def when(applies: bool, reason: Refusal) -> Refusal:
    return reason if applies else Refusal.NONE


@inlined
def or_when(earlier: Refusal, applies: bool, reason: Refusal) -> Refusal:
    """The `earlier` refusal if there is one, or else `reason` if it applies."""
    return earlier if earlier != Refusal.NONE else when(applies, reason)
