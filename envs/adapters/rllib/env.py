"""RLlib's `MultiAgentEnv`, with the observations that RLlib's masking modules read."""

from typing import Any

import numpy as np
from gymnasium import spaces

from fiefdom.configs.errors import InputError, needs_extra

from ..pettingzoo import ByAgent, whole
from ..pettingzoo_parallel import ParallelEnv

with needs_extra("rllib", "an RLlib environment"):
    from ray.rllib.env.multi_agent_env import MultiAgentEnv

FEATURES, MASK = "observations", "action_mask"


class RLlibEnv(MultiAgentEnv):
    """RLlib's own PettingZoo wrapper has no masks, and never ends a game in whose last step one
    agent terminates while the others are truncated.
    """

    def __init__(self, par_env: ParallelEnv) -> None:
        if par_env.mask_in_obs:  # type: ignore[attr-defined]
            raise InputError("mask_in_obs: RLlib's observations always have the mask")
        self.par_env, self.metadata = par_env, par_env.metadata
        self.render_mode = par_env.render_mode
        self.possible_agents = list(par_env.possible_agents)
        self.agents = list(self.possible_agents)
        mask = spaces.Box(0, 1, (len(par_env.action_names),), np.int8)
        self.observation_spaces = {
            agent: spaces.Dict({FEATURES: features, MASK: mask})
            for agent, features in par_env.observation_spaces.items()
        }
        self.action_spaces = par_env.action_spaces
        super().__init__()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        observations, infos = self.par_env.reset(seed, options)
        super().reset(seed=seed)
        return self._unpack(observations, infos)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        observations, rewards, terminated, truncated, infos = self.par_env.step(actions)
        observations, infos = self._unpack(observations, infos)
        truncated["__all__"] = any(truncated.values())
        terminated["__all__"] = not (self.par_env.agents or truncated["__all__"])
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Any:
        return self.par_env.render()

    def close(self) -> None:
        self.par_env.close()

    def _unpack(self, observations: ByAgent, infos: ByAgent) -> tuple[ByAgent, ByAgent]:
        """The masks move out of the infos, since RLlib stores and sends both."""
        self.agents = list(observations)  # RLlib wants those that have just finished listed too
        infos = {agent: whole(info) for agent, info in infos.items()}
        return {
            agent: {FEATURES: features, MASK: infos[agent].pop("action_mask")}
            for agent, features in observations.items()
        }, infos
