"""The `record` option: a replay of each episode of some of a batch's worlds."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.engine.game.world import World
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.folders import ReplayFolder
from fiefdom.viewer.replays.recorder import record

from .occupants import Occupants
from .step_state import StepState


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

    def after_step(self, occupants: Occupants, state: StepState) -> None:
        self._unwritten[self.worlds] = state.ages[self.worlds] > 0
        self.write(occupants, np.flatnonzero(state.done))

    def write(self, occupants: Occupants, worlds: NDArray[Any]) -> None:
        """Write the games in these worlds, unless no step has been taken since the last time."""
        for index in worlds[self._unwritten[worlds]].tolist():
            self._unwritten[index] = False
            script = ActionLog.of(World.within(occupants.seating.worlds, index))
            self._folder.add(record(script, occupants.occupants(index)))
