"""Masks, and the way from an action to its order and its effect, by the verbs' own kernels."""

from collections.abc import Callable, Mapping
from typing import Any

from ..jit.kernels import inlined, kernel, unchecked
from ..jit.records import Array, clear
from ..mechanics.cities import settle
from ..state.codes import NONE, Ending, Refusal
from ..state.layout import State
from ..state.rows import Aims, CityRow, OrderRow
from ..state.rules import Action, Rules
from .table import VERBS

WAIT = 0
ORDERED = -1  # in place of an action: the exact order that was checked and left in the seat's row
Arguments = tuple[Any, ...]


def _switch(cases: Mapping[int, Callable[..., Any]]) -> Callable[[int, Arguments], Any]:
    """A kernel that calls the case of a verb with some arguments, and raises if there is none."""
    (own, case), *others = cases.items()
    code, rest = int(own), _switch(dict(others)) if others else None

    def last(verb: int, arguments: Arguments) -> Any:
        _ = (code,)[verb - code]  # an IndexError for any other: kernels have no `raise`
        return case(*arguments)

    def first(verb: int, arguments: Arguments) -> Any:
        return case(*arguments) if verb == code else rest(verb, arguments)  # type: ignore[misc]

    return inlined(first if rest else last)


def _in_turn(first: Callable[..., None], *others: Callable[..., None]) -> Callable[..., None]:
    """A kernel that writes these parts of a mask."""
    if not others:
        return first
    rest = _in_turn(*others)

    @inlined
    def write(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
        first(rules, city, aims, mask)
        rest(rules, city, aims, mask)

    return write


def _row_by_row(verb: int, allows: Callable[..., bool]) -> Callable[..., None]:
    @inlined
    def write(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
        for action in range(rules.first_action[verb], rules.first_action[verb + 1]):
            mask[action] = allows(rules, city, aims, rules.actions[action])

    return write


@inlined
def _subject_alone(
    rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow
) -> None:
    pass


_allows = _switch({code: verb.allows for code, verb in VERBS.items()})
_decode = _switch({code: verb.decode or _subject_alone for code, verb in VERBS.items()})
_check = _switch({code: verb.check for code, verb in VERBS.items()})
_apply = _switch({code: verb.apply for code, verb in VERBS.items()})
_mask = _in_turn(*(one.mask or _row_by_row(int(code), one.allows) for code, one in VERBS.items()))
_READING_AIMS = sum(verb.reads_aims << code for code, verb in VERBS.items())


@inlined
def reads_aims(rules: Rules, action: int) -> bool:
    return _READING_AIMS >> rules.actions[action].verb & 1 == 1


@kernel
def is_legal(rules: Rules, city: CityRow, aims: Aims, action: int) -> bool:
    row = rules.actions[action]
    return action == WAIT or bool(_allows(row.verb, (rules, city, aims, row)))


@unchecked
def write_mask(rules: Rules, city: CityRow, aims: Aims, mask: Array[int]) -> None:
    """`is_legal` for every action."""
    clear(mask)
    mask[WAIT] = True
    _mask(rules, city, aims, mask)


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: int, order: OrderRow) -> None:
    """Write the order that a legal action other than WAIT stands for, all but its city."""
    row = rules.actions[action]
    order.verb, order.subject, order.raid = row.verb, row.subject, False
    _decode(row.verb, (rules, city, aims, row, order))


@kernel
def check_order(rules: Rules, world: State, player: int, order: OrderRow) -> Refusal:
    """Say why `player` may not give `order`. No reason tells them what they could not know."""
    if world.ending != Ending.NOT_YET:
        return Refusal.GAME_OVER
    if order.city == NONE or world.cities[order.city].owner != player:
        return Refusal.NOT_YOUR_CITY
    city = world.cities[order.city]
    settle(rules, world, city)
    refusal: Refusal = _check(order.verb, (rules, world, city, order))
    return refusal


@kernel
def carry_out(rules: Rules, world: State, order: OrderRow) -> None:
    """Apply an order that was legal when its round began, to a settled city."""
    _apply(order.verb, (rules, world, world.cities[order.city], order))
