"""Seats that compiled code plays, so that a game between bots needs no Python.

The engine knows no bot. It calls whatever routine a seat's `Controller` points to, with a view and
nothing else of the world. So each bot is compiled and cached apart, and only if it is used.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numpy.typing import NDArray

from ..jit.hooks import address_of, emit_call, interpreted, pointer
from ..jit.kernels import COMPILED, inlined
from ..jit.records import Array, Record, Row, compiled_as
from ..state.rows import SleepRequest
from ..state.rules import Rules
from ..view.build import ViewRow

NOTES = 8


class Controller(Record):
    """Who plays a seat."""

    routine: int  # an address from `link`; 0 if Python supplies the seat's actions
    settings: int
    memory: int  # the address of a record of the routine's own, for which `notes` are too small
    watched: bool  # a world stops once none of its watched seats is alive
    caretaker: bool  # a world stops for a seat that has gone inactive, until this is set
    wants_details: bool  # the troops and stock in its view's reports, which cost time to copy
    may_sleep: bool  # or its requests are ignored
    sleep: SleepRequest  # blank when it is asked; it may fill this in if it waits
    stream: int  # the key of this seat's random numbers in this game
    notes: Annotated[Array[int], np.int64, NOTES]  # the routine's own; zero when a game starts


# An `@entry` that takes the rules, a view, the mind and its settings, and returns an action.
Routine = Callable[[Rules, ViewRow, Controller, Any], int]
_settings: dict[int, Any] = {}  # what addresses stand for when nothing is compiled


def link(routine: Routine, settings: NDArray[Any]) -> tuple[int, int]:
    """The addresses of a routine and its one row of settings, which the caller must keep alive."""
    if not COMPILED:
        _settings[settings.ctypes.data] = settings[0]
    return address_of(routine, _kinds(settings.dtype)), settings.ctypes.data


@cache
def _kinds(settings: np.dtype[Any]) -> tuple[Any, ...]:
    return tuple(map(from_dtype, (Rules.dtype, ViewRow.dtype, Controller.dtype, settings)))


def remembered(record: type[Row]) -> Callable[[Controller], Row]:
    """A kernel that gives a routine its seat's memory. `record` is its agent's `Memory`."""
    record_at = pointer(record)

    @inlined
    def memory_of(controller: Controller) -> Row:
        return record_at(controller.memory)

    return memory_of


def _call(_: Any, rules: Any, view: Any, controller: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        def field(name: str) -> Any:
            slot = cgutils.get_record_member(
                builder, args[2], controller.offset(name), cgutils.intp_t
            )
            return builder.load(slot)

        # Any record is passed as a pointer, so `controller` stands in for the type of the settings.
        values = (*args, builder.inttoptr(field("settings"), args[2].type))
        return emit_call(
            context, builder, field("routine"), (rules, view, controller, controller), values
        )

    return types.int64(rules, view, controller), emit


@compiled_as(_call)
def consult(rules: Rules, view: ViewRow, controller: Controller) -> int:
    """The action that a seat's routine picks."""
    return int(
        interpreted(controller.routine)(rules, view, controller, _settings[controller.settings])
    )
