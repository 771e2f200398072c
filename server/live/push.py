"""Waking the clients that listen for changes."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from ..errors import RequestError
from ..limits import MAX_STREAMS


class Listener(asyncio.Event):
    """Changes that come while it is busy are told of once."""

    has_news = False  # something has changed beside the clock
    closed = False


class Listeners:
    def __init__(self) -> None:
        self._by_account: dict[int, set[Listener]] = defaultdict(set)

    def check_room(self, account: int) -> None:
        if len(self._by_account.get(account, ())) >= MAX_STREAMS:
            message = f"the limit is {MAX_STREAMS} streams of events for one account; close one"
            raise RequestError(HTTPStatus.TOO_MANY_REQUESTS, message, 5)

    @contextmanager
    def listening(self, account: int) -> Iterator[Listener]:
        listener = Listener()
        listener.closed = len(self._by_account[account]) >= MAX_STREAMS
        self._by_account[account].add(listener)
        try:
            yield listener
        finally:
            self._by_account[account].discard(listener)
            if not self._by_account[account]:
                del self._by_account[account]

    def tick(self) -> None:
        for listener in self._of(None):
            listener.set()

    def tell(self, account: int | None = None) -> None:
        """Of news for one account, or for all."""
        for listener in self._of(account):
            listener.has_news = True
            listener.set()

    def close(self, account: int | None = None) -> None:
        """Those whose tokens still hold will connect again."""
        for listener in self._of(account):
            listener.closed = True
            listener.set()

    def _of(self, account: int | None) -> list[Listener]:
        if account is None:
            return [one for own in self._by_account.values() for one in own]
        return list(self._by_account.get(account, ()))
