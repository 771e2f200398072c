"""The PettingZoo AEC environment. Agents give their actions in turn; then the round is played."""

from collections import deque
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded

from fiefdom.configs.errors import InputError
from fiefdom.envs.batch import IllegalActionError, Step
from fiefdom.envs.parallel import Multiplayer


class AECEnv(Multiplayer, pettingzoo.AECEnv[str, Any, Any]):
    """No agent sees another's action before the round is played. The cost is linear in seats."""

    _step: Step | None = None
    _queue: deque[str]  # the agents that have yet to be asked in this round
    _paid: bool

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        step = self.batch.reset(seed)
        self.agents = list(self.possible_agents)
        self._begin_round(step)

    def observe(self, agent: str) -> Any:
        if self._step is None:
            raise ResetNeeded("call reset() first")
        column = self._column(agent)
        return self._observation(self._step.obs[0, column].copy(), self._step.masks[0, column])

    def step(self, action: Any) -> None:
        """`action` is an index or a name, and None for an agent that has finished."""
        if not self.agents:
            raise ResetNeeded("no game is under way; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._retire(agent, action)
        else:
            self._take(agent, action)
        if self._paid:  # `rewards` holds what the last call of `step` paid
            self.rewards, self._paid = dict.fromkeys(self.agents, 0.0), False
        self._queue.popleft()
        if self._queue:
            self.agent_selection = self._queue[0]
        elif self.agents:
            self._begin_round(self.batch.step(self._actions))

    def _take(self, agent: str, action: Any) -> None:
        column, index = self._columns[agent], self.task.book.action_index(action)
        assert self._step is not None
        masked = self._step.active[0, column] and not self._step.masks[0, column, index]
        if masked and self.batch.settings.on_illegal == "raise":
            raise IllegalActionError(f"{self.action_names[index]!r} is masked for {agent}")
        self._actions[0, column] = index
        self._cumulative_rewards[agent] = 0.0

    def _retire(self, agent: str, action: Any) -> None:
        if action is not None:
            raise InputError(f"{agent} has finished, so its only action is None")
        self.agents.remove(agent)
        for table in (self.rewards, self._cumulative_rewards, self.terminations, self.truncations):
            del table[agent]
        del self.infos[agent]

    def _begin_round(self, step: Step) -> None:
        self._step = step._replace(masks=step.masks.copy())  # agents may write to those in `infos`
        self._actions, self._paid = np.zeros(step.rewards.shape, np.int64), True
        self.rewards, self.terminations, self.truncations = self._results(step)
        self._cumulative_rewards, self.infos = dict(self.rewards), self._infos(step)
        # Those who have finished come first.
        playing = {
            name: not (self.terminations[name] or self.truncations[name]) for name in self.agents
        }
        self._queue = deque(sorted(self.agents, key=playing.__getitem__))
        self.agent_selection = self._queue[0]
        self._screen.show(self.metadata)


aec_env = AECEnv
