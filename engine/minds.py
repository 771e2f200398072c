"""Seats that compiled code plays, so that a game between bots needs no Python.

The engine knows no bot. It calls whatever routine a seat's `Mind` points to, with a view and
nothing else of the world. So each bot is compiled and cached apart, and only if it is used.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numpy.typing import NDArray

from fiefdom.engine.kernels import COMPILED, inlined
from fiefdom.engine.plugs import address_of, emit_call, interpreted, pointer
from fiefdom.engine.records import Array, Record, Row, compiled_as
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import Wish
from fiefdom.engine.view import View

NOTES = 8


class Mind(Record):
    """Who plays a seat."""

    routine: int  # an address from `link`; 0 if Python supplies the seat's actions
    settings: int
    memory: int  # the address of a record of the routine's own, for which `notes` are too small
    watched: bool  # a world stops once none of its watched seats is alive
    caretaker: bool  # a world stops for a seat that has gone inactive, until this is set
    wants_details: bool  # the troops and stock in its view's reports, which cost time to copy
    may_nap: bool  # or its wishes are ignored
    wish: Wish  # blank when it is asked; it may fill this in if it waits. See `naps.py`
    stream: int  # the key of this seat's random numbers in this game
    notes: Annotated[Array[int], np.int64, NOTES]  # the routine's own; zero when a game starts


# An `@entry` that takes the rules, a view, the mind and its settings, and returns an action.
Routine = Callable[[Rules, View, Mind, Any], int]
_settings: dict[int, Any] = {}  # what addresses stand for when nothing is compiled


def link(routine: Routine, settings: NDArray[Any]) -> tuple[int, int]:
    """The addresses of a routine and its one row of settings, which the caller must keep alive."""
    if not COMPILED:
        _settings[settings.ctypes.data] = settings[0]
    return address_of(routine, _kinds(settings.dtype)), settings.ctypes.data


@cache
def _kinds(settings: np.dtype[Any]) -> tuple[Any, ...]:
    return tuple(map(from_dtype, (Rules.dtype, View.dtype, Mind.dtype, settings)))


def remembered(record: type[Row]) -> Callable[[Mind], Row]:
    """A kernel that gives a routine its seat's memory. `record` is its agent's `Memory`."""
    record_at = pointer(record)

    @inlined
    def memory_of(mind: Mind) -> Row:
        return record_at(mind.memory)

    return memory_of


def _call(_: Any, rules: Any, view: Any, mind: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        def field(name: str) -> Any:
            slot = cgutils.get_record_member(builder, args[2], mind.offset(name), cgutils.intp_t)
            return builder.load(slot)

        # Any record is passed as a pointer, so `mind` stands in for the type of the settings.
        values = (*args, builder.inttoptr(field("settings"), args[2].type))
        return emit_call(context, builder, field("routine"), (rules, view, mind, mind), values)

    return types.int64(rules, view, mind), emit


@compiled_as(_call)
def consult(rules: Rules, view: View, mind: Mind) -> int:
    """The action that a seat's routine picks."""
    return int(interpreted(mind.routine)(rules, view, mind, _settings[mind.settings]))
