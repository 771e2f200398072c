"""Playing the learner's games, and keeping the steps at which it had a choice."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from fiefdom.agents.base import Agent
from fiefdom.agents.policies.policy import allowed_actions
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.envs.expert import Teacher
from fiefdom.envs.single_agent import SingleAgentBatch, in_rows
from fiefdom.envs.steps import Step

from .dashboard import EpisodeStats
from .league import League
from .settings import PPOSettings

# Worth is in points. It starts above zero, so that the first few do not count for too much.
BASE_WORTH = 10.0
POINTS_PER_INCOME = 10.0  # for the income of a typical city
POINTS_PER_ARMY = 1.5  # for the troops of a typical city


class Games:
    """The games under way, with a row for each of the learner's seats in each.

    After a game's last step comes one that only starts the next.
    """

    def __init__(
        self,
        batch: SingleAgentBatch,
        ppo: PPOSettings,
        teacher: Agent | None,
        league: League | None,
    ) -> None:
        self.batch, self.league = batch, league
        self.teacher = Teacher(teacher, batch) if teacher else None
        self.stats = EpisodeStats(batch)
        self._allowed = allowed_actions(ppo.forbid, batch.action_names)
        self._worlds = np.arange(batch.num_worlds)[:, None]
        self._standing = np.zeros(batch.num_envs)
        books = batch.seating.worlds.rulebooks.books
        self._has_goal = np.array([book.scenario.goal is not None for book in books])
        incomes = [book.rules.scales.income * len(book.scenario.game.resources) for book in books]
        self._typical_income = np.maximum(1, incomes)
        self._typical_army = np.array([book.rules.scales.population for book in books])

    def reset(self, seed: int) -> None:
        self._show(self.batch.reset(seed))

    def play(self, actions: NDArray[np.int64], growth_weight: float) -> NDArray[Any]:
        """Take a step in every game, and return the rewards."""
        before = self._standing
        self._show(self.batch.step(actions.reshape(self.batch.seats.shape)))
        self.stats.watch(actions, self.step)
        if self.league and self.step.world_done.any():
            self.league.record(self.batch, np.flatnonzero(self.step.world_done))
        growth = np.where(self.rows.first | self.rows.world_done, 0, self._standing - before)
        return self.rows.rewards + growth_weight * growth

    def restart(self, worlds: NDArray[np.int64]) -> None:
        """Abandon these worlds' games."""
        for name, fresh in self.batch.restart(worlds)._asdict().items():
            getattr(self.step, name)[worlds] = fresh
        self.stats.forget(worlds)
        self._show(self.step)

    def _show(self, step: Step) -> None:
        np.multiply(step.masks, self._allowed, out=step.masks)
        self.step, self.rows = step, in_rows(step)
        self.choosing = np.flatnonzero(self.rows.masks[:, WAIT + 1 :].any(axis=1))
        drawn = self.rows.scenario_index
        worth = np.log(self._worth(drawn))
        self._standing = np.where(self._has_goal[drawn], self.batch.potentials(), worth)

    def _worth(self, drawn: NDArray[np.int64]) -> NDArray[np.float64]:
        players, own = self.batch.seating.worlds.table("players"), (self._worlds, self.batch.seats)
        income = players["income"][own].ravel() / self._typical_income[drawn]
        army = players["troop_population"][own].ravel() / self._typical_army[drawn]
        worth = players["points"][own].ravel() + POINTS_PER_INCOME * income + POINTS_PER_ARMY * army
        return np.asarray(BASE_WORTH + np.maximum(worth, 0))


class Choices(NamedTuple):
    """A row for each choice."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    advice: NDArray[np.int64]  # the teacher's, or else the action again
    log_chances: NDArray[np.float32]
    values: NDArray[np.float32]


class ChoiceBuffer(MaskableRolloutBuffer):
    """A step with only one legal action teaches nothing: its reward goes to the choice before."""

    def reset(self) -> None:
        if not hasattr(self, "_store"):
            rows, actions = self.buffer_size * self.n_envs, int(self.action_space.n)  # type: ignore[attr-defined]
            self._store = Choices(
                np.empty((rows, *self.obs_shape), np.float32),
                np.empty((rows, actions), np.int8),
                *np.empty((2, rows), np.int64),
                *np.empty((2, rows), np.float32),
            )
        self._steps: list[tuple[slice, NDArray[Any], NDArray[Any], NDArray[Any]]] = []
        self.count = 0

    def add_step(
        self, choices: Choices, envs: NDArray[Any], rewards: NDArray[Any], ended: NDArray[Any]
    ) -> None:
        """`choices` were made in the rows `envs`. The others have every row."""
        rows = slice(self.count, self.count + len(envs))
        for name, new in choices._asdict().items():
            getattr(self._store, name)[rows] = new
        self._steps.append((rows, envs, rewards, ended))
        self.count = rows.stop

    def finish(self, last_values: NDArray[Any]) -> None:
        """Work out the advantages (Schulman et al., 2016), with lambda applied at choices only."""
        self.choices = Choices._make(column[: self.count] for column in self._store)
        self.values, self.returns = self.choices.values, np.empty(self.count, np.float32)
        ahead = last_values.astype(np.float64)  # by env: the return from the step after
        for rows, envs, rewards, ended in reversed(self._steps):
            ahead = rewards + self.gamma * ahead * ~ended
            self.returns[rows] = ahead[envs]
            ahead[envs] += (1 - self.gae_lambda) * (self.values[rows] - ahead[envs])
        self.advantages = self.returns - self.values

    def batches(self, size: int, *columns: NDArray[Any]) -> Iterator[list[torch.Tensor]]:
        """The columns' rows in a random order, in equal parts of about `size`, none of one row."""
        parts = max(1, min(round(self.count / size), self.count // 2))
        for rows in torch.randperm(self.count).tensor_split(parts):
            yield [torch.from_numpy(one).index_select(0, rows).to(self.device) for one in columns]

    def get(self, batch_size: int | None = None) -> Any:
        seen, masks, actions, _, log_chances, values = self.choices
        columns = seen, actions, values, log_chances, self.advantages, self.returns, masks
        for batch in self.batches(batch_size or self.count, *columns):
            yield MaskableRolloutBufferSamples(*batch)
