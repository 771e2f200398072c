"""PettingZoo's Parallel environment: all agents give their actions at once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium.error import ResetNeeded

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.moves import Move, read_move

from .._core.moves import has_say, step_moves
from .._core.step_state import StepRows
from .pettingzoo import ByAgent, MultiAgentAdapter, Rows, by_agent

_INTEGERS = {int, np.int64}


class ParallelEnv(MultiAgentAdapter, pettingzoo.ParallelEnv[str, Any, Any]):
    """PettingZoo's Parallel API. Actions are indices, names or orders; the dead's are ignored."""

    _rows: Rows = {}  # of `agents`

    @exclusive
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        step = self._begin(seed, options)
        self._go_on_with(list(self.possible_agents))
        self._show()
        return self._unpack(step)

    @exclusive
    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        step, rows = self._play(actions), self._rows
        observations, infos = self._unpack(step)
        results = step.results
        if np.count_nonzero(results["done"]) + len(rows) == len(self._columns):
            terminated, truncated = self._unfinished.copy(), self._unfinished.copy()
        else:
            terminated, truncated = self._endings(step, rows)
            self._go_on_with([name for name in rows if not (terminated[name] or truncated[name])])
        self._show()
        return observations, by_agent(results["reward"], rows), terminated, truncated, infos

    @exclusive
    def hand_over(self, seat: int | str, agent: AgentLike | None) -> tuple[ByAgent, ByAgent]:
        """See `BatchEnv.hand_over`. Returns the observations and infos as they now stand."""
        return self._unpack(self.batch.hand_over_rows(seat, agent, None))

    def _go_on_with(self, agents: list[str]) -> None:
        self.agents, self._unfinished = agents, dict.fromkeys(agents, False)
        self._rows = self._living()
        self._places = np.array([*self._rows.values()], np.intp)
        self._actions = np.zeros((1, len(self._columns)), np.int64)

    def _unpack(self, step: StepRows) -> tuple[ByAgent, ByAgent]:
        rows, features = self._rows, step.features
        if self._mask_in_obs or self._with_map:
            observations = {agent: self._observation(step, row) for agent, row in rows.items()}
        else:
            observations = {agent: features[row] for agent, row in rows.items()}
        return observations, self._infos(step, rows)

    def _play(self, actions: ByAgent) -> StepRows:
        if not self._rows:
            raise ResetNeeded("no game is under way; call reset()")
        if not isinstance(actions, (dict, Mapping)):  # the first is quicker to test
            raise InputError(f'actions are by agent, as in {{"player_0": 0}}, not {actions!r:.60}')
        given: list[Any] = [*map(actions.get, self._rows)]
        valid = {*map(type, given)} <= _INTEGERS and self._indices.issuperset(given)
        if not valid or len(actions) > len(given):
            for stranger in actions.keys() - self._columns.keys():
                self._column(stranger)
        if not valid:
            given = [self._move(actions, agent) for agent in self._rows]
            if {*map(type, given)} != {int}:
                moves = dict(zip(self._rows, given, strict=True))
                return step_moves(self.batch, [moves.get(agent, WAIT) for agent in self._columns])
        self._actions.put(self._places, given)
        return self.batch.step_checked(self._actions)

    def _move(self, actions: ByAgent, agent: str) -> Move:
        if agent in actions:
            return read_move(self.task.book, actions[agent])
        if has_say(self.batch, self._columns[agent]):
            raise InputError(f"no action for {agent}; send 0 to wait")
        return WAIT


parallel_env = ParallelEnv
