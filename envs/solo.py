"""A batch with one learner in each world, and opponents in all the other seats."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.seating import LEARNER, Seating, cast_around
from fiefdom.agents.specs import AgentLike, usual_opponents
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import Scenarios
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.options import EnvOptions


class SoloBatch(BatchEnv):
    """Unless `seat` is given, each game's seed picks the learner's.

    `opponents` is one spec, or a list that the other seats take in turn, from a start that the
    seed picks. So in a duel each game is against one of the list. Once `odds` is set, each seat
    draws from the list by those weights instead.
    Where either is None, the `learner` key of the scenario in play has its say.
    """

    odds: NDArray[np.float64] | None = None

    def __init__(
        self,
        scenario: Scenarios,
        num_worlds: int,
        opponents: AgentLike | list[AgentLike] | None,
        seat: int | None,
        **options: Unpack[EnvOptions],
    ) -> None:
        self._seat = seat
        super().__init__(scenario, num_worlds, opponents, **options)  # type: ignore[arg-type]

    @property
    def seating(self) -> Seating:
        """The worlds and who plays them, with no fog."""
        return self._seating

    def potentials(self) -> NDArray[np.float64]:
        """By world: the learner's potential, as of the last step."""
        return np.array(self._accounts["potential"][:, 0])

    def _hire(self, bots: Any) -> tuple[list[AgentLike], int]:
        specs, seats = list(bots) if isinstance(bots, list | tuple) else [bots], self.task.seats
        if not specs:
            raise InputError("opponents: name at least one")
        whole = isinstance(self._seat, int | np.integer) and not isinstance(self._seat, bool)
        if self._seat is not None and not (whole and self._seat in range(seats)):
            raise InputError(
                f"seat: expected a number from 0 to {seats - 1}, not {self._seat!r:.60}"
            )
        self.agents = ["learner"]
        self._opponents: list[Sequence[int]] = [range(len(specs))] * len(self.scenarios)
        return self._usual_opponents() if bots is None else specs, 1

    def _usual_opponents(self) -> list[AgentLike]:
        by_scenario = [usual_opponents(scenario) for scenario in self.scenarios]
        specs = list(dict.fromkeys(spec for own in by_scenario for spec in own))
        self._opponents = [[specs.index(spec) for spec in own] for own in by_scenario]
        return specs

    def _cast(self, seed: int) -> list[int]:
        turn, seat = divmod(seed, self.task.seats)
        drawn = self._seating.worlds.shelf.draw(seed)
        fixed = self.scenarios[drawn].learner.seat if self._seat is None else int(self._seat)
        seat = seat if fixed is None else fixed
        others = self._opponents[drawn]
        if self.odds is not None:
            draws = np.random.default_rng(seed).random(self.task.seats - 1)
            others = np.searchsorted(self.odds.cumsum() / self.odds.sum(), draws).tolist()
        return cast_around(self.task.seats, seat, LEARNER, others, turn)

    def column_of(self, actions: ArrayLike) -> NDArray[Any]:
        """One action for each game, in the shape that `step` takes."""
        chosen = np.array(actions)
        if chosen.shape != (self.num_worlds,) or chosen.dtype.kind not in "iu":
            raise InputError(
                f"actions are integers of shape ({self.num_worlds},), "
                f"not {chosen.dtype} of shape {chosen.shape}"
            )
        return chosen[:, None]
