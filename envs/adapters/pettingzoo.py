"""The PettingZoo environments, Parallel and AEC: every seat that no bot holds is an agent."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.world import World

from .._core.attributes import refuse_reset_options
from .._core.games import IllegalActionError, StepRows
from .._core.turns import SequentialGame
from ..batch import BatchEnv
from ..options import AdapterOptions
from .base import Adapter, render_metadata

ByAgent = dict[str, Any]
Rows = dict[str, int]  # each agent's row in a `StepRows`
_INTEGERS = {int, np.int64}


class _OpeningInfo(dict[str, Any]):
    """A new game's info, which answers for every key but lists only the mask.

    SuperSuit resets a finished game at once, and lays the new info over the last step's. Listed
    keys would hide the finished game's outcome there.
    """

    def __init__(self, info: dict[str, Any]) -> None:
        super().__init__(action_mask=info["action_mask"])
        self._unlisted = info

    def __missing__(self, key: str) -> Any:
        return self._unlisted[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self._unlisted

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self._unlisted.get(key, default))


class MultiAgentAdapter(Adapter[BatchEnv]):
    """What the Parallel and AEC environments share. See `BatchEnv` for the options."""

    _opening: StepRows | None = None  # of a game that follows straight on another's end

    def __init__(
        self,
        scenario: Scenarios = "duel",
        bots: Mapping[Any, AgentLike] | None = None,
        **options: Unpack[AdapterOptions],
    ) -> None:
        self._make_batch(BatchEnv, scenario, 1, bots, **options)
        self.metadata = {
            "name": f"fiefdom/{self.scenario.name}",
            **render_metadata(),
            "is_parallelizable": not self.batch.sequential,
        }
        self.possible_agents: list[str] = list(self.batch.agents)
        self.agents: list[str] = []
        self.observation_spaces: ByAgent = dict.fromkeys(self.possible_agents, self._seat_space())
        # One each, so that each can be seeded apart.
        actions = len(self.action_names)
        self.action_spaces: ByAgent = {
            name: spaces.Discrete(actions) for name in self.possible_agents
        }
        self._indices = frozenset(range(actions))
        self._columns = {name: column for column, name in enumerate(self.possible_agents)}

    @property
    def world(self) -> World:
        return self.batch.world(0)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def state(self) -> NDArray[np.float32]:
        """How the seats truly stand, from the first agent's on. For critics only."""
        return np.asarray(self.batch.state()[0, 0])

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> StepRows:
        refuse_reset_options(options, only_ours=True)
        follows_an_end = seed is None and self.batch.step_state.done.item()
        step = self.batch.reset_rows(seed)
        self._opening = step if follows_an_end else None
        return step

    def _column(self, agent: str) -> int:
        if agent not in self._columns:
            raise InputError(unknown("agent", str(agent), self.possible_agents))
        return self._columns[agent]

    def _living(self) -> Rows:
        """Their rows in a step of every column."""
        return {agent: self._columns[agent] for agent in self.agents}

    def _infos(self, step: StepRows, rows: Rows) -> ByAgent:
        results, drawn = step.results, self.batch.seating.worlds.drawn.item()
        masks, outcomes = step.masks, results["outcome"].tolist()
        counts = results["illegal_actions"].tolist()
        infos = {
            agent: {  # as `info` gives it, without a call for each agent
                "action_mask": masks[row],
                "outcome": outcomes[row],
                "illegal_actions": counts[row],
                "scenario_index": drawn,
            }
            for agent, row in rows.items()
        }
        if step is self._opening:
            return {agent: _OpeningInfo(info) for agent, info in infos.items()}
        return infos


def by_agent(column: NDArray[Any], rows: Rows) -> ByAgent:
    values = column.tolist()
    return {agent: values[row] for agent, row in rows.items()}


class ParallelEnv(MultiAgentAdapter, pettingzoo.ParallelEnv[str, Any, Any]):
    """PettingZoo's Parallel API. Actions are indices or names; dead agents' are ignored."""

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
        step, rows = self.batch.step_rows(self._gather(actions)), self._rows
        observations, infos = self._unpack(step)
        results = step.results
        if np.count_nonzero(results["done"]) + len(rows) == len(self._columns):
            terminated, truncated = self._unfinished.copy(), self._unfinished.copy()
        else:
            terminated = by_agent(results["terminated"], rows)
            truncated = by_agent(results["truncated"], rows)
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

    def _gather(self, actions: ByAgent) -> NDArray[np.int64]:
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
            given = [self._index(actions, agent) for agent in self._rows]
        self._actions.put(self._places, given)
        return self._actions

    def _index(self, actions: ByAgent, agent: str) -> int:
        if agent not in actions:
            raise InputError(f"no action for {agent}; send 0 to wait")
        return self.task.book.action_index(actions[agent])


class AECEnv(MultiAgentAdapter, pettingzoo.AECEnv[str, Any, Any]):
    """PettingZoo's AEC API. Agents give their actions in turn, and then the round is played.

    In simultaneous turns every agent is asked in each round, and none sees another's action.
    In sequential turns only the mover is asked, and sees every move before its own.
    """

    _last_step: StepRows | None = None
    _rows: Rows  # in `_last_step`, of the agents that it has
    _queue: deque[str]  # the agents that have yet to be asked in this round
    _chosen: dict[int, int]  # by column: the actions of those that have been asked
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
        """`action` is an index or a name, and None for an agent that has finished."""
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
        row, index = self._rows[agent], self.task.book.action_index(action)
        assert self._last_step is not None
        masked = not self._last_step.masks[row, index] and self._last_step.results["active"][row]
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
            self._begin_round(self.batch.step_rows([actions]), self._living())
            return
        columns, step = self._game.play_turn(self._chosen)
        waiting = (np.arange(len(self.action_names)) == WAIT).astype(np.int8)
        for name in self._rows.keys() & self.infos.keys():  # their turn is over
            self.infos[name] = self.infos[name] | {"action_mask": waiting.copy()}
        rows = {self.possible_agents[column]: row for row, column in enumerate(columns.tolist())}
        self._begin_round(step, rows)

    def _begin_round(self, step: StepRows, rows: Rows) -> None:
        self._keep(step, rows)
        rewards = by_agent(step.results["reward"], rows)
        self.rewards |= rewards
        for name, reward in rewards.items():
            self._cumulative_rewards[name] = self._cumulative_rewards.get(name, 0.0) + reward
        self.terminations |= by_agent(step.results["terminated"], rows)
        self.truncations |= by_agent(step.results["truncated"], rows)
        self.infos |= self._infos(step, rows)
        self._rewarded, self._chosen = list(rewards), {}
        self._ask(rewards)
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
parallel_env = ParallelEnv
