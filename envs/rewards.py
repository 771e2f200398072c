"""Rewards: the outcome, paid once; shaping that leaves the best policy unchanged; and counters.

Shaping is gamma x potential(now) - potential(before) (Ng, Harada and Russell, 1999), with the
potential zero once a seat has finished. The potential compares the player's own worth with the
points of the rivals in their view, so it tells them nothing that they could not know. For a seat
that has a goal, it is the lead over par.

Telescoping shaping has a gamma of 1 and starts from a potential of zero, so it sums to nothing.
"""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.features.observation import Status
from fiefdom.engine.game.counters import COUNTER_NAMES
from fiefdom.engine.jit.kernels import inlined, kernel
from fiefdom.engine.jit.records import Record

POPULATION_PER_POINT = 5.0
EVEN_WORTH = 20.0  # damps the potential early on, when a point is a large share of all there are
MAX_WEIGHT = 10**9
SHAPING_GAMMA = 0.997
_NAMED = {"shaped": {"outcome": 1, "shaping": 1}, "outcome": {"outcome": 1}}
Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]
# The weights of the outcome and the shaping, its discount, and the weight of its first potential.
Terms = tuple[float, float, float, float]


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
    earning: bool  # the step was neither its game's first, nor after its end
    tally: float  # the weighted sum of its counters


class RewardWeights(NamedTuple):
    """Of the parts of a reward."""

    outcome: float
    shaping: float
    counters: NDArray[np.float64]  # by the place in `COUNTER_NAMES`


def weights_of(reward: object) -> RewardWeights:
    """Of the `reward` option. A function is shown the default reward."""
    parts = "shaped" if callable(reward) else reward
    if isinstance(parts, str):
        if parts not in _NAMED:
            raise InputError(unknown("reward", parts, _NAMED))
        parts = _NAMED[parts]
    if not isinstance(parts, Mapping) or not parts:
        raise InputError(
            f'reward is "shaped", "outcome", weights by counter or a function, not {reward!r:.60}'
        )
    for name, weight in parts.items():
        if name not in (known := ("outcome", "shaping", *COUNTER_NAMES)):
            raise InputError(f"reward: {unknown('counter', str(name), known)}")
        if not is_within(weight, -MAX_WEIGHT, MAX_WEIGHT):
            raise InputError(
                f"reward: the weight of {name} is a number from -{MAX_WEIGHT:,} to {MAX_WEIGHT:,}, "
                f"not {weight!r:.40}"
            )
    counters = np.array([parts.get(name, 0) for name in COUNTER_NAMES], np.float64)
    return RewardWeights(float(parts.get("outcome", 0)), float(parts.get("shaping", 0)), counters)


def terms_of(weights: RewardWeights, gamma: float | None, scenario: Scenario) -> Terms:
    """`gamma` is the `shaping_gamma` option."""
    discounted = scenario.learner.shaping == "discounted"
    usual = SHAPING_GAMMA if discounted else 1
    return weights.outcome, weights.shaping, float(gamma or usual), float(discounted)


def is_within(value: Any, least: float, most: float) -> bool:
    """Whether it is a number, and lies between these."""
    return isinstance(value, int | float | np.integer | np.floating) and bool(
        least <= value <= most
    )


@kernel
def potential(status: Status) -> float:
    own = status.points + status.troop_population / POPULATION_PER_POINT
    lead = (own - status.rival_points) / (own + status.rival_points + EVEN_WORTH)
    return 0.0 if status.finished else status.lead_over_par if status.has_goal else lead


@inlined
def update_result(result: SeatResult, status: Status, terms: Terms, age: int, limit: int) -> None:
    """`age` steps into a game that is truncated at the age `limit`."""
    outcome_weight, shaping_weight, gamma, opening = terms
    playing, late, now = age > 0 and not result.done, age >= limit, potential(status)
    shaping = shaping_weight * (gamma * now - result.potential)
    result.reward = outcome_weight * status.outcome + shaping if playing else 0.0
    result.earning = playing
    result.terminated = playing and status.finished
    result.truncated = playing and late and not status.finished
    result.outcome, result.illegal_actions = status.outcome, status.illegal_actions
    result.active, result.potential = status.active and not late, now if age else opening * now
    # A game may be over before a late joiner's first turn. Its next step then says so.
    result.done = (status.finished or late) and age > 0
