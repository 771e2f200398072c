"""The Gymnasium vector environment: one learner against bots, in many games."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive

from .._core.attributes import refuse_reset_options
from .._core.games import StepRows
from ..options import MAX_CYCLES, SingleAgentOptions, Specs
from ..single_agent import SingleAgentBatch
from .base import SingleAgentAdapter, info, render_metadata


class GymVectorEnv(SingleAgentAdapter, VectorEnv[Any, Any, Any]):
    """Many games in one engine call. It takes what `GymEnv` takes, and resets on the next step."""

    metadata = {**render_metadata(), "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: Scenarios,
        num_envs: int = 1,
        opponents: Specs = None,
        *,
        max_episode_steps: int | None = None,
        **options: Unpack[SingleAgentOptions],
    ) -> None:
        if max_episode_steps is not None:
            options["max_cycles"] = min(max_episode_steps, options.get("max_cycles") or MAX_CYCLES)
        self._make_batch(SingleAgentBatch, scenario, num_envs, opponents, **options)
        self.num_envs, self._shape = self.batch.num_envs, (self.batch.num_envs,)
        self._everywhere = np.ones(self.num_envs, bool)
        self.single_observation_space = self._seat_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @exclusive
    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        refuse_reset_options(options)
        step = self.batch.reset_rows(seed)
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        return self._unpack(step)

    @exclusive
    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        step = self.batch.step_rows(self.batch.column_of(actions))
        observations, details = self._unpack(step)
        ends = step.results["terminated"].copy(), step.results["truncated"].copy()
        return observations, step.results["reward"].copy(), *ends, details

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as another. The seed fixes the draws."""
        return self.batch.sample_actions().reshape(-1)

    def render(self) -> Any:
        """Each game as its learner knows it. The window of "human" mode has the first."""
        if self.render_mode in (None, "human"):
            return self._show()
        return tuple(map(self._render, range(self.num_envs)))

    def close(self, **_: Any) -> None:
        if hasattr(self, "batch"):  # Gymnasium 1.2 also closes one that failed to be made
            super().close()
        self.closed = True

    def _unpack(self, step: StepRows) -> tuple[Any, dict[str, Any]]:
        numbers = step.results["outcome"].copy(), step.results["illegal_actions"].copy()
        details = info(step.masks, *numbers, self.batch.scenario_indices())
        present = {f"_{key}": self._everywhere.copy() for key in details}
        return super()._unpack(step), details | present
