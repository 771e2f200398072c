"""One game in which seats are shown and paid only at their own turns, for the AEC environment."""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.rules import NEVER
from fiefdom.engine.worlds import NO_PAIRS
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.core import Report
from fiefdom.envs.pacing import to_move

Columns = NDArray[np.int64]


class TurnBatch(BatchEnv):
    """In sequential turns a round has one mover. To observe every seat after each would cost the
    square of their number, and would discount a seat's shaping by its rivals' turns.
    """

    def play_turn(self, actions: NDArray[np.int64]) -> tuple[Columns, Report]:
        """Play a round. Return the columns that are now `due`, and a report on those alone.

        `max_cycles` counts steps of the clock, in each of which every seat has had its turns.
        """
        self._take(actions)
        self._play(NO_PAIRS)
        worlds = self.seating.worlds
        cycles = worlds.headers["second"].item() // worlds.book_of(0).scenario.step_seconds
        late = cycles >= (self.max_cycles or NEVER)
        columns = self.due(late)
        report = self._pay(columns, 1 if late else NEVER)
        self._record_step()
        return columns, report

    def due(self, late: bool = False) -> Columns:
        """Those that have just finished, and those that are to move.

        If none is to move, the first that is still playing must wait for the clock.
        """
        seats, playing = self.seats[0], ~self.ledger.accounts.closed
        finished = late | (self.seating.worlds.table("players")["rank"][0, seats] > 0)
        asked = playing & ~finished & to_move(self.seating)[0, seats]
        if not asked.any():
            asked[np.flatnonzero(playing & ~finished)[:1]] = True
        return np.flatnonzero(asked | playing & finished)

    def look_at(self, column: int) -> Report:
        """What one column sees now. It pays nothing."""
        return self._glance(np.array([column], np.int64))
