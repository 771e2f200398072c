"""For the AEC environment: a game whose seats are shown and rewarded only at their own turns."""

from collections.abc import Mapping

import numpy as np

from fiefdom.agents.seating import LEARNER
from fiefdom.engine.game.moves import Move
from fiefdom.engine.state.rules import NEVER

from ..rewards import Integers
from .absences import to_move
from .games import Core
from .moves import play_moves
from .step_state import StepRows


class SequentialGame:
    """In sequential turns a round has one mover. To observe every seat after each would cost the
    square of their number, and would discount a seat's shaping by its rivals' turns.
    """

    def __init__(self, batch: Core) -> None:
        self._batch, self._first_second = batch, batch.seating.worlds.headers["second"].item()
        self._standing: tuple[int, int] | None = None  # while this holds, no seat finishes

    def play_turn(self, chosen: Mapping[int, Move]) -> tuple[Integers, StepRows]:
        """Play vetted moves, by column. Return the columns now `due`, and a row for each.

        There are several when a list of scenarios has drawn one with simultaneous turns.
        `max_cycles` counts steps of the clock, in each of which every seat has had its turns.
        """
        batch, state, worlds = self._batch, self._batch.step_state, self._batch.seating.worlds
        state.pending[0] = True
        state.ages[0] += 1
        play_moves(batch, chosen, self._is_late)
        header, late = worlds.headers[0], self._is_late()
        before, self._standing = self._standing, (header["players_alive"], header["ending"])
        movers = worlds.table("movers")[0, : header["mover_count"]]
        alone = len(movers) == 1 and batch.seating.sitting[0, movers[0]] == LEARNER
        if alone and before == self._standing and not late:
            columns = state.seats.searchsorted(movers)
        else:
            columns = self.due(late)
        step = batch._update(columns, 1 if late else NEVER)
        if batch._recording:
            batch._recording.after_step(batch._occupants, state)
        return columns, step

    def due(self, late: bool = False) -> Integers:
        """Those that have just finished, and those that are to move.

        If none is to move, the first that is still playing must wait for the clock.
        """
        seating, state = self._batch.seating, self._batch.step_state
        seats, playing = state.seats, ~state.results["done"]
        finished = late | (seating.worlds.table("players")["rank"][0, seats] > 0)
        asked = playing & ~finished & to_move(seating)[0, seats]
        if not asked.any():
            asked[np.flatnonzero(playing & ~finished)[:1]] = True
        return np.flatnonzero(asked | playing & finished)

    def _is_late(self) -> bool:
        worlds = self._batch.seating.worlds
        seconds = worlds.headers["second"].item() - self._first_second
        cycles: int = seconds // worlds.book_of(0).scenario.step_seconds
        return cycles >= (self._batch.max_cycles or NEVER)
