"""PettingZoo's AEC environment: agents give their actions one after another."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.moves import Move, read_move

from .._core.games import IllegalActionError
from .._core.moves import step_moves, vet_move
from .._core.step_state import StepRows
from .._core.turns import SequentialGame
from .pettingzoo import MultiAgentAdapter, Rows, by_agent, whole


class AECEnv(MultiAgentAdapter, pettingzoo.AECEnv[str, Any, Any]):
    """PettingZoo's AEC API. Agents give their actions in turn, and then the round is played.

    In simultaneous turns every agent is asked in each round, and none sees another's action.
    In sequential turns only the mover is asked, and sees every move before its own.
    """

    _last_step: StepRows | None = None
    _rows: Rows  # in `_last_step`, of the agents that it has
    _queue: deque[str]  # the agents that have yet to be asked in this round
    _chosen: dict[int, Move]  # by column: the moves of those that have been asked
    _rewarded: list[str]  # those whose `rewards` the last call of `step` set

    @exclusive
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        step = self._begin(seed, options)
        self.agents, self._game = list(self.possible_agents), SequentialGame(self.batch)
        self.rewards, self.terminations, self.truncations = {}, {}, {}
        self._cumulative_rewards, self.infos = {}, {}
        self._begin_round(step, self._columns)
        self._ask_the_mover()

    def observe(self, agent: str) -> Any:
        if self._last_step is None:
            raise ResetNeeded("call reset() first")
        column = self._column(agent)
        step, row = self._last_step, self._rows.get(agent)
        if row is None:
            step, row = self.batch.observe_rows(np.array([column], np.int64)), 0
        return self._observation(step, row, fresh=True)

    @exclusive
    def step(self, action: Any) -> None:
        """`action` is an index, a name or an order, and None for an agent that has finished."""
        if not self.agents:
            raise ResetNeeded("no game is under way; call reset()")
        self.batch._require_reset()
        agent = self.agent_selection
        if self._is_playing(agent):
            self._take(agent, action)
        else:
            self._retire(agent, action)
        self.rewards.update((name, 0.0) for name in self._rewarded if name in self.rewards)
        self._rewarded = []
        self._queue.popleft()
        if self._queue:
            self.agent_selection = self._queue[0]
        elif self.agents:
            self._play_round()

    @exclusive
    def hand_over(self, seat: int | str, agent: AgentLike | None) -> None:
        """See `BatchEnv.hand_over`. The masks in `observe` and `infos` follow it at once."""
        step = self.batch.hand_over_rows(seat, agent, None)
        self._keep(step, self._columns)
        self.infos |= self._infos(step, self._living())
        self._ask_the_mover()

    def _take(self, agent: str, action: Any) -> None:
        step, row, move = self._last_step, self._rows[agent], read_move(self.task.book, action)
        assert step is not None
        strict = self.batch.settings.on_illegal == "raise"
        if not isinstance(move, int):
            vet_move(self.batch, self._columns[agent], move)
        elif strict and not step.masks[row, move] and step.results["active"][row]:
            raise IllegalActionError(f"{self.action_names[move]!r} is masked for {agent}")
        self._chosen[self._columns[agent]] = move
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
            moves: list[Any] = [self._chosen.get(column, WAIT) for column in self._columns.values()]
            plain = {*map(type, moves)} == {int}
            step = self.batch.step_rows([moves]) if plain else step_moves(self.batch, moves)
            self._begin_round(step, self._living())
            return
        columns, step = self._game.play_turn(self._chosen)
        waiting = (np.arange(len(self.action_names)) == WAIT).astype(np.int8)
        for name in self._rows.keys() & self.infos.keys():  # their turn is over
            info = whole(self.infos[name]) | {"action_mask": waiting.copy()}
            self.infos[name] = self._listed(info, step)
        rows = {self.possible_agents[column]: row for row, column in enumerate(columns.tolist())}
        self._begin_round(step, rows)

    def _begin_round(self, step: StepRows, rows: Rows) -> None:
        self._keep(step, rows)
        rewards = by_agent(step.results["reward"], rows)
        self.rewards |= rewards
        for name, reward in rewards.items():
            self._cumulative_rewards[name] = self._cumulative_rewards.get(name, 0.0) + reward
        terminated, truncated = self._endings(step, rows)
        self.terminations |= terminated
        self.truncations |= truncated
        self.infos |= self._infos(step, rows)
        self._rewarded, self._chosen = list(rewards), {}
        self._ask(terminated)
        self._show()

    def _keep(self, step: StepRows, rows: Rows) -> None:
        """With masks of its own, since agents may write to those in `infos`."""
        self._last_step, self._rows = replace(step, masks=step.masks.copy()), rows

    def _ask_the_mover(self) -> None:
        if self.batch.sequential and self.agents:
            due = [self.possible_agents[column] for column in self._game.due()]
            self._ask([*(name for name in self._queue if not self._is_playing(name)), *due])

    def _ask(self, agents: Iterable[str]) -> None:
        """Those who have finished come first."""
        self._queue = deque(sorted(agents, key=self._is_playing))
        self.agent_selection = self._queue[0]

    def _is_playing(self, agent: str) -> bool:
        return not (self.terminations[agent] or self.truncations[agent])


aec_env = AECEnv
