"""Every limit on what a client may send, and how often."""

import math
import time
from collections import Counter
from collections.abc import Hashable
from http import HTTPStatus
from typing import NamedTuple

from fiefdom.configs.errors import InputError

from .errors import RequestError

MAX_BODY_BYTES = 128 * 1024
MAX_NAME = 24  # characters, of a player, a city or a token
MIN_PASSWORD, MAX_PASSWORD = 8, 256
MAX_MESSAGE = 2000
MAX_ACCOUNTS = 50_000
MAX_TOKENS = 10  # of one account: so many named ones, and so many sessions
MAX_STREAMS = 8  # of events, open for one account
MAX_WAITING_ORDERS = 20  # of one seat
MAX_HASHES = 16  # of passwords, that may wait their turn
MIN_SPEED, MAX_SPEED = 0.01, 10**6
KEPT_ORDERS = 200  # of one seat, once they have ended. A retry is recognised for so long
KEPT_LOG_LINES = 100_000
PAGE = 50  # rows in one answer
SESSION_SECONDS = 30 * 86_400


class Rate(NamedTuple):
    most: int
    seconds: int
    things: str


REQUESTS = Rate(200, 10, "requests")  # by account, or by address without one
MESSAGES = Rate(20, 60, "messages")
DAILY_MESSAGES = Rate(1000, 86_400, "messages")  # all are kept, so this spares the disk
SIGN_INS = Rate(120, 60, "sign-ins from one address")  # a whole class may have one address
GUESSES = Rate(10, 600, "wrong passwords for one name from one address")
SPREAD_GUESSES = Rate(200, 600, "wrong passwords for one name")
REGISTRATIONS = Rate(100, 3600, "registrations from one address")
IMAGINED_SEATS = Rate(40_000, 60, "seats of imagined worlds")


def check_speed(speed: float) -> float:
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise InputError(f"a speed is from {MIN_SPEED} to {MAX_SPEED:,}, not {speed:g}")
    return speed


class RateLimiter:
    """It counts in fixed windows, and forgets each as it ends, so its memory stays small."""

    def __init__(self) -> None:
        self._windows: dict[Rate, tuple[float, Counter[Hashable]]] = {}

    def spend(self, rate: Rate, who: Hashable, count: int = 1) -> None:
        """Raise, and count nothing, if that would pass the limit. A negative count refunds."""
        now = time.monotonic()
        if rate not in self._windows or self._windows[rate][0] <= now:
            self._windows[rate] = now + rate.seconds, Counter()
        end, spent = self._windows[rate]
        if spent[who] + count > rate.most:
            wait = math.ceil(end - now)
            raise RequestError(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"the limit is {rate.most:,} {rate.things} in {rate.seconds:,} s; "
                f"try again in {wait:,} s",
                wait,
            )
        spent[who] = max(0, spent[who] + count)
