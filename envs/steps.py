"""What a batch returns from a step, and what a reward function is shown of one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown
from fiefdom.engine.game.counters import COUNTER_NAMES


class Step(NamedTuple):
    """Arrays by world and by the seats that no bot holds."""

    obs: NDArray[np.float32]  # (world, seat, feature)
    masks: NDArray[np.int8]  # (world, seat, action)
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]  # true once a game, on the step that a seat finishes
    truncated: NDArray[np.bool_]
    outcome: NDArray[np.float32]  # 0 until a seat finishes
    active: NDArray[np.bool_]  # this seat's next action counts
    illegal_actions: NDArray[np.int64]  # so far in this game
    first: NDArray[np.bool_]  # (world,): this is a game's first observation
    world_done: NDArray[np.bool_]  # (world,): the next step starts a new game
    scenario_index: NDArray[np.int64]  # (world,): the game's place in the list of scenarios
    maps: NDArray[np.float32]  # (world, seat, plane, y, x); no planes unless they were asked for


class Transition(Step):
    """A `Step` with the default `rewards`, and with what led to it."""

    actions: NDArray[np.int64]  # (world, seat): the last that each gave; -1 for an exact order
    counters: NDArray[np.int64]  # (world, seat, counter), as `BatchEnv.counters` gives them
    gains: NDArray[np.int64]  # how much those have risen since each seat's last step

    def counter(self, name: str) -> NDArray[np.int64]:
        """One of `counters`, by world and seat."""
        return self.counters[..., _column(name)]

    def gain(self, name: str) -> NDArray[np.int64]:
        """One of `gains`, by world and seat."""
        return self.gains[..., _column(name)]


def _column(name: str) -> int:
    if name not in COUNTER_NAMES:
        raise InputError(unknown("counter", str(name), COUNTER_NAMES))
    return COUNTER_NAMES.index(name)
