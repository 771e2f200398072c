"""Playing the learner's games, and keeping the steps at which it had a choice."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from fiefdom.agents.base import Agent
from fiefdom.agents.policy import allowed_actions
from fiefdom.engine.actions import WAIT
from fiefdom.envs.batch import Step
from fiefdom.envs.solo import SoloBatch
from fiefdom.envs.teaching import Teacher
from fiefdom.training.dashboard import Scorekeeper
from fiefdom.training.league import League
from fiefdom.training.settings import PPOSettings

# Worth is in points. It starts above zero, so that the first few do not count for too much.
BASE_WORTH = 10.0
POINTS_PER_INCOME = 10.0  # for the income of a typical city
POINTS_PER_ARMY = 1.5  # for the troops of a typical city


class Games:
    """The games under way. After a game's last step comes one that only starts the next."""

    def __init__(
        self, batch: SoloBatch, ppo: PPOSettings, teacher: Agent | None, league: League | None
    ) -> None:
        self.batch, self.league = batch, league
        self.teacher = Teacher(teacher, batch) if teacher else None
        self.scores = Scorekeeper(batch.action_names, batch.num_worlds)
        self._allowed = allowed_actions(ppo.forbid, batch.action_names)
        self._worlds = np.arange(batch.num_worlds)
        self._standing = np.zeros(batch.num_worlds)

    def reset(self, seed: int) -> None:
        self._show(self.batch.reset(seed))

    def play(self, actions: NDArray[np.int64], growth_weight: float) -> NDArray[Any]:
        """Take a step in every game, and return the rewards."""
        before = self._standing
        self._show(self.batch.step(actions[:, None]))
        self.scores.watch(actions, self.step)
        if self.league and self.step.world_done.any():
            self.league.record(self.batch, np.flatnonzero(self.step.world_done))
        growth = np.where(self.step.first | self.step.world_done, 0, self._standing - before)
        return self.step.rewards[:, 0] + growth_weight * growth

    def restart(self, worlds: NDArray[np.int64]) -> None:
        """Abandon these worlds' games."""
        for name, fresh in self.batch.restart(worlds)._asdict().items():
            getattr(self.step, name)[worlds] = fresh
        self.scores.forget(worlds)
        self._show(self.step)

    def _show(self, step: Step) -> None:
        np.multiply(step.masks, self._allowed, out=step.masks)
        self.step, self.observations, self.masks = step, step.obs[:, 0], step.masks[:, 0]
        self.choosing = np.flatnonzero(self.masks[:, WAIT + 1 :].any(axis=1))
        self._standing = (
            self.batch.potentials() if self.batch.scenario.goal else np.log(self._worth())
        )

    def _worth(self) -> NDArray[np.float64]:
        players, task = self.batch.seating.worlds.table("players"), self.batch.task
        own, scales = (self._worlds, self.batch.seats[:, 0]), task.book.rules.scales
        income = players["income"][own] / max(1, scales.income * len(task.game.resources))
        army = players["troop_population"][own] / scales.population
        worth = players["points"][own] + POINTS_PER_INCOME * income + POINTS_PER_ARMY * army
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
        self, choices: Choices, worlds: NDArray[Any], rewards: NDArray[Any], ended: NDArray[Any]
    ) -> None:
        """`choices` were made in `worlds`. The others are by world."""
        rows = slice(self.count, self.count + len(worlds))
        for name, new in choices._asdict().items():
            getattr(self._store, name)[rows] = new
        self._steps.append((rows, worlds, rewards, ended))
        self.count = rows.stop

    def finish(self, last_values: NDArray[Any]) -> None:
        """Work out the advantages (Schulman et al., 2016), with lambda applied at choices only."""
        self.choices = Choices._make(column[: self.count] for column in self._store)
        self.values, self.returns = self.choices.values, np.empty(self.count, np.float32)
        ahead = last_values.astype(np.float64)  # by world: the return from the step after
        for rows, worlds, rewards, ended in reversed(self._steps):
            ahead = rewards + self.gamma * ahead * ~ended
            self.returns[rows] = ahead[worlds]
            ahead[worlds] += (1 - self.gae_lambda) * (self.values[rows] - ahead[worlds])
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
