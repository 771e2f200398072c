"""Rewards: the outcome, paid once, and shaping that leaves the best policy unchanged.

Shaping is gamma x potential(now) - potential(before) (Ng, Harada and Russell, 1999), with the
potential zero once a seat has finished. The potential compares the player's own worth with the
points of the rivals in their view, so it tells them nothing that they could not know. For a seat
that has a goal, it is the lead over par.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.kernels import entry, kernel
from fiefdom.engine.observation import Status
from fiefdom.engine.records import Record

POPULATION_PER_POINT = 5.0
EVEN_WORTH = 20.0  # damps the potential early on, when a point is a large share of all there are


class Account(Record):
    """What is remembered of a seat between steps."""

    potential: float
    done: bool


@kernel
def potential(status: Status) -> float:
    own = status.points + status.troop_population / POPULATION_PER_POINT
    lead = (own - status.rival_points) / (own + status.rival_points + EVEN_WORTH)
    return 0.0 if status.finished else status.lead_over_par if status.has_goal else lead


@entry
def settle_accounts(
    statuses: NDArray[Any],  # these and the seats' arrays below are by world and seat
    accounts: NDArray[Any],
    ages: NDArray[np.int64],  # by world: the steps since its game began
    max_steps: int,
    weight: float,
    gamma: float,
    payments: NDArray[np.float32],  # out: rewards, then outcomes
    flags: NDArray[np.bool_],  # out: terminated, truncated, then active
    world_done: NDArray[np.bool_],  # out
) -> None:
    for world in range(len(statuses)):
        first, late = ages[world] == 0, ages[world] >= max_steps
        world_done[world] = True
        for seat in range(statuses.shape[1]):
            status, account = statuses[world, seat], accounts[world, seat]
            playing = not first and not account.done
            shaping = weight * (gamma * potential(status) - account.potential)
            payments[0, world, seat] = status.outcome + shaping if playing else 0.0
            payments[1, world, seat] = status.outcome
            flags[0, world, seat] = playing and status.finished
            flags[1, world, seat] = playing and late and not status.finished
            flags[2, world, seat] = status.active and not late
            # A game may be over before a late joiner's first turn. Its next step then says so.
            account.potential = potential(status)
            account.done = (status.finished or late) and not first
            world_done[world] &= account.done
