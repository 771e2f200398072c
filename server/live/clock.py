"""Playing rounds in real time.

A step takes `step_seconds / speed` real seconds, and its rounds are spread evenly over them, so
that a remote agent has time for each of its turns. Only rounds move the game's clock: it stands
still while the server is down.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from ..database import logger
from .game import LiveGame
from .push import Listeners

CATCH_UP_SECONDS = 10  # of real time. A longer delay is not made up, or players would lose turns


@dataclass(frozen=True)
class ClockReading:
    second: int  # of the game
    round: int  # of this step's, counted from 0
    rounds: int
    speed: float  # the game's seconds in a real one
    paused: bool
    over: bool
    next_round_in: float  # real seconds


class Clock:
    def __init__(self, game: LiveGame, listeners: Listeners) -> None:
        self._game, self._listeners, settings = game, listeners, game.database.settings()
        self.speed: float = settings["speed"]
        self.paused: bool = settings["paused"]
        self.lag = 0.0  # real seconds by which the last round ended late
        self._left: float = settings.get("round_left", 1)  # the share of its time, while it stands
        self._changed, self._due = asyncio.Event(), time.monotonic() + self._left * self._interval

    def read(self) -> ClockReading:
        state, over = self._game.worlds.open(0), self._game.world.over
        rounds = int(state.rounds_played), int(state.step_rounds)
        left = self._share_left * self._interval
        return ClockReading(
            int(state.second), *rounds, self.speed, self.paused, over, round(left, 3)
        )

    def set(self, *, paused: bool | None = None, speed: float | None = None) -> None:
        paused, speed = self.paused if paused is None else paused, speed or self.speed
        if (paused, speed) != (self.paused, self.speed):
            left = self._share_left
            self._game.database.set(paused=paused, speed=speed)
            self.paused, self.speed = paused, speed
            self._start_interval(left)

    def store(self) -> None:
        """At a stop, so that a long round need not begin again."""
        self._game.database.set(round_left=self._share_left)

    def play_now(self) -> None:
        """A round ahead of its time. The next one has a whole interval."""
        self._play()
        self._start_interval(1)

    async def run(self) -> None:
        """Until the game is over, or the world has stopped."""
        self._start_interval(self._left)
        while not self._game.world.over and not self._game.database.fault:
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if self.paused else self._due - time.monotonic()):
                    await self._changed.wait()
            if not self._changed.is_set():
                self._play()
                now = time.monotonic()
                self.lag = now - self._due
                self._due = (now if self.lag > CATCH_UP_SECONDS else self._due) + self._interval
                self._listeners.tick()

    @property
    def _interval(self) -> float:
        rounds = int(self._game.worlds.open(0).step_rounds)
        return self._game.world.scenario.step_seconds / self.speed / max(1, rounds)

    @property
    def _share_left(self) -> float:
        return self._left if self.paused else max(0, self._due - time.monotonic()) / self._interval

    def _start_interval(self, share: float) -> None:
        self._left, self._due = share, time.monotonic() + share * self._interval
        self._changed.set()
        self._listeners.tick()

    def _play(self) -> None:
        """A round that fails may have been half played, so no other may follow it."""
        database = self._game.database
        try:
            if not self._game.world.over:
                self._game.play_round()
        except Exception:
            if not database.fault:
                logger.exception("a round has failed")
            database.stop("a round has failed")
            self._listeners.close()
