"""The PettingZoo Parallel environment: every seat that no bot holds is an agent."""

from collections.abc import Mapping
from itertools import repeat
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
from fiefdom.envs.batch import BatchEnv, Step
from fiefdom.envs.options import EnvOptions
from fiefdom.envs.rendering import render_metadata

ByAgent = dict[str, Any]
Rows = dict[str, int] | None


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

    def _by_agent(self, values: Any, rows: Rows = None) -> ByAgent:
        """From a sequence with an item for each possible agent, those of the living.

        Or from one whose items are for the agents in `rows`.
        """
        if rows or len(self.agents) == len(self.possible_agents):
            return dict(zip(rows or self.agents, values, strict=True))
        return {agent: values[self._columns[agent]] for agent in self.agents}

    def _observations(self, step: Step) -> ByAgent:
        if self._mask_in_obs or self._with_map:
            return {name: self._observation(step, (0, self._columns[name])) for name in self.agents}
        return self._by_agent(step.obs[0])

    def _infos(self, step: Step, rows: Rows = None) -> ByAgent:
        numbers = step.outcome[0].tolist(), step.illegal_actions[0].tolist()
        drawn = repeat(step.scenario_index.item())
        return self._by_agent(list(map(info, step.masks[0], *numbers, drawn)), rows)

    def _results(self, step: Step, rows: Rows = None) -> tuple[ByAgent, ByAgent, ByAgent]:
        return (
            self._by_agent(step.rewards[0].tolist(), rows),
            self._by_agent(step.terminated[0].tolist(), rows),
            self._by_agent(step.truncated[0].tolist(), rows),
        )


class ParallelEnv(Multiplayer, pettingzoo.ParallelEnv[str, Any, Any]):
    """All agents act at once. Actions are indices or names; those for dead agents are ignored."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        step = self.batch.reset(seed)
        self.agents = list(self.possible_agents)
        self._screen.show(self.metadata)
        return self._observations(step), self._infos(step)

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        step = self.batch.step(self._gather(actions))
        rewards, terminated, truncated = self._results(step)
        results = self._observations(step), rewards, terminated, truncated, self._infos(step)
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        self._screen.show(self.metadata)
        return results

    def hand_over(self, seat: int | str, agent: AgentLike | None) -> tuple[ByAgent, ByAgent]:
        """See `BatchEnv.hand_over`. Returns the observations and infos as they now stand."""
        step = self.batch.hand_over(seat, agent)
        return self._observations(step), self._infos(step)

    def _gather(self, actions: ByAgent) -> NDArray[np.int64]:
        if not self.agents:
            raise ResetNeeded("no game is under way; call reset()")
        if not isinstance(actions, Mapping):
            raise InputError(f'actions are by agent, as in {{"player_0": 0}}, not {actions!r:.60}')
        for stranger in actions.keys() - self._columns.keys():
            self._column(stranger)
        chosen, index = [0] * len(self.possible_agents), self.task.book.action_index
        for agent in self.agents:
            if agent not in actions:
                raise InputError(f"no action for {agent}; send 0 to wait")
            chosen[self._columns[agent]] = index(actions[agent])
        return np.array([chosen])


parallel_env = ParallelEnv
