"""A recorded game. It holds what happened at every step, so showing it never runs the rules."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.files import user_path
from fiefdom.engine.game.history import JournalEntry
from fiefdom.engine.game.values import Army, City
from fiefdom.engine.game.world import Knowledge, World

from .action_log import ActionLog
from .files import read_replay, write_replay
from .header import Header
from .state import ReplayState
from .tables import KEYS, Rows, holding

SERIES = ("points", "income", "army", "cities")


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """Step 0 is the start, and step `header.steps` is the world as the game ended or was left.

    `tables` holds NumPy structured arrays, which the manual describes.
    """

    header: Header
    tables: dict[str, Rows]

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls(*read_replay(user_path(path)))

    def save(self, path: str | Path) -> None:
        write_replay(user_path(path), self.header, self.tables)

    def at(self, table: str, step: int) -> Rows:
        """The rows of a span table that hold at `step`."""
        if table not in KEYS:
            raise InputError(unknown("span table", table, KEYS))
        return holding(self.tables[table], self._step(step))

    def series(self, name: str) -> NDArray[np.int64]:
        """By step and player: their "points", "income", "army" or "cities"."""
        if name not in SERIES:
            raise InputError(unknown("series", name, SERIES))
        rows = self.tables["standings"]
        by_player = np.repeat(rows[name].astype(np.int64), rows["until"] - rows["step"])
        return by_player.reshape(len(self.header.players), -1).T

    def cities(self, step: int) -> list[City]:
        """What `World.cities` gave at that step."""
        return self._state(step).cities()

    def armies(self, step: int) -> list[Army]:
        """What `World.armies` gave at that step."""
        return self._state(step).armies()

    def knowledge(self, player: int, step: int) -> Knowledge:
        """What `World.knowledge` gave at that step."""
        return self._state(step).knowledge(_up_to("a player", player, len(self.header.players) - 1))

    def ground(self, step: int) -> NDArray[np.uint8]:
        """What `World.atlas().ground` gave at that step. Without terrain, all zeros."""
        return self._state(step).ground().reshape(self.header.map_size, -1)

    def position(self, step: int) -> World:
        """The game as it stood at that step, to play on from. This runs the rules up to there."""
        second = self.tables["clock"]["second"][self._step(step)]
        log = ActionLog.replayed(self.header, self.tables)
        world = log.start(journal=False)
        for _ in log.play(world):
            if step < self.header.steps and world.second >= second:
                break
        recorded = second, self.cities(step), self.armies(step)
        if (world.second, world.cities(), world.armies()) != recorded:
            raise InputError(
                f"this Fiefdom does not play the game up to step {step} as it was recorded; "
                "fiefdom watch --verify says where it differs"
            )
        return world

    def journal(self) -> list[JournalEntry]:
        """All that happened, with no fog."""
        return self._state(self.header.steps).journal()

    def __repr__(self) -> str:
        header = self.header
        return f"<Replay {header.name}, seed {header.seed}, {header.steps} steps>"

    def _state(self, step: int) -> ReplayState:
        return ReplayState(self.header, self.tables, self._step(step))

    def _step(self, step: int) -> int:
        return _up_to("a step", step, self.header.steps)


def _up_to(what: str, number: Any, most: int) -> int:
    if not isinstance(number, int | np.integer) or not 0 <= number <= most:
        raise InputError(f"{what} is a number from 0 to {most}, not {number!r:.60}")
    return int(number)
