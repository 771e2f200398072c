"""One game in which seats are shown and paid only at their own turns, for the AEC environment."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.seating import LEARNER
from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.game.worlds import NO_PAIRS
from fiefdom.engine.state.rules import NEVER

from ..batch import BatchEnv
from .absences import to_move
from .games import StepRows

Columns = NDArray[np.int64]


class TurnBatch(BatchEnv):
    """In sequential turns a round has one mover. To observe every seat after each would cost the
    square of their number, and would discount a seat's shaping by its rivals' turns.
    """

    _standing: tuple[int, int] | None = None  # while this holds, no seat finishes

    def play_turn(self, chosen: Mapping[int, int]) -> tuple[Columns, StepRows]:
        """Play actions that are by column. Return the columns now `due`, and a report on them.

        There are several when a list of scenarios has drawn one with simultaneous turns.
        `max_cycles` counts steps of the clock, in each of which every seat has had its turns.
        """
        step_state, worlds = self.step_state, self.seating.worlds
        for column, action in chosen.items():
            step_state.actions[0, step_state.seats[column]] = action
        step_state.pending[0] = True
        step_state.ages[0] += 1
        self._play(NO_PAIRS)
        for column in chosen:
            step_state.actions[0, step_state.seats[column]] = WAIT
        header = worlds.headers[0]
        cycles = header["second"] // worlds.book_of(0).scenario.step_seconds
        late = bool(cycles >= (self.max_cycles or NEVER))
        before, self._standing = self._standing, (header["players_alive"], header["ending"])
        movers = worlds.table("movers")[0, : header["mover_count"]]
        alone = len(movers) == 1 and self.seating.sitting[0, movers[0]] == LEARNER
        if alone and before == self._standing and not late:
            columns = step_state.seats.searchsorted(movers)
        else:
            columns = self.due(late)
        report = self._pay(columns, 1 if late else NEVER)
        self._record_step()
        return columns, report

    def due(self, late: bool = False) -> Columns:
        """Those that have just finished, and those that are to move.

        If none is to move, the first that is still playing must wait for the clock.
        """
        seats, playing = self.seats[0], ~self.step_state.accounts.closed
        finished = late | (self.seating.worlds.table("players")["rank"][0, seats] > 0)
        asked = playing & ~finished & to_move(self.seating)[0, seats]
        if not asked.any():
            asked[np.flatnonzero(playing & ~finished)[:1]] = True
        return np.flatnonzero(asked | playing & finished)

    def look_at(self, column: int) -> StepRows:
        """What one column sees now. It pays nothing."""
        return self._glance(np.array([column], np.int64))

    def _start(self, worlds: Columns) -> None:
        super()._start(worlds)
        self._standing = None
