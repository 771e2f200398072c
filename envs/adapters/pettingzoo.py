"""What PettingZoo's two environments share: every seat that no bot holds is an agent."""

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fiefdom.agents.specs import AgentLike
from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.loader import Scenarios
from fiefdom.engine.game.world import World

from .._core.attributes import refuse_change, start_of
from .._core.step_state import StepRows
from ..batch import BatchEnv
from ..options import AdapterOptions
from .base import Adapter, render_metadata

ByAgent = dict[str, Any]
Rows = dict[str, int]  # each agent's row in a `StepRows`


class PartlyListedInfo(dict[str, Any]):
    """An info that answers for every key of `whole`, but holds only some for `**` to unpack.

    `items` gives them all, but for a mask that it does not hold.
    """

    def __init__(self, listed: dict[str, Any], whole: dict[str, Any]) -> None:
        super().__init__(listed)
        self.whole = whole

    def __missing__(self, key: str) -> Any:
        return self.whole[key]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key) or key in self.whole

    def get(self, key: str, default: Any = None) -> Any:
        return super().get(key, self.whole.get(key, default))

    def pop(self, key: str, *default: Any) -> Any:
        value = self[key] if key in self or not default else default[0]
        super().pop(key, None)
        self.whole.pop(key, None)
        return value

    def items(self) -> Any:
        numbers = {key: value for key, value in self.whole.items() if key != "action_mask"}
        return (numbers | {**self}).items()


def whole(info: dict[str, Any]) -> dict[str, Any]:
    """With every key listed."""
    return info.whole if isinstance(info, PartlyListedInfo) else info


class MultiAgentAdapter(Adapter[BatchEnv]):
    """See `BatchEnv` for the other options.

    With `keep_finished`, an agent that is out stays in `agents` until all the others are. It is
    paid its outcome at once, may then only wait, and has "finished" set in its info.
    """

    _opening: StepRows | None = None  # of a game that follows straight on another's end

    def __init__(
        self,
        scenario: Scenarios = "duel",
        bots: Mapping[Any, AgentLike] | None = None,
        *,
        keep_finished: bool = False,
        **options: Unpack[AdapterOptions],
    ) -> None:
        if not isinstance(keep_finished, bool):
            raise InputError(f"keep_finished: expected True or False, not {keep_finished!r:.60}")
        self._keep_finished = keep_finished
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

    @property
    def keep_finished(self) -> bool:
        return self._keep_finished

    @keep_finished.setter
    def keep_finished(self, keep: bool) -> None:
        refuse_change("keep_finished")

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def state(self, agent: str | None = None) -> NDArray[np.float32]:
        """How the seats truly stand, from `agent`'s on, or the first agent's. For critics only."""
        column = 0 if agent is None else self._column(agent)
        return np.array(self.batch.state()[0, column])

    def _begin(self, seed: int | None, options: dict[str, Any] | None) -> StepRows:
        start = start_of(options, only_ours=True)
        follows_an_end = seed is None and self.batch.step_state.done.item()
        step = self.batch.reset_rows(seed, None, start)
        self._lasting = dict(zip(self.possible_agents, self._lasting_infos(), strict=True))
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
        masks, outcomes = step.masks, step.results["outcome"].tolist()
        counts = step.results["illegal_actions"].tolist()
        infos = {}
        for agent, row in rows.items():
            infos[agent] = info = self._lasting[agent].copy()  # quicker than to build it
            info["action_mask"], info["outcome"] = masks[row], outcomes[row]
            info["illegal_actions"] = counts[row]
        if self._keep_finished:
            finished = self.batch.step_state.results["done"].tolist()
            for agent, info in infos.items():
                info["finished"] = finished[self._columns[agent]]
        if step is self._opening or self._mask_in_obs:
            return {agent: self._listed(info, step) for agent, info in infos.items()}
        return infos

    def _listed(self, info: dict[str, Any], step: StepRows) -> dict[str, Any]:
        """The info, less the keys that a library would stumble over if it listed them.

        SuperSuit resets a finished game at once, and lays the new info over the last step's, which
        would hide the outcome. TorchRL fails on a mask that is in both observation and info.
        """
        listed = {"action_mask": info["action_mask"]} if step is self._opening else info.copy()
        if self._mask_in_obs:
            del listed["action_mask"]
        return info if len(listed) == len(info) else PartlyListedInfo(listed, info)

    def _endings(self, step: StepRows, rows: Rows) -> tuple[ByAgent, ByAgent]:
        """The terminations and truncations to report. Agents that were kept all end together."""
        terminated = by_agent(step.results["terminated"], rows)
        truncated = by_agent(step.results["truncated"], rows)
        if not self._keep_finished:
            return terminated, truncated
        if not self.batch.step_state.done.item():
            return dict.fromkeys(rows, False), truncated
        truncated = dict.fromkeys(self.agents, False) | truncated
        return {agent: not cut for agent, cut in truncated.items()}, truncated


def by_agent(column: NDArray[Any], rows: Rows) -> ByAgent:
    values = column.tolist()
    return {agent: values[row] for agent, row in rows.items()}
