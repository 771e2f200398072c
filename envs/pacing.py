"""How far one step of an environment plays, when its learners may have no turn.

A step plays on until a learner is to move. A learner may be away: yet to join, landless,
inactive, or handed over to a bot. While all of a world's are away, a step moves its clock once.
"""

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.configs.scenario import Scenario
from fiefdom.engine.rules import NEVER
from fiefdom.engine.worlds import NO_PAIRS, Observations, Pairs

Flags = NDArray[np.bool_]


def has_absences(scenario: Scenario) -> bool:
    """Whether a player who is not out can go a step of the clock without a turn."""
    return bool(scenario.teams or scenario.joining or scenario.inactivity)


def to_move(seating: Seating) -> Flags:
    """By world and seat: a learner holds it, and its next action counts."""
    turns = seating.worlds.table("players")["turns_left"][:, :-1]
    return np.asarray((turns > 0) & (seating.sitting == LEARNER))


def play_step(
    seating: Seating, actions: NDArray[np.int64], pending: Flags, pairs: Pairs
) -> Observations:
    """Play the learners' `actions` in the pending worlds, and return what `pairs` then see."""
    began = seating.worlds.headers["second"].copy()
    seen = _play_briefly(seating, actions, pending.copy(), pairs)
    return seating.worlds.observe(pairs) if catch_up(seating, pending, began) else seen


def catch_up(seating: Seating, worlds: Flags, began: NDArray[np.int64] | None = None) -> bool:
    """Let the bots move until a learner is to, or all are away and the clock has left `began`.

    Return whether anything was played.
    """
    played = False
    while (behind := _behind(seating, worlds, began)).any():
        _play_briefly(seating, np.zeros(seating.cast.shape, np.int64), behind)
        played = True
    return played


def _behind(seating: Seating, worlds: Flags, began: NDArray[np.int64] | None) -> Flags:
    idle = worlds & ~to_move(seating).any(axis=1)
    if not idle.any():
        return idle
    players, clocks = seating.worlds.table("players")[:, :-1], seating.worlds.headers["second"]
    present = (players["city_count"] > 0) & (players["inactive_second"] > clocks[:, None])
    due = (present & (seating.sitting == LEARNER)).any(axis=1)
    return np.asarray(idle & seating.running() & (due | (clocks == began)))


def _play_briefly(
    seating: Seating, actions: NDArray[np.int64], pending: Flags, pairs: Pairs = NO_PAIRS
) -> Observations:
    """Play at least a round in each pending world, and none after its clock has moved."""
    earliest = seating.worlds.headers["second"][pending].min(initial=NEVER - 1)
    return seating.play(actions, pending, int(earliest) + 1, pairs)
