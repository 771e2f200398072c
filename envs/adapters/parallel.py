"""The PettingZoo Parallel environment: every seat that no bot holds is an agent."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.exclusive import exclusive
from fiefdom.engine.game.world import World

from .._core.fixed import refuse_reset_options
from .._core.games import StepRows
from ..batch import BatchEnv
from ..options import EnvOptions
from .base import Adapter
from .rendering import render_metadata

ByAgent = dict[str, Any]
Rows = dict[str, int]  # each agent's row in a report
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


class Multiplayer(Adapter[BatchEnv]):
    """What the Parallel and AEC environments share. See `BatchEnv` for the options."""

    _Batch = BatchEnv
    _opening: StepRows | None = None  # of a game that follows straight on another's end

    def __init__(
        self,
        scenario: Scenarios = "duel",
        bots: Mapping[Any, AgentLike] | None = None,
        *,
        mask_in_obs: bool = False,
        render_mode: str | None = None,
        **options: Unpack[EnvOptions],
    ) -> None:
        self._adapt(self._Batch(scenario, 1, bots, **options), mask_in_obs, render_mode)
        self.metadata: dict[str, Any] = {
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

    def render(self) -> Any:
        """The whole world, with no fog."""
        return self._screen.render(0, self.metadata)

    def close(self) -> None:
        self._close()

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> StepRows:
        refuse_reset_options(options, only_ours=True)
        follows_an_end = seed is None and self.batch.step_state.done.item()
        report = self.batch.begin(seed)
        self._opening = report if follows_an_end else None
        return report

    def _column(self, agent: str) -> int:
        if agent not in self._columns:
            raise InputError(unknown("agent", str(agent), self.possible_agents))
        return self._columns[agent]

    def _living(self) -> Rows:
        """Their rows in a report on every column."""
        return {agent: self._columns[agent] for agent in self.agents}

    def _infos(self, report: StepRows, rows: Rows) -> ByAgent:
        accounts, drawn = report.accounts, self.batch.seating.worlds.drawn.item()
        masks, outcomes = report.masks, accounts.outcome.tolist()
        counts = accounts.illegal_actions.tolist()
        infos = {
            agent: {  # as `info` gives it, without a call for each agent
                "action_mask": masks[row],
                "outcome": outcomes[row],
                "illegal_actions": counts[row],
                "scenario_index": drawn,
            }
            for agent, row in rows.items()
        }
        if report is self._opening:
            return {agent: _OpeningInfo(info) for agent, info in infos.items()}
        return infos


def by_agent(column: NDArray[Any], rows: Rows) -> ByAgent:
    values = column.tolist()
    return {agent: values[row] for agent, row in rows.items()}


class ParallelEnv(Multiplayer, pettingzoo.ParallelEnv[str, Any, Any]):
    """All agents act at once. Actions are indices or names; those for dead agents are ignored."""

    _rows: Rows = {}  # of `agents`

    @exclusive
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        report = self._begin(seed, options)
        self._go_on_with(list(self.possible_agents))
        self._screen.show(self.metadata)
        return self._unpack(report)

    @exclusive
    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        report, rows = self.batch.advance(self._gather(actions)), self._rows
        observations, infos = self._unpack(report)
        accounts = report.accounts
        if np.count_nonzero(accounts.closed) + len(rows) == len(self._columns):
            terminated, truncated = self._unfinished.copy(), self._unfinished.copy()
        else:
            terminated = by_agent(accounts.terminated, rows)
            truncated = by_agent(accounts.truncated, rows)
            self._go_on_with([name for name in rows if not (terminated[name] or truncated[name])])
        self._screen.show(self.metadata)
        return observations, by_agent(accounts.rewards, rows), terminated, truncated, infos

    @exclusive
    def hand_over(self, seat: int | str, agent: AgentLike | None) -> tuple[ByAgent, ByAgent]:
        """See `BatchEnv.hand_over`. Returns the observations and infos as they now stand."""
        return self._unpack(self.batch.lend(seat, agent, None))

    @cached_property
    def _indices(self) -> frozenset[int]:
        return frozenset(range(len(self.action_names)))

    def _go_on_with(self, agents: list[str]) -> None:
        self.agents, self._unfinished = agents, dict.fromkeys(agents, False)
        self._rows = self._living()
        self._places = np.array([*self._rows.values()], np.intp)
        self._actions = np.zeros((1, len(self._columns)), np.int64)

    def _unpack(self, report: StepRows) -> tuple[ByAgent, ByAgent]:
        rows, features = self._rows, report.features
        if self._mask_in_obs or self._with_map:
            observations = {agent: self._observation(report, row) for agent, row in rows.items()}
        else:
            observations = {agent: features[row] for agent, row in rows.items()}
        return observations, self._infos(report, rows)

    def _gather(self, actions: ByAgent) -> NDArray[np.int64]:
        if not self._rows:
            raise ResetNeeded("no game is under way; call reset()")
        if not isinstance(actions, (dict, Mapping)):  # the first is quicker to test
            raise InputError(f'actions are by agent, as in {{"player_0": 0}}, not {actions!r:.60}')
        given: list[Any] = [*map(actions.get, self._rows)]
        plain = {*map(type, given)} <= _INTEGERS and self._indices.issuperset(given)
        if not plain or len(actions) > len(given):
            for stranger in actions.keys() - self._columns.keys():
                self._column(stranger)
        if not plain:
            given = [self._index(actions, agent) for agent in self._rows]
        self._actions.put(self._places, given)
        return self._actions

    def _index(self, actions: ByAgent, agent: str) -> int:
        if agent not in actions:
            raise InputError(f"no action for {agent}; send 0 to wait")
        return self.task.book.action_index(actions[agent])


parallel_env = ParallelEnv
