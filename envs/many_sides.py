"""Batches in which the caller plays several sides of each game, so that more is learnt from it."""

from collections.abc import Callable, Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.seating import LEARNER
from fiefdom.agents.specs import AgentLike
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.positions import Position

from ._core.games import Core
from ._core.occupants import seat_names
from ._core.starts import NO_POSITIONS, Positions
from .batch import BatchEnv
from .options import EnvOptions, Specs
from .rewards import Integers
from .sides import scheduled_seats
from .single_agent import SingleAgentBatch


class SpreadBatch(SingleAgentBatch):
    """The learner has `seats` seats of each game, evenly spaced among bots. There are no teams."""

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        worlds: int,
        opponents: Specs,
        seats: int,
        **options: Unpack[EnvOptions],
    ) -> None:
        self.width = seats
        super().__init__(list(scenarios), worlds * seats, opponents, **options)

    def _count_seats(self, scenarios: Sequence[Scenario]) -> int:
        return self.width

    def _could_count_rounds(self) -> bool:
        return Core._could_count_rounds(self)  # its seats are rivals

    def _assign(self, seed: int, position: Position | None) -> list[int]:
        assignment = super()._assign(seed, position)
        first = assignment.index(LEARNER)
        scheduled = scheduled_seats(self.scenarios[self._book_of(seed, position)])
        for place in range(self.width):
            assignment[(first + place * scheduled // self.width) % scheduled] = LEARNER
        return assignment


class SelfPlayBatch(BatchEnv):
    """Every seat has a column. For each game, `line_up` gives each seat a holder.

    A holder is a number. If it is a place in `bots`, that bot plays, and the column may only wait.
    The caller plays all the others, and gives them what meaning it likes.
    """

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        worlds: int,
        bots: Sequence[AgentLike],
        line_up: Callable[[Scenario], Integers],
        **options: Unpack[EnvOptions],
    ) -> None:
        self._bots, self._line_up, self._lined_up = list(bots), line_up, list[Integers]()
        super().__init__(list(scenarios), worlds, **options)
        self.holders = np.full(self._shape, LEARNER, np.int64)  # by world and seat
        self._columns_held |= bool(bots)

    def abandon(self, worlds: NDArray[np.bool_]) -> None:
        """Let the next step start new games in these worlds."""
        self.step_state.done |= worlds

    def _place_bots(self, bots: Any) -> list[AgentLike]:
        self.agents = seat_names(self.task.seats)
        return self._bots

    def _assign(self, seed: int, position: Position | None) -> list[int]:
        self._lined_up.append(self._line_up(self.scenarios[self._book_of(seed, position)]))
        bots = range(len(self._bots))
        return [holder if holder in bots else LEARNER for holder in self._lined_up[-1].tolist()]

    def _shown(self, assignments: Integers) -> NDArray[np.bool_]:
        return np.ones(assignments.shape, bool)

    def _start(self, worlds: Integers, given: Positions = NO_POSITIONS) -> None:
        self._lined_up.clear()
        super()._start(worlds, given)
        self.holders[worlds] = np.reshape(self._lined_up, (-1, self.task.seats))
