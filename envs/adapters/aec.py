"""The PettingZoo AEC environment. Agents give their actions in turn; then the round is played."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.game.exclusive import exclusive

from .._core.games import IllegalActionError, StepRows
from .._core.turns import TurnBatch
from .parallel import Multiplayer, Rows, by_agent


class AECEnv(Multiplayer, pettingzoo.AECEnv[str, Any, Any]):
    """In simultaneous turns every agent is asked in each round, and none sees another's action.

    In sequential turns only the mover is asked, and sees every move before its own.
    """

    batch: TurnBatch
    _Batch = TurnBatch
    _report: StepRows | None = None
    _rows: Rows  # in `_report`, of the agents that it has
    _queue: deque[str]  # the agents that have yet to be asked in this round
    _chosen: dict[int, int]  # by column: the actions of those that have been asked
    _paid: list[str]  # those whose `rewards` the last call of `step` set

    @exclusive
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        report = self._begin(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards, self.terminations, self.truncations = {}, {}, {}
        self._cumulative_rewards, self.infos = {}, {}
        self._begin_round(report, self._columns)
        self._ask_the_mover()

    def observe(self, agent: str) -> Any:
        if self._report is None:
            raise ResetNeeded("call reset() first")
        column = self._column(agent)
        report, row = self._report, self._rows.get(agent)
        if row is None:
            report, row = self.batch.look_at(column), 0
        return self._observation(report, row, fresh=True)

    @exclusive
    def step(self, action: Any) -> None:
        """`action` is an index or a name, and None for an agent that has finished."""
        if not self.agents:
            raise ResetNeeded("no game is under way; call reset()")
        self.batch._require_reset()
        agent = self.agent_selection
        if self._is_playing(agent):
            self._take(agent, action)
        else:
            self._retire(agent, action)
        self.rewards.update((name, 0.0) for name in self._paid if name in self.rewards)
        self._paid = []
        self._queue.popleft()
        if self._queue:
            self.agent_selection = self._queue[0]
        elif self.agents:
            self._play_round()

    @exclusive
    def hand_over(self, seat: int | str, agent: AgentLike | None) -> None:
        """See `BatchEnv.hand_over`. The masks in `observe` and `infos` follow it at once."""
        report = self.batch.lend(seat, agent, None)
        self._keep(report, self._columns)
        self.infos |= self._infos(report, self._living())
        self._ask_the_mover()

    def _take(self, agent: str, action: Any) -> None:
        row, index = self._rows[agent], self.task.book.action_index(action)
        assert self._report is not None
        masked = not self._report.masks[row, index] and self._report.accounts.active[row]
        if masked and self.batch.settings.on_illegal == "raise":
            raise IllegalActionError(f"{self.action_names[index]!r} is masked for {agent}")
        self._chosen[self._columns[agent]] = index
        self._cumulative_rewards[agent] = 0.0

    def _retire(self, agent: str, action: Any) -> None:
        if action is not None:
            raise InputError(f"{agent} has finished, so its only action is None")
        self.agents.remove(agent)
        for table in (self.rewards, self._cumulative_rewards, self.terminations, self.truncations):
            del table[agent]
        del self.infos[agent]

    def _play_round(self) -> None:
        if not self.batch.sequential:
            actions = [self._chosen.get(column, WAIT) for column in self._columns.values()]
            self._begin_round(self.batch.advance([actions]), self._living())
            return
        columns, report = self.batch.play_turn(self._chosen)
        waiting = (np.arange(len(self.action_names)) == WAIT).astype(np.int8)
        for name in self._rows.keys() & self.infos.keys():  # their turn is over
            self.infos[name] = self.infos[name] | {"action_mask": waiting.copy()}
        rows = {self.possible_agents[column]: row for row, column in enumerate(columns.tolist())}
        self._begin_round(report, rows)

    def _begin_round(self, report: StepRows, rows: Rows) -> None:
        self._keep(report, rows)
        rewards = by_agent(report.accounts.rewards, rows)
        self.rewards |= rewards
        for name, reward in rewards.items():
            self._cumulative_rewards[name] = self._cumulative_rewards.get(name, 0.0) + reward
        self.terminations |= by_agent(report.accounts.terminated, rows)
        self.truncations |= by_agent(report.accounts.truncated, rows)
        self.infos |= self._infos(report, rows)
        self._paid, self._chosen = list(rewards), {}
        self._ask(rewards)
        self._screen.show(self.metadata)

    def _keep(self, report: StepRows, rows: Rows) -> None:
        """With masks of its own, since agents may write to those in `infos`."""
        self._report, self._rows = replace(report, masks=report.masks.copy()), rows

    def _ask_the_mover(self) -> None:
        if self.batch.sequential and self.agents:
            due = [self.possible_agents[column] for column in self.batch.due()]
            self._ask([*(name for name in self._queue if not self._is_playing(name)), *due])

    def _ask(self, agents: Iterable[str]) -> None:
        """Those who have finished come first."""
        self._queue = deque(sorted(agents, key=self._is_playing))
        self.agent_selection = self._queue[0]

    def _is_playing(self, agent: str) -> bool:
        return not (self.terminations[agent] or self.truncations[agent])


aec_env = AECEnv
