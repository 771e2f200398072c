"""Rewards: the outcome, paid once, and shaping that leaves the best policy unchanged.

Shaping is gamma x potential(now) - potential(before) (Ng, Harada and Russell, 1999), with the
potential zero once a seat has finished. The potential compares the player's own worth with the
points of the rivals in their view, so it tells them nothing that they could not know. For a seat
that has a goal, it is the lead over par.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.features.observation import Status
from fiefdom.engine.jit.kernels import inlined, kernel
from fiefdom.engine.jit.records import Record

POPULATION_PER_POINT = 5.0
EVEN_WORTH = 20.0  # damps the potential early on, when a point is a large share of all there are
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]


class SeatResult(Record):
    """What a seat was told at its last step, and what is remembered until the next."""

    reward: Annotated[float, np.float32]
    terminated: bool
    truncated: bool
    outcome: Annotated[float, np.float32]
    illegal_actions: int
    active: bool
    potential: float
    done: bool  # it has been told that its game is over


@kernel
def potential(status: Status) -> float:
    own = status.points + status.troop_population / POPULATION_PER_POINT
    lead = (own - status.rival_points) / (own + status.rival_points + EVEN_WORTH)
    return 0.0 if status.finished else status.lead_over_par if status.has_goal else lead


@inlined
def update_result(
    result: SeatResult, status: Status, weight: float, gamma: float, age: int, limit: int
) -> None:
    """`age` steps into a game that is truncated at the age `limit`. `weight` is the shaping's."""
    playing, late, now = age > 0 and not result.done, age >= limit, potential(status)
    shaping = weight * (gamma * now - result.potential)
    result.reward = status.outcome + shaping if playing else 0.0
    result.terminated = playing and status.finished
    result.truncated = playing and late and not status.finished
    result.outcome, result.illegal_actions = status.outcome, status.illegal_actions
    result.active, result.potential = status.active and not late, now
    # A game may be over before a late joiner's first turn. Its next step then says so.
    result.done = (status.finished or late) and age > 0
