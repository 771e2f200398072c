"""The `record` option: a replay of each episode of some of a batch's worlds."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.configs.errors import InputError
from fiefdom.engine.world import World
from fiefdom.viewer.replays.folders import ReplayFolder
from fiefdom.viewer.replays.recorder import Entrant, Named, record
from fiefdom.viewer.replays.scripts import Script

_CALLER = Entrant("learner", "learner")


def occupants(seating: Seating, world: int) -> list[Named]:
    """Who plays each seat of one world."""
    return [_CALLER if who == LEARNER else seating.agents[who] for who in seating.cast[world]]


class Recording:
    def __init__(self, folder: str | Path, worlds: Sequence[int], count: int) -> None:
        chosen = list(worlds) if isinstance(worlds, Iterable) else []
        if not chosen or not all(
            isinstance(w, int | np.integer) and 0 <= w < count for w in chosen
        ):
            raise InputError(
                f"record_worlds is a list of numbers from 0 to {count - 1}, not {worlds!r:.60}"
            )
        self.worlds: NDArray[Any] = np.unique(chosen)
        self._folder, self._unwritten = ReplayFolder(folder), np.zeros(count, bool)

    def after_step(self, seating: Seating, first: NDArray[Any], done: NDArray[Any]) -> None:
        """`first` and `done` are the step's flags, by world."""
        self._unwritten[self.worlds] = ~first[self.worlds]
        self.write(seating, np.flatnonzero(done))

    def write(self, seating: Seating, worlds: NDArray[Any]) -> None:
        """Write the games in these worlds, unless no step has been taken since the last time."""
        for index in worlds[self._unwritten[worlds]].tolist():
            self._unwritten[index] = False
            script = Script.of(World.within(seating.worlds, index))
            self._folder.add(record(script, occupants(seating, index)))
