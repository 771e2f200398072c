"""One game in which seats are shown and paid only at their own turns, for the AEC environment."""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.rules import NEVER
from fiefdom.engine.worlds import NO_PAIRS
from fiefdom.envs.batch import BatchEnv, Sight, Step
from fiefdom.envs.pacing import to_move

Columns = NDArray[np.int64]


class TurnBatch(BatchEnv):
    """In sequential turns a round has one mover. To observe every seat after each would cost the
    square of their number, and would discount a seat's shaping by its rivals' turns.
    """

    def play_turn(self, actions: NDArray[np.int64]) -> tuple[Columns, Step]:
        """Play a round. Return the columns that are now `due`, and a step of those alone.

        `max_cycles` counts steps of the clock, in each of which every seat has had its turns.
        """
        self._ages += 1
        self._play(actions, np.ones(1, bool), NO_PAIRS)
        worlds = self.seating.worlds
        cycles = worlds.headers["second"].item() // worlds.book_of(0).scenario.step_seconds
        late = cycles >= (self.max_cycles or NEVER)
        columns = self.due(late)
        accounts = self._accounts.take(columns, axis=1)
        step = self._report(self._observe(columns), accounts, slice(None), 1 if late else NEVER)
        self._accounts[:, columns] = accounts
        self._done[:] = self._accounts["done"].all()
        if self._recording:
            self._recording.after_step(self._roster, step.first, self._done)
        return columns, step

    def due(self, late: bool = False) -> Columns:
        """Those that have just finished, and those that are to move.

        If none is to move, the first that is still playing must wait for the clock.
        """
        seats, playing = self.seats[0], ~self._accounts["done"][0]
        finished = late | (self.seating.worlds.table("players")["rank"][0, seats] > 0)
        asked = playing & ~finished & to_move(self.seating)[0, seats]
        if not asked.any():
            asked[np.flatnonzero(playing & ~finished)[:1]] = True
        return np.flatnonzero(asked | playing & finished)

    def look_at(self, column: int) -> Step:
        """What one column sees now. It pays nothing."""
        columns = np.array([column])
        return self._glance(self._observe(columns), self._accounts.take(columns, axis=1))

    def _observe(self, columns: Columns) -> Sight:
        return self._see((np.zeros(len(columns), np.int64), self.seats[0, columns]))
