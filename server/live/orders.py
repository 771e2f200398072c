"""The orders that people and remote agents have sent. Each waits for a turn, as a bot's would.

At a seat's turn, its oldest plain order is carried out; any that the rules now refuse end there.
With none, it is the first *planned* order that they allow. A plan waits until it is possible, and
while its city saves for it, it holds back that city's later plans.
"""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.actions.orders import Wait, parse_order
from fiefdom.engine.actions.verbs import Order, Research, Train, Upgrade
from fiefdom.engine.game.moves import encoded, give_encoded, submit_encoded
from fiefdom.engine.game.world import World
from fiefdom.engine.jit.records import Table
from fiefdom.engine.state.codes import Refusal
from fiefdom.engine.state.rows import HOUR

from ..database import Database
from ..errors import conflict, not_found
from ..limits import KEPT_ORDERS, MAX_WAITING_ORDERS

OrderState = Literal["waiting", "done", "refused", "cancelled"]
SAVING = (Refusal.TOO_POOR, Refusal.QUEUE_FULL)
UNREADY = (Refusal.NO_HOUSING, Refusal.NO_UPKEEP, Refusal.BUILDINGS_TOO_LOW, Refusal.NOT_RESEARCHED)
SHOWN_ORDERS = 10  # that have ended


@dataclass(frozen=True)
class Receipt:
    """An order, and what has become of it."""

    key: str
    order: Order
    planned: bool
    state: OrderState
    reason: str  # of a refusal
    second: int  # at which it came, or ended


class _Waiting(NamedTuple):
    id: int
    receipt: Receipt
    record: Table  # encoded once, since a round may look at thousands


def can_be_planned(order: Order, refusal: Refusal) -> bool:
    passing = not refusal or refusal in SAVING + UNREADY
    return passing and isinstance(order, Upgrade | Train | Research)


class OrderQueue:
    def __init__(self, database: Database, world: World) -> None:
        self._database, self._world, (self._worlds, _) = database, world, world.location
        self._waiting: dict[int, list[_Waiting]] = {}  # by seat, oldest first
        for row in database.rows("SELECT * FROM orders WHERE state = 'waiting' ORDER BY id"):
            self._queue(row["seat"], row["id"], _receipt(row))

    def earlier(self, seat: int, key: str, request: str) -> Receipt | None:
        """The order that this same request has made already, if it is a retry."""
        row = self._row(seat, key)
        if row and row["request"] != _digest(request):
            raise conflict(f"the key {key!r} was used for another order")
        return _receipt(row) if row else None

    def add(self, seat: int, key: str, request: str, order: Order, *, planned: bool) -> Receipt:
        if len(self._waiting.get(seat, ())) >= MAX_WAITING_ORDERS:
            raise conflict(f"{MAX_WAITING_ORDERS} orders are waiting already; cancel one")
        receipt = Receipt(key, order, planned, "waiting", "", self._world.second)
        with self._database.writing():
            row = self._database.write(
                "INSERT INTO orders VALUES (NULL, ?, ?, ?, ?, ?, 'waiting', '', ?)",
                *(seat, key, _digest(request), order.to_json(), planned, receipt.second),
            )
            self._database.write(
                "DELETE FROM orders WHERE seat = ? AND state != 'waiting' AND id <= "
                "(SELECT id FROM orders WHERE seat = ? ORDER BY id DESC LIMIT 1 OFFSET ?)",
                *(seat, seat, KEPT_ORDERS),
            )
        self._queue(seat, row, receipt)
        return receipt

    def find(self, seat: int, key: str) -> Receipt:
        if not (row := self._row(seat, key)):
            raise not_found(f"you have no order with the key {key!r}")
        return _receipt(row)

    def recent(self, seat: int) -> list[Receipt]:
        """The newest of those that have ended, and then all that wait."""
        rows = self._database.rows(
            "SELECT * FROM orders WHERE seat = ? AND state != 'waiting' ORDER BY id DESC LIMIT ?",
            *(seat, SHOWN_ORDERS),
        )
        return [*map(_receipt, rows[::-1]), *(one.receipt for one in self._waiting.get(seat, ()))]

    def has_plain_order(self, seat: int) -> bool:
        return any(not one.receipt.planned for one in self._waiting.get(seat, ()))

    def cancel(self, seat: int, key: str | None = None) -> None:
        """One that is waiting, or all."""
        with self._database.writing():
            for one in list(self._waiting.get(seat, ())):
                if key in (None, one.receipt.key):
                    self._end(seat, one, "cancelled")

    def submit(self, asked: NDArray[np.bool_], actions: NDArray[np.int64]) -> None:
        """Put among the next round's `actions` an order for each seat that is `asked`."""
        for seat in sorted(seat for seat in self._waiting if asked[seat]):
            if one := self._next(seat):
                actions[seat] = submit_encoded(self._worlds, 0, seat, one.receipt.order, one.record)
                self._end(seat, one, "done")

    def _next(self, seat: int) -> _Waiting | None:
        saving = set()
        for one in sorted(self._waiting[seat], key=lambda one: one.receipt.planned):
            order = one.receipt.order
            if order.city in saving:
                continue
            if not (refusal := give_encoded(self._worlds, 0, seat, one.record, apply=False)):
                return one
            if not (one.receipt.planned and can_be_planned(order, refusal)):
                self._end(seat, one, "refused", refusal.reason)
            elif refusal in SAVING and not self._stores_are_full(one.record):
                saving.add(order.city)
        return None

    def _stores_are_full(self, record: Table) -> bool:
        """Saving then brings the city no nearer, so a later plan may have to come first."""
        city = self._worlds.table("cities")[0, record["city"][0]]
        return bool((city["stock"] // HOUR >= city["storage"]).all())

    def _queue(self, seat: int, row: int, receipt: Receipt) -> None:
        waiting = _Waiting(row, receipt, encoded(self._worlds, 0, receipt.order))
        self._waiting.setdefault(seat, []).append(waiting)

    def _end(self, seat: int, ended: _Waiting, state: OrderState, reason: str = "") -> None:
        self._database.write(
            "UPDATE orders SET state = ?, reason = ?, second = ? WHERE id = ?",
            *(state, reason, self._world.second, ended.id),
        )
        if rest := [one for one in self._waiting.pop(seat) if one is not ended]:
            self._waiting[seat] = rest

    def _row(self, seat: int, key: str) -> Any:
        return self._database.row("SELECT * FROM orders WHERE seat = ? AND key = ?", seat, key)


def _digest(request: str) -> str:
    return hashlib.sha256(request.encode()).hexdigest()[:16]


def _receipt(row: Any) -> Receipt:
    facts = bool(row["planned"]), row["state"], row["reason"], row["second"]
    return Receipt(row["key"], _order_in(row["body"]), *facts)


@lru_cache(maxsize=4096)
def _order_in(body: str) -> Order:
    order = parse_order(body)
    assert not isinstance(order, Wait)
    return order
