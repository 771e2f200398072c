"""A native Stable-Baselines3 `VecEnv`: many games in one engine call, reset on the same step."""

import time
from collections.abc import Iterable
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive

from .._core.attributes import start_of
from .._core.step_state import StepRows
from ..options import SingleAgentOptions, Specs
from ..single_agent import SingleAgentBatch
from .base import SingleAgentAdapter, render_metadata

with needs_extra("train", "a Stable-Baselines3 environment"):
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import VecEnv

Indices = None | int | Iterable[int]


class SB3VecEnv(SingleAgentAdapter, VecEnv):
    """A Stable-Baselines3 `VecEnv`. A finished game's info has "episode", as `Monitor` gives."""

    def __init__(
        self,
        scenario: Scenarios = "duel",
        num_envs: int = 1,
        opponents: Specs = None,
        **options: Unpack[SingleAgentOptions],
    ) -> None:
        self._make_batch(SingleAgentBatch, scenario, num_envs, opponents, **options)
        actions: gymnasium.Space[Any] = gymnasium.spaces.Discrete(len(self.action_names))
        super().__init__(self.batch.num_envs, self._seat_space(), actions)
        self.metadata, self._shape = render_metadata(), (self.num_envs,)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._began = time.monotonic()

    @exclusive
    def reset(self) -> Any:
        starts = [start_of(options) for options in self._options[:: self.batch.width]]
        # SB3's other seeds, the first plus 1, 2, ..., would overlap between runs.
        step = self.batch.reset_rows(self._seeds[0], start=starts)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return self._unpack(step)

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        """For the next `reset`. Positions are checked and copied now."""
        each = options if isinstance(options, list) else [options] * self.num_envs
        if len(each) != self.num_envs:
            raise InputError(f"expected options for {self.num_envs} games, not for {len(each)}")
        batch, starts = self.batch, [*map(start_of, each)][:: self.batch.width]
        positions = batch.read_starts(range(batch.num_worlds), starts)
        self._options = [{"world": positions.get(row // batch.width)} for row in range(len(each))]

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = self.batch.column_of(actions)

    @exclusive
    def step_wait(self) -> Any:
        batch, step = self.batch, self.batch.step_rows(self._actions)
        rewards, done = step.results["reward"].copy(), batch.step_state.done.repeat(batch.width)
        self._returns += rewards
        self._lengths += 1
        self._show()
        infos = self._infos(step)
        if len(finished := done.nonzero()[0]):
            for row in finished.tolist():
                infos[row] |= self._close_episode(step, row)
            self._restart_into(step, done)
        return self._observation(step, ...), rewards, done, infos

    def render(self, mode: str | None = None) -> Any:
        """Pictures are of all games, in tiles. Text and the window show the first game."""
        if self.render_mode == "rgb_array" or mode not in (None, self.render_mode):
            return VecEnv.render(self, mode)
        return self._render(0)

    def get_images(self) -> list[NDArray[np.uint8]]:
        """Each game as its learner knows it."""
        return [self._frame(row) for row in range(self.num_envs)]

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        if attr_name == "world":
            return [self.batch.world(row // self.batch.width) for row in self._get_indices(indices)]
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """The games share their attributes, so one can be set only for them all."""
        self._require_all(f"set {attr_name}", indices)
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> Any:
        """Call a method that gives a row for each game, and return those in `indices`.

        `set_opponents` and `set_starts` can be called too, for all games.
        """
        if method_name in ("set_opponents", "set_starts"):
            self._require_all(f"call {method_name}", indices)
            return [getattr(self, method_name)(*args, **kwargs)] * self.num_envs
        if method_name not in ("action_masks", "counters", "state"):
            raise AttributeError(f"the games have no method {method_name!r} of their own")
        rows = getattr(self, method_name)(*args, **kwargs)
        return rows if indices is None else rows[list(self._get_indices(indices))]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        """It does the work of `Monitor`, so it answers to that."""
        return [issubclass(Monitor, wrapper_class)] * len(list(self._get_indices(indices)))

    def _require_all(self, deed: str, indices: Indices) -> None:
        if {*self._get_indices(indices)} != {*range(self.num_envs)}:
            raise InputError(f"the games share their settings, so {deed} for them all")

    def _infos(self, step: StepRows) -> list[dict[str, Any]]:
        batch, results = self.batch, step.results
        own = results["outcome"], results["illegal_actions"], batch.scenario_indices()
        columns = *own, batch.step_state.seats, batch.opponent_indices()
        return [
            {
                "outcome": outcome,
                "illegal_actions": count,
                "scenario_index": drawn,
                "seat": seat,
                "opponent": met,
            }
            for outcome, count, drawn, seat, met in zip(
                *(one.tolist() for one in columns), strict=True
            )
        ]

    def _close_episode(self, step: StepRows, index: int) -> dict[str, Any]:
        seconds = round(time.monotonic() - self._began, 6)
        episode = {"r": float(self._returns[index]), "l": int(self._lengths[index]), "t": seconds}
        self._returns[index] = self._lengths[index] = 0
        last = self._observation(step, index, fresh=True)
        return {
            "episode": episode,
            "terminal_observation": last,
            "TimeLimit.truncated": bool(step.results["truncated"][index]),
        }


sb3_vec_env = SB3VecEnv
