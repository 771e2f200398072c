"""What the adapters for Gymnasium, PettingZoo and Stable-Baselines3 share."""

import copy
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from gymnasium import spaces

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.schema import validate
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.described import Described
from fiefdom.envs.options import BatchSettings

RENDER_MODES = ["ansi"]
Batch = TypeVar("Batch", bound=BatchEnv)


class Adapter(Described, Generic[Batch]):
    """An environment that presents a `BatchEnv` to some library."""

    batch: Batch

    def _adapt(self, batch: Batch, mask_in_obs: bool) -> None:
        self.batch, self.task, self._mask_in_obs = batch, batch.task, mask_in_obs
        self.state_names, self.state_space = batch.state_names, batch.state_space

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


def info(mask: Any, outcome: Any, illegal_actions: Any) -> dict[str, Any]:
    return {"action_mask": mask, "outcome": outcome, "illegal_actions": illegal_actions}


def check_render_mode(mode: str | None, modes: Sequence[str] = RENDER_MODES) -> str | None:
    if mode is not None and mode not in modes:
        raise InputError(unknown("render mode", str(mode), modes))
    return mode
