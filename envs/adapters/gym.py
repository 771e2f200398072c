"""The Gymnasium environment: one learner against bots, in one game."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.moves import read_move
from fiefdom.engine.game.world import World
from fiefdom.engine.state.seeds import check_seed

from .._core.attributes import refuse_change, start_of
from .._core.moves import step_moves
from .._core.step_state import StepRows
from ..options import SingleAgentOptions, Specs
from ..single_agent import SingleAgentBatch
from .base import SingleAgentAdapter, render_metadata


class GymEnv(SingleAgentAdapter, gymnasium.Env[Any, Any]):
    """One game. See `SingleAgentBatch` for who sits where, and `BatchEnv` for the rest."""

    metadata = render_metadata()

    def __init__(
        self, scenario: Scenarios, opponents: Specs = None, **options: Unpack[SingleAgentOptions]
    ) -> None:
        self._make_batch(SingleAgentBatch, scenario, 1, opponents, **options)
        self.observation_space = self._seat_space()
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self._action, self._done = np.zeros((1, 1), np.int64), False

    @property
    def world(self) -> World:
        return self.batch.world(0)

    @property
    def seat(self) -> int:
        """The learner's seat in the current game."""
        return int(self.batch.seats[0, 0])

    @seat.setter
    def seat(self, seat: int) -> None:
        refuse_change("seat")

    @exclusive
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        seed = None if seed is None else check_seed(seed)
        step = self.batch.reset_rows(seed, start=start_of(options))
        super().reset(seed=seed)
        self._done, [self._lasting] = False, self._lasting_infos()
        return self._unpack(step)

    @exclusive
    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """`action` is an index, a name, an exact order or a `Wait`."""
        if self._done:
            raise ResetNeeded("the game is over; call reset()")
        if isinstance(move := read_move(self.task.book, action), int):
            self._action[0, 0] = move
            step = self.batch.step_checked(self._action)
        else:
            step = step_moves(self.batch, [move])
        observation, details = self._unpack(step)
        results = step.results
        self._done = done = results["done"].item()
        terminated = done and results["terminated"].item()
        return observation, results["reward"].item(), terminated, done and not terminated, details

    def _unpack(self, step: StepRows) -> tuple[Any, dict[str, Any]]:
        self._show()
        info, results = self._lasting.copy(), step.results
        info["action_mask"], info["outcome"] = step.masks[0], results["outcome"].item()
        info["illegal_actions"] = results["illegal_actions"].item()
        return self._observation(step, 0), info
