"""An agent's advice to whoever holds the learner's seat."""

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.advice import adviser
from fiefdom.agents.base import Agent
from fiefdom.engine.actions import WAIT
from fiefdom.envs.batch import Step
from fiefdom.envs.solo import SoloBatch


class Teacher:
    """Says what an agent would do in the learner's seats. Show it every step, from the first."""

    def __init__(self, agent: Agent, batch: SoloBatch) -> None:
        self._batch, self._driver = batch, adviser(agent, batch.task, batch.num_worlds)

    def advise(self, step: Step) -> NDArray[np.int64]:
        """By world: the agent's action, or a wait if that is masked."""
        seating, seats = self._batch.seating, self._batch.seats[:, 0]
        fresh, moving = np.flatnonzero(step.first), np.flatnonzero(step.active)
        if len(fresh):
            self._driver.begin((fresh, seats[fresh]), seating.minds["stream"][fresh, seats[fresh]])
        actions = np.full(len(seats), WAIT, np.int64)
        if len(moving):
            actions[moving] = self._driver.choose(seating.worlds, (moving, seats[moving]))
        return np.where(step.masks[np.arange(len(seats)), 0, actions], actions, WAIT)
