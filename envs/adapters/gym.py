"""The Gymnasium environments: one learner against bots, in one game or in many."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.world import World
from fiefdom.engine.state.seeds import check_seed

from .._core.fixed import refuse_change, refuse_reset_options
from .._core.games import StepRows
from ..options import MAX_CYCLES, EnvOptions
from ..single_agent import SingleAgentBatch
from .base import Adapter, info
from .rendering import render_metadata


class GymEnv(Adapter[SingleAgentBatch], gymnasium.Env[Any, Any]):
    """One game. See `SingleAgentBatch` for who sits where, and `BatchEnv` for the rest."""

    metadata = render_metadata()

    def __init__(
        self,
        scenario: Scenarios,
        opponents: AgentLike | list[AgentLike] | None = None,
        *,
        allies: AgentLike | list[AgentLike] | None = None,
        seat: int | None = None,
        mask_in_obs: bool = False,
        render_mode: str | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        batch = SingleAgentBatch(scenario, 1, opponents, seat, allies, **options)
        self._adapt(batch, mask_in_obs, render_mode)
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
        refuse_reset_options(options)
        seed = None if seed is None else check_seed(seed)
        report = self.batch.begin(seed)
        super().reset(seed=seed)
        self._done = False
        return self._unpack(report)

    @exclusive
    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """`action` is an index or a name."""
        if self._done:
            raise ResetNeeded("the game is over; call reset()")
        self._action[0, 0] = self.task.book.action_index(action)
        report = self.batch.advance(self._action)
        observation, details = self._unpack(report)
        accounts = report.accounts
        terminated, truncated = accounts.terminated.item(), accounts.truncated.item()
        self._done = terminated or truncated
        return observation, accounts.rewards.item(), terminated, truncated, details

    @exclusive
    def hand_over(self, seat: int | str, agent: AgentLike | None) -> tuple[Any, dict[str, Any]]:
        """See `BatchEnv.hand_over`; your seat is also called "learner". Returns as `reset` does."""
        return self._unpack(self.batch.lend(seat, agent, None))

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.action_masks().reshape(-1).astype(bool)

    def state(self) -> NDArray[np.float32]:
        """How the seats truly stand, the learner's first. For critics only."""
        return self.batch.state().reshape(-1)

    def render(self) -> Any:
        """The game as the learner knows it."""
        return self._screen.render(0, self.metadata)

    def close(self) -> None:
        self._close()

    def _unpack(self, report: StepRows) -> tuple[Any, dict[str, Any]]:
        self._screen.show(self.metadata)
        accounts, drawn = report.accounts, self.batch.seating.worlds.drawn.item()
        outcome, illegal_actions = accounts.outcome.item(), accounts.illegal_actions.item()
        return self._observation(report, 0), info(report.masks[0], outcome, illegal_actions, drawn)


class GymVectorEnv(Adapter[SingleAgentBatch], VectorEnv[Any, Any, Any]):
    """Many games in one engine call. It takes what `GymEnv` takes, and resets on the next step."""

    metadata = {**render_metadata(), "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: Scenarios,
        num_envs: int = 1,
        opponents: AgentLike | list[AgentLike] | None = None,
        *,
        allies: AgentLike | list[AgentLike] | None = None,
        seat: int | None = None,
        mask_in_obs: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        if max_episode_steps is not None:
            options["max_cycles"] = min(max_episode_steps, options.get("max_cycles") or MAX_CYCLES)
        batch = SingleAgentBatch(scenario, num_envs, opponents, seat, allies, **options)
        self._adapt(batch, mask_in_obs, render_mode)
        self.num_envs, self._everywhere = batch.num_envs, np.ones(batch.num_envs, bool)
        self.single_observation_space = self._seat_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @exclusive
    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        refuse_reset_options(options)
        report = self.batch.begin(seed)
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        return self._unpack(report)

    @exclusive
    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        report = self.batch.advance(self.batch.column_of(actions))
        observations, details = self._unpack(report)
        accounts = report.accounts
        ends = accounts.terminated.copy(), accounts.truncated.copy()
        return observations, accounts.rewards.copy(), *ends, details

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, each as likely as another. The seed fixes the draws."""
        return self.batch.sample_actions().reshape(-1)

    @exclusive
    def hand_over(
        self, seat: int | str, agent: AgentLike | None, worlds: ArrayLike | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """See `BatchEnv.hand_over`; your seat is also called "learner". Returns as `reset` does."""
        return self._unpack(self.batch.lend(seat, agent, worlds))

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.action_masks().reshape(self.num_envs, -1).astype(bool)

    def state(self) -> NDArray[np.float32]:
        """By game: how the seats truly stand, the learner's first. For critics only."""
        return self.batch.state().reshape(self.num_envs, -1)

    def render(self) -> Any:
        """Each game as its learner knows it. The window of "human" mode has the first."""
        if self.render_mode in (None, "human"):
            return self._screen.render(0, self.metadata)
        return tuple(self._screen.render(index, self.metadata) for index in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_screen"):  # Gymnasium 1.2 also closes one that failed to be made
            self._close()

    def _unpack(self, report: StepRows) -> tuple[Any, dict[str, Any]]:
        self._screen.show(self.metadata)
        numbers = report.accounts.outcome.copy(), report.accounts.illegal_actions.copy()
        details = info(report.masks, *numbers, self.batch.scenario_indices())
        present = {f"_{key}": self._everywhere.copy() for key in details}
        return self._observation(report, ...), details | present
