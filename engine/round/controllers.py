"""Seats that compiled code plays, so that a game between bots needs no Python.

The engine knows no bot. It calls whatever routine a seat's `Controller` points to, with a view and
nothing else of the world. So each bot is compiled and cached apart, and only if it is used.
"""

from collections.abc import Callable
from typing import Any

from ..jit.calls import address_of, call_at, opaque_row, pointer, row_address
from ..jit.kernels import inlined, kernel
from ..jit.records import Record, Row, Table
from ..state.rules import Rules
from ..state.sizes import SizeClass
from ..view.build import ViewRow


class Controller(Record):
    """Who plays a seat."""

    routine: int  # an address from `link`; 0 if Python supplies the seat's actions
    settings: int
    memory: int  # the address of a record of the routine's own, which is zero as a game starts
    watched: bool  # a world stops once none of its watched seats is alive
    caretaker: bool  # a world stops for a seat that has gone inactive, until this is set
    wants_details: bool  # what `add_details` puts in a view, which costs time to copy
    stream: int  # the key of this seat's random numbers in this game


# An `@entry` that takes the rules, a view, the controller and its settings. It returns an action.
Routine = Callable[[Rules, ViewRow, Controller, Any], int]


def link(routine: Routine, sizes: SizeClass, settings: Table) -> tuple[int, int]:
    """The addresses of a routine and its one row of settings, which the caller must keep alive."""
    kinds = Rules, ViewRow, Controller, settings.dtype
    return address_of(routine, sizes, *kinds), row_address(settings)


def remembered(record: type[Row]) -> Callable[[Rules, Controller], Row]:
    """A kernel that gives a routine its seat's memory. `record` is its agent's `Memory`."""
    record_at = pointer(record)

    @inlined
    def memory_of(rules: Rules, controller: Controller) -> Row:
        return record_at(rules, controller.memory)

    return memory_of


@kernel
def consult(rules: Rules, view: ViewRow, controller: Controller) -> int:
    """The action that a seat's routine picks."""
    return call_at(controller.routine, (rules, view, controller, opaque_row(controller.settings)))
