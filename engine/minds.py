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

from fiefdom.engine.kernels import COMPILED
from fiefdom.engine.records import Array, Record, compiled_as
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import Wish
from fiefdom.engine.view import View

NOTES = 8


class Mind(Record):
    """Who plays a seat."""

    routine: int  # an address from `link`; 0 if Python supplies the seat's actions
    settings: int
    watched: bool  # a world stops once none of its watched seats is alive
    wants_details: bool  # the troops and stock in its view's reports, which cost time to copy
    may_nap: bool  # or its wishes are ignored
    wish: Wish  # blank when it is asked; it may fill this in if it waits. See `naps.py`
    stream: int  # the key of this seat's random numbers in this game
    notes: Annotated[Array[int], np.int64, NOTES]  # the routine's own; zero when a game starts


# An `@entry` that takes the rules, a view, the mind and its settings, and returns an action.
Routine = Callable[[Rules, View, Mind, Any], int]
_interpreted: dict[int, Any] = {}  # what addresses stand for when nothing is compiled


def link(routine: Routine, settings: NDArray[Any]) -> tuple[int, int]:
    """The addresses of a routine and its one row of settings, which the caller must keep alive."""
    if not COMPILED:
        _interpreted.update({id(routine): routine, id(settings): settings[0]})
        return id(routine), id(settings)
    return _address(routine, settings.dtype), settings.ctypes.data


@cache
def _address(dispatcher: Any, settings: np.dtype[Any]) -> int:
    arguments = tuple(map(from_dtype, (Rules.dtype, View.dtype, Mind.dtype, settings)))
    dispatcher.compile(types.int64(*arguments))
    compiled = dispatcher.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _call(_: Any, rules: Any, view: Any, mind: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        def address(field: str, kind: Any) -> Any:
            slot = cgutils.get_record_member(builder, args[2], mind.offset(field), cgutils.intp_t)
            return builder.inttoptr(builder.load(slot), kind)

        # Any record is passed as a pointer, so `mind` stands in for the type of the settings.
        kinds, convention = (rules, view, mind, mind), context.call_conv
        routine = address("routine", convention.get_function_type(types.int64, kinds).as_pointer())
        values = (*args, address("settings", args[2].type))
        status, action = convention.call_function(builder, routine, types.int64, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return action

    return types.int64(rules, view, mind), emit


@compiled_as(_call)
def consult(rules: Rules, view: View, mind: Mind) -> int:
    """The action that a seat's routine picks."""
    return int(_interpreted[mind.routine](rules, view, mind, _interpreted[mind.settings]))
