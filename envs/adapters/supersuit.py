"""SuperSuit's vector environment as a Stable-Baselines3 `VecEnv` that has masks."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, needs_extra

from .sb3 import Indices

with needs_extra("train", "a Stable-Baselines3 environment"):
    from stable_baselines3.common.vec_env import VecEnv


class MaskableVecEnv(VecEnv):
    """Wraps what SuperSuit's `concat_vec_envs_v1` makes of `parallel_env`s. Each agent is a row.

    SuperSuit's own `base_class="stable_baselines3"` cannot be asked for masks or given a seed, and
    does not tell a truncation from an ending.
    """

    _masks: NDArray[np.bool_] | None = None

    def __init__(self, vector: Any) -> None:
        if isinstance(vector, VecEnv):
            raise InputError(
                "MaskableVecEnv takes the place of SuperSuit's base_class: leave it out"
            )
        if not isinstance(getattr(vector, "action_space", None), spaces.Discrete):
            raise InputError(
                f"MaskableVecEnv wraps SuperSuit's vector environment, not {vector!r:.60}"
            )
        self.vector, self.render_mode = vector, getattr(vector, "render_mode", None)
        super().__init__(vector.num_envs, vector.observation_space, vector.action_space)

    def reset(self) -> Any:
        observations, infos = self.vector.reset(self._seeds[0], self._options[0] or None)
        if isinstance(infos[0], list):  # with `num_cpus`, each process gives (row, info) pairs
            infos = [info for process in infos for _, info in process]
        self.reset_infos = infos
        self._reset_seeds()
        self._reset_options()
        self._keep_masks(observations, infos)
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, infos = self.vector.step(self._actions)
        self._keep_masks(observations, infos)
        done = np.logical_or(terminated, truncated)
        for row in done.nonzero()[0]:
            infos[row]["TimeLimit.truncated"] = not terminated[row]
        return observations, rewards, done, infos

    def action_masks(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise ResetNeeded("call reset() first")
        return self._masks.copy()

    def render(self, mode: str | None = None) -> Any:
        """The first game."""
        return self.vector.render()

    def close(self) -> None:
        self.vector.close()

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        raise InputError(f"SuperSuit has copied the games: set {attr_name} before you wrap them")

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"SuperSuit does not pass {method_name!r} on to the games")
        return self.action_masks()[list(self._get_indices(indices))]

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _keep_masks(self, observations: Any, infos: list[dict[str, Any]]) -> None:
        if isinstance(observations, dict) and "action_mask" in observations:
            self._masks = observations["action_mask"].astype(bool)
        else:
            self._masks = np.array([info["action_mask"] for info in infos], bool)
