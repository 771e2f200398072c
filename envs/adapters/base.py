"""What the adapters for Gymnasium, PettingZoo and Stable-Baselines3 share."""

import copy
from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium import spaces

from .._core.described import Described
from .._core.games import StepRows
from ..batch import BatchEnv
from ..single_agent import SingleAgentBatch
from .rendering import Screen

Batch = TypeVar("Batch", bound=BatchEnv)


class Adapter(Described, Generic[Batch]):
    """An environment that presents a `BatchEnv` to some library."""

    batch: Batch

    def _adapt(self, batch: Batch, mask_in_obs: bool, render_mode: str | None) -> None:
        self.batch, self.task, self._mask_in_obs = batch, batch.task, mask_in_obs
        self.scenarios, self._with_map = batch.scenarios, batch.settings.observation == "map"
        self.state_names, self.state_space = batch.state_names, batch.state_space
        self._screen = Screen(batch, render_mode, fogged=isinstance(batch, SingleAgentBatch))
        self._keywords = batch._keywords | {"mask_in_obs": mask_in_obs}

    def _call_failed(self, error: BaseException) -> None:
        self.batch._call_failed(error)

    def _close(self) -> None:
        self._screen.close()
        self.batch.close()

    @property
    def max_cycles(self) -> int | None:
        """Each game is truncated after this many rounds."""
        return self.batch.max_cycles

    @max_cycles.setter
    def max_cycles(self, steps: int | None) -> None:
        self.batch.max_cycles = steps

    @property
    def render_mode(self) -> str | None:
        return self._screen.mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self._screen.switch_to(mode)

    def _seat_space(self) -> spaces.Space[Any]:
        """A new space for what one seat observes."""
        features = copy.deepcopy(self.task.observation_space)
        parts: dict[str, spaces.Space[Any]] = {"observation": features}
        if self._with_map:
            parts["map"] = self.batch.map_space
        if self._mask_in_obs:
            parts["action_mask"] = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return spaces.Dict(parts) if len(parts) > 1 else features

    def _observation(self, report: StepRows, at: Any, *, fresh: bool = False) -> Any:
        """That of the row or rows `at`. Unless `fresh`, it may be the report's own arrays."""
        features = report.features[at].copy() if fresh else report.features[at]
        if not (self._with_map or self._mask_in_obs):
            return features
        parts = {"observation": features}
        if report.maps is not None:
            parts["map"] = report.maps[at].copy() if fresh else report.maps[at]
        if self._mask_in_obs:
            parts["action_mask"] = report.masks[at].copy()
        return parts


def info(mask: Any, outcome: Any, illegal_actions: Any, scenario_index: Any) -> dict[str, Any]:
    return {
        "action_mask": mask,
        "outcome": outcome,
        "illegal_actions": illegal_actions,
        "scenario_index": scenario_index,
    }
