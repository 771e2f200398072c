"""An agent's advice to whoever holds the learner's seats."""

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.advice import adviser
from fiefdom.agents.base import Agent, AgentError
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.moves import Move

from .batch import BatchEnv
from .steps import Step


class Teacher:
    """Says what an agent would do in the learner's seats. Show it every step, from the first."""

    def __init__(self, agent: Agent, batch: BatchEnv) -> None:
        self._batch, self._label = batch, agent.label
        self._driver = adviser(agent, batch.task, batch.num_worlds)

    def advise(self, step: Step) -> NDArray[np.int64]:
        """By world and seat: the agent's action, or a wait if that is masked."""
        seating, seats = self._batch.seating, self._batch.seats
        actions = np.full(seats.shape, WAIT, np.int64)
        fresh, moving = np.broadcast_to(step.first[:, None], seats.shape), step.active
        if fresh.any():
            pairs = fresh.nonzero()[0].copy(), seats[fresh]
            streams = seating.controllers["stream"][pairs]
            self._driver.begin(pairs, streams, seating.worlds.books_of(pairs))
        if moving.any():
            moves = self._driver.choose(seating.worlds, (moving.nonzero()[0].copy(), seats[moving]))
            actions[moving] = [*map(self._action, moves)] if isinstance(moves, list) else moves
        legal = np.take_along_axis(step.masks, actions[..., None], axis=2)[..., 0]
        return np.where(legal, actions, WAIT)

    def _action(self, move: Move) -> int:
        if not isinstance(move, int | Wait):
            raise AgentError(
                f"agent {self._label}: it gave an exact order, and only actions can be imitated"
            )
        return WAIT if isinstance(move, Wait) else move
