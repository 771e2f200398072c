"""A native Stable-Baselines3 `VecEnv`: many games in one engine call, reset on the same step."""

import time
from collections.abc import Iterable
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive

from .._core.fixed import refuse_reset_options
from .._core.games import StepRows
from ..options import EnvOptions
from ..single_agent import SingleAgentBatch
from .base import Adapter
from .rendering import render_metadata

with needs_extra("train", "a Stable-Baselines3 environment"):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import VecEnv

Indices = None | int | Iterable[int]


class SB3VecEnv(VecEnv, Adapter[SingleAgentBatch]):
    """It takes what `GymEnv` takes. A finished game's info has "episode", as `Monitor` gives."""

    def __init__(
        self,
        scenario: Scenarios = "duel",
        num_envs: int = 1,
        opponents: AgentLike | list[AgentLike] | None = None,
        *,
        allies: AgentLike | list[AgentLike] | None = None,
        seat: int | None = None,
        mask_in_obs: bool = False,
        render_mode: str | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        batch = SingleAgentBatch(scenario, num_envs, opponents, seat, allies, **options)
        self._adapt(batch, mask_in_obs, render_mode)
        actions: gymnasium.Space[Any] = gymnasium.spaces.Discrete(len(self.action_names))
        super().__init__(self.batch.num_envs, self._seat_space(), actions)
        self.metadata = render_metadata()
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._began = time.monotonic()

    @exclusive
    def reset(self) -> Any:
        report = self.batch.begin(self._seeds[0])  # SB3's others, that plus 1, 2, ..., overlap
        self._reset_seeds()
        self._returns[:] = self._lengths[:] = 0
        self._screen.show(self.metadata)
        return self._observation(report, ...)

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        for one in options if isinstance(options, list) else [options]:
            refuse_reset_options(one)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = self.batch.column_of(actions)

    @exclusive
    def step_wait(self) -> Any:
        batch, report = self.batch, self.batch.advance(self._actions)
        rewards, done = report.accounts.rewards.copy(), batch.step_state.done.repeat(batch.width)
        self._returns += rewards
        self._lengths += 1
        self._screen.show(self.metadata)
        infos = self._infos(report)
        if len(finished := done.nonzero()[0]):
            for row in finished.tolist():
                infos[row] |= self._close_episode(report, row)
            fresh = batch.begin_in(batch.step_state.done.nonzero()[0])
            report.features[finished], report.masks[finished] = fresh.features, fresh.masks
            if report.maps is not None:
                report.maps[finished] = fresh.maps
        return self._observation(report, ...), rewards, done, infos

    @exclusive
    def hand_over(
        self, seat: int | str, agent: AgentLike | None, worlds: ArrayLike | None = None
    ) -> Any:
        """See `BatchEnv.hand_over`; your seat is also called "learner". Returns as `reset` does."""
        return self._observation(self.batch.lend(seat, agent, worlds), ...)

    def action_masks(self) -> NDArray[np.bool_]:
        return self.batch.action_masks().reshape(self.num_envs, -1).astype(bool)

    def state(self) -> NDArray[np.float32]:
        """By game: how the seats truly stand, the learner's first. For critics only."""
        return self.batch.state().reshape(self.num_envs, -1)

    def render(self, mode: str | None = None) -> Any:
        """Pictures are of all games, in tiles. Text and the window show the first game."""
        if self.render_mode == "rgb_array" or mode not in (None, self.render_mode):
            return super().render(mode)
        return self._screen.render(0, self.metadata)

    def get_images(self) -> list[NDArray[np.uint8]]:
        """Each game as its learner knows it."""
        return [self._screen.frame(index) for index in range(self.num_envs)]

    def close(self) -> None:
        self._close()

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        if attr_name == "world":
            return [self.batch.world(row // self.batch.width) for row in self._get_indices(indices)]
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """The games share their attributes, so one can be set only for them all."""
        if {*self._get_indices(indices)} != {*range(self.num_envs)}:
            raise InputError(f"the games share their attributes, so set {attr_name} for them all")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> Any:
        """Call "action_masks" or "state", and return the rows of the games in `indices`."""
        if method_name not in ("action_masks", "state"):
            raise AttributeError(f"the games have no method {method_name!r} of their own")
        rows = getattr(self, method_name)(*args, **kwargs)
        return rows if indices is None else rows[list(self._get_indices(indices))]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        """It does the work of `Monitor`, so it answers to that."""
        return [issubclass(Monitor, wrapper_class)] * len(list(self._get_indices(indices)))

    def _infos(self, report: StepRows) -> list[dict[str, Any]]:
        accounts = report.accounts
        columns = accounts.outcome, accounts.illegal_actions, self.batch.scenario_indices()
        return [
            {"outcome": outcome, "illegal_actions": count, "scenario_index": drawn}
            for outcome, count, drawn in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def _close_episode(self, report: StepRows, index: int) -> dict[str, Any]:
        seconds = round(time.monotonic() - self._began, 6)
        episode = {"r": float(self._returns[index]), "l": int(self._lengths[index]), "t": seconds}
        self._returns[index] = self._lengths[index] = 0
        last = self._observation(report, index, fresh=True)
        return {
            "episode": episode,
            "terminal_observation": last,
            "TimeLimit.truncated": bool(report.accounts.truncated[index]),
        }


sb3_vec_env = SB3VecEnv
