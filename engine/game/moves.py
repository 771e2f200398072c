"""What a player does with a turn: an action, an exact order, or a `Wait`.

An order that takes a turn is checked as its round begins, and is then carried out among the other
players' actions. One that the rules refuse is a wait, and is counted as a masked action is.
"""

from collections.abc import Mapping

import numpy as np

from ..actions.dispatch import ORDERED, WAIT
from ..actions.orders import OrderRefusedError, Wait, encode_order, parse_order
from ..actions.verbs import Order
from ..jit.records import Table
from ..round import entries
from ..state.codes import Refusal
from ..tables.rulebook import Rulebook
from .worlds import Worlds

Move = int | Order | Wait
_INTEGERS = int, np.integer


def read_move(book: Rulebook, given: object) -> Move:
    """From an action's index or name, or from an order or its JSON."""
    if isinstance(given, _INTEGERS):  # first, since the other tests are slow
        return book.action_index(given)
    if isinstance(given, Order | Wait | Mapping):
        return parse_order(given)
    if isinstance(given, str) and given.lstrip().startswith("{"):
        return parse_order(given)
    return book.action_index(given)


def give_order(worlds: Worlds, index: int, seat: int, order: Order, *, apply: bool) -> Refusal:
    """Check an order, and if `apply` carry it out at once."""
    return give_encoded(worlds, index, seat, encoded(worlds, index, order), apply=apply)


def give_encoded(worlds: Worlds, index: int, seat: int, record: Table, *, apply: bool) -> Refusal:
    """The same for an order that has been `encoded` as `record`."""
    table = worlds.book_of(index).table
    return Refusal(entries.give_order(table, worlds.buffers[index], seat, record, apply))


def vet(worlds: Worlds, index: int, seat: int, move: Move, *, strict: bool = False) -> None:
    """Raise for a mover's order that is malformed, not for their city or, if `strict`, refused."""
    if isinstance(move, int | Wait) or not is_mover(worlds, index, seat):
        return
    refusal = give_order(worlds, index, seat, move, apply=False)
    if refusal == Refusal.NOT_YOUR_CITY or (refusal and strict):
        raise OrderRefusedError(move, refusal)


def submit(worlds: Worlds, index: int, seat: int, move: Move) -> int:
    """The action to play for `move` in the next round. Nothing else may happen before that."""
    if isinstance(move, int):
        return move
    if isinstance(move, Wait) or not is_mover(worlds, index, seat):
        return WAIT
    return submit_encoded(worlds, index, seat, move, encoded(worlds, index, move))


def submit_encoded(worlds: Worlds, index: int, seat: int, order: Order, record: Table) -> int:
    """The same for a mover's order, which has been `encoded` as `record`."""
    refusal, seats = give_encoded(worlds, index, seat, record, apply=False), worlds.table("seats")
    worlds.note_intervention(index, mover=seat, order=order.model_dump())
    if refusal:
        seats["illegal_actions"][index, seat] += 1
        return WAIT
    seats["order"][index, seat] = record[0]
    return ORDERED


def is_mover(worlds: Worlds, index: int, seat: int) -> bool:
    return bool(worlds.table("players")["turns_left"][index, seat] > 0)


def encoded(worlds: Worlds, index: int, order: Order) -> Table:
    book = worlds.book_of(index)
    return encode_order(book.scenario.game, book.rules, worlds.open(index), order)
