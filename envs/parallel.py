"""The PettingZoo Parallel environment: every seat that no bot holds is an agent."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.world import World
from fiefdom.envs.adapter import Adapter, info
from fiefdom.envs.batch import BatchEnv
from fiefdom.envs.core import Report
from fiefdom.envs.options import EnvOptions
from fiefdom.envs.rendering import render_metadata

ByAgent = dict[str, Any]
Rows = dict[str, int]  # each agent's row in a report


class Multiplayer(Adapter[BatchEnv]):
    """What the Parallel and AEC environments share. See `BatchEnv` for the options."""

    _Batch = BatchEnv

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

    def _column(self, agent: str) -> int:
        if agent not in self._columns:
            raise InputError(unknown("agent", str(agent), self.possible_agents))
        return self._columns[agent]

    def _living(self) -> Rows:
        """Their rows in a report on every column."""
        if len(self.agents) == len(self._columns):
            return self._columns
        return {agent: self._columns[agent] for agent in self.agents}

    def _results(self, report: Report, rows: Rows) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent]:
        """The rewards, terminations, truncations and infos."""
        rewards, terminations, truncations, infos = {}, {}, {}, {}
        accounts, masks = report.accounts, report.masks
        paid, outcome = accounts.rewards.tolist(), accounts.outcome.tolist()
        over, cut = accounts.terminated.tolist(), accounts.truncated.tolist()
        counts, drawn = accounts.illegal_actions.tolist(), self.batch.seating.worlds.drawn.item()
        for agent, row in rows.items():
            rewards[agent], terminations[agent], truncations[agent] = paid[row], over[row], cut[row]
            infos[agent] = info(masks[row], outcome[row], counts[row], drawn)
        return rewards, terminations, truncations, infos


class ParallelEnv(Multiplayer, pettingzoo.ParallelEnv[str, Any, Any]):
    """All agents act at once. Actions are indices or names; those for dead agents are ignored."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        report = self.batch.begin(seed)
        self.agents = list(self.possible_agents)
        self._screen.show(self.metadata)
        return self._unpack(report)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        rows = self._living()
        report = self.batch.advance(self._gather(actions, rows))
        rewards, terminated, truncated, infos = self._results(report, rows)
        self.agents = [name for name in rows if not (terminated[name] or truncated[name])]
        self._screen.show(self.metadata)
        return self._observations(report, rows), rewards, terminated, truncated, infos

    def sample_actions(self) -> dict[str, int]:
        """A legal action for each living agent, each as likely as another. The seed fixes them."""
        actions = self.batch.sample_actions()[0].tolist()
        return {agent: actions[row] for agent, row in self._living().items()}

    def hand_over(self, seat: int | str, agent: AgentLike | None) -> tuple[ByAgent, ByAgent]:
        """See `BatchEnv.hand_over`. Returns the observations and infos as they now stand."""
        return self._unpack(self.batch.lend(seat, agent, None))

    def _unpack(self, report: Report) -> tuple[ByAgent, ByAgent]:
        rows = self._living()
        return self._observations(report, rows), self._results(report, rows)[-1]

    def _observations(self, report: Report, rows: Rows) -> ByAgent:
        if self._mask_in_obs or self._with_map:
            return {agent: self._observation(report, row) for agent, row in rows.items()}
        features = report.features
        return {agent: features[row] for agent, row in rows.items()}

    def _gather(self, actions: ByAgent, rows: Rows) -> NDArray[np.int64]:
        if not self.agents:
            raise ResetNeeded("no game is under way; call reset()")
        if not isinstance(actions, Mapping):
            raise InputError(f'actions are by agent, as in {{"player_0": 0}}, not {actions!r:.60}')
        for stranger in actions.keys() - self._columns.keys():
            self._column(stranger)
        chosen, index = [0] * len(self.possible_agents), self.task.book.action_index
        for agent, row in rows.items():
            if agent not in actions:
                raise InputError(f"no action for {agent}; send 0 to wait")
            chosen[row] = index(actions[agent])
        return np.array([chosen])


parallel_env = ParallelEnv
