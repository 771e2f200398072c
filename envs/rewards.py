"""Rewards: the outcome, paid once, and shaping that leaves the best policy unchanged.

Shaping is gamma x potential(now) - potential(before) (Ng, Harada and Russell, 1999), with the
potential zero once a seat has finished. The potential compares the player's own worth with the
points of the rivals in their view, so it tells them nothing that they could not know. For a seat
that has a goal, it is the lead over par.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.features.observation import Status
from fiefdom.engine.jit.kernels import inlined, kernel

POPULATION_PER_POINT = 5.0
EVEN_WORTH = 20.0  # damps the potential early on, when a point is a large share of all there are
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]


class Accounts(NamedTuple):
    """By row: what each seat was told at its last step, and what is remembered until the next."""

    rewards: NDArray[np.float32]
    terminated: Flags
    truncated: Flags
    outcome: NDArray[np.float32]
    illegal_actions: Integers
    active: Flags
    potentials: NDArray[np.float64]
    closed: Flags  # it has been told that its game is over

    @classmethod
    def blank(cls, rows: int) -> Self:
        kinds = np.float32, bool, bool, np.float32, np.int64, bool, np.float64, bool
        return cls._make(np.zeros(rows, kind) for kind in kinds)

    def take(self, rows: Integers) -> Self:
        return type(self)._make(np.take(column, rows) for column in self)

    def glance(self, rows: Integers, statuses: NDArray[Any]) -> Self:
        """Accounts that say how these rows stand, but pay nothing and end nothing."""
        accounts = self.blank(len(rows))
        accounts.active[:] = statuses["active"] & ~self.closed[rows]
        accounts.outcome[:] = statuses["outcome"]
        accounts.illegal_actions[:] = statuses["illegal_actions"]
        return accounts


class Shaping(NamedTuple):
    weight: float
    gamma: float


@kernel
def potential(status: Status) -> float:
    own = status.points + status.troop_population / POPULATION_PER_POINT
    lead = (own - status.rival_points) / (own + status.rival_points + EVEN_WORTH)
    return 0.0 if status.finished else status.lead_over_par if status.has_goal else lead


@inlined
def pay(
    accounts: Accounts, row: int, status: Status, shaping: Shaping, age: int, limit: int
) -> None:
    """Settle one account, `age` steps into a game that is truncated at the age `limit`."""
    playing, late, now = age > 0 and not accounts.closed[row], age >= limit, potential(status)
    shaped = shaping.weight * (shaping.gamma * now - accounts.potentials[row])
    accounts.rewards[row] = status.outcome + shaped if playing else 0.0
    accounts.terminated[row] = playing and status.finished
    accounts.truncated[row] = playing and late and not status.finished
    accounts.outcome[row], accounts.illegal_actions[row] = status.outcome, status.illegal_actions
    accounts.active[row], accounts.potentials[row] = status.active and not late, now
    # A game may be over before a late joiner's first turn. Its next step then says so.
    accounts.closed[row] = (status.finished or late) and age > 0
