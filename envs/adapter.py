"""What the adapters for Gymnasium, PettingZoo and Stable-Baselines3 share."""

import copy
from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium import spaces

from fiefdom.configs.schema import validate
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.described import Described
from fiefdom.envs.options import BatchSettings
from fiefdom.envs.rendering import Screen
from fiefdom.envs.solo import SoloBatch

Batch = TypeVar("Batch", bound=BatchEnv)


class Adapter(Described, Generic[Batch]):
    """An environment that presents a `BatchEnv` to some library."""

    batch: Batch
    render_mode: str | None

    def _adapt(self, batch: Batch, mask_in_obs: bool, render_mode: str | None) -> None:
        self.batch, self.task, self._mask_in_obs = batch, batch.task, mask_in_obs
        self.scenarios = batch.scenarios
        self.state_names, self.state_space = batch.state_names, batch.state_space
        self._screen = Screen(batch, render_mode, fogged=isinstance(batch, SoloBatch))
        self.render_mode = render_mode

    def _close(self) -> None:
        self._screen.close()
        self.batch.close()

    @property
    def max_cycles(self) -> int | None:
        """Each game is truncated after this many rounds."""
        return self.batch.max_cycles

    @max_cycles.setter
    def max_cycles(self, steps: int | None) -> None:
        settings = self.batch.settings.model_dump() | {"max_cycles": steps}
        self.batch.max_cycles = validate(BatchSettings, settings, "environment").max_cycles

    def _seat_space(self) -> spaces.Space[Any]:
        """A new space for what one seat observes."""
        features = copy.deepcopy(self.task.observation_space)
        mask = spaces.Box(0, 1, (len(self.action_names),), np.int8)
        return (
            spaces.Dict(observation=features, action_mask=mask) if self._mask_in_obs else features
        )

    def _observation(self, features: Any, mask: Any) -> Any:
        return (
            {"observation": features, "action_mask": mask.copy()} if self._mask_in_obs else features
        )


def info(mask: Any, outcome: Any, illegal_actions: Any, scenario_index: Any) -> dict[str, Any]:
    return {
        "action_mask": mask,
        "outcome": outcome,
        "illegal_actions": illegal_actions,
        "scenario_index": scenario_index,
    }
