"""The `reward` option, when it is a user's function."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.counters import COUNTER_NAMES
from fiefdom.engine.game.worlds import Worlds

from ..rewards import Integers
from ..steps import Transition
from .step_state import StepRows, StepState


class RewardFunction:
    def __init__(self, function: Callable[..., Any], worlds: Worlds, state: StepState) -> None:
        self._function, self._worlds, self._state = function, worlds, state
        self._counted = np.zeros((len(state.rows), len(COUNTER_NAMES)), np.int64)  # at last updates
        self.actions = np.zeros(len(state.rows), np.int64)  # by row: the last that it gave

    def pay(self, rows: Integers, shown: Callable[[], StepRows]) -> None:
        """Replace the rewards of rows that were just updated. `shown` observes all rows."""
        state, before = self._state, self._counted.copy()
        self._counted[rows] = self._worlds.counters((state.worlds[rows], state.seats[rows]))
        earning = rows[state.results["earning"][rows]]
        if len(earning):
            step = Transition._make(state.as_step(replace(shown(), results=state.results)))
            gains = np.zeros_like(before)
            gains[earning] = self._counted[earning] - before[earning]
            for shared in step.obs, step.masks, step.maps:  # with the learner
                shared.flags.writeable = False
            shape = step.rewards.shape
            step.actions = self.actions.reshape(shape).copy()
            step.counters = self._counted.reshape(*shape, -1).copy()
            step.gains = gains.reshape(*shape, -1)
            state.results["reward"][earning] = _checked(self._function(step), shape, earning)


def _checked(answer: Any, shape: tuple[int, ...], rows: Integers) -> NDArray[np.float32]:
    rewards = np.asarray(answer)
    if rewards.shape != shape or rewards.dtype.kind not in "biuf":
        raise ValueError(
            f"the reward function must return numbers by world and seat, of shape {shape}, "
            f"not {rewards.dtype} of shape {rewards.shape}"
        )
    paid = rewards.reshape(-1)[rows]
    if not (usable := np.abs(paid.astype(np.float64)) <= np.finfo(np.float32).max).all():
        raise ValueError(f"the reward function returned {paid[~usable][0]}, which is no reward")
    return paid.astype(np.float32)
