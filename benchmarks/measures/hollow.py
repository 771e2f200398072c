"""Environments that do nothing, but return fresh arrays and dicts of the shapes that ours do."""

import gymnasium
import pettingzoo


class HollowGym(gymnasium.Env):
    def __init__(self, like: gymnasium.Env) -> None:
        self.observation_space, self.action_space = like.observation_space, like.action_space
        self._seen, self._info = like.reset(seed=0)
        self._mask = self._info["action_mask"]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self._seen.copy(), {**self._info, "action_mask": self._mask.copy()}

    def step(self, action):
        info = {**self._info, "action_mask": self._mask.copy()}
        return self._seen.copy(), 0.0, False, False, info


class HollowParallel(pettingzoo.ParallelEnv):
    def __init__(self, like: pettingzoo.ParallelEnv) -> None:
        self.possible_agents = list(like.possible_agents)
        first = self.possible_agents[0]
        self._seen, self._info = (by_agent[first] for by_agent in like.reset(seed=0))
        self._mask = self._info["action_mask"]

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        observations, *_, infos = self.step({})
        return observations, infos

    def step(self, actions):
        agents, seen, info, mask = self.agents, self._seen, self._info, self._mask
        return (
            {agent: seen.copy() for agent in agents},
            dict.fromkeys(agents, 0.0),
            dict.fromkeys(agents, False),
            dict.fromkeys(agents, False),
            {agent: {**info, "action_mask": mask.copy()} for agent in agents},
        )
