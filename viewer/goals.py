"""A scenario's goal, and how its seat stands against it: in a replay, or in a live world."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import validate
from fiefdom.configs.schema.seats import Goal
from fiefdom.engine.game.world import World

from .replays.replay import Replay
from .replays.tables import pick

# The scores that battles add to. The others are a player's standing.
_COUNTERS = {
    "loot": "resources_looted",
    "captures": "cities_captured",
    "kills_in_defence": "killed_defending",
}


class Progress(NamedTuple):
    goal: Goal
    score: int


def goal_of(replay: Replay) -> Goal | None:
    """None too if the replay's scenario is of a version whose goal cannot be read."""
    try:
        goal = validate(Goal, replay.header.scenario.get("goal"), "goal")
    except InputError:
        return None
    return goal if goal.seat < len(replay.header.players) else None


def scores(replay: Replay, goal: Goal) -> NDArray[np.int64]:
    """The goal's score at each step."""
    if goal.score not in _COUNTERS:
        return replay.series(goal.score)[:, goal.seat]
    battles = pick(replay.tables["reports"], replay.tables["reports"]["fullest"])
    side, gains = {
        "loot": ("attacker", battles["loot"].sum(axis=1)),
        "captures": ("attacker", battles["captured"]),
        "kills_in_defence": ("defender", battles["attackers_lost"].sum(axis=1)),
    }[goal.score]
    own = gains * (battles[side] == goal.seat)
    return np.bincount(battles["step"], own, replay.header.steps + 1).cumsum().astype(np.int64)


def progress_in_replay(replay: Replay, step: int) -> Progress | None:
    goal = goal_of(replay)
    return Progress(goal, int(scores(replay, goal)[step])) if goal else None


def progress_in_world(world: World) -> Progress | None:
    (worlds, index), goal = world.location, world.scenario.goal
    if goal is None:
        return None
    if goal.score in _COUNTERS:
        return Progress(goal, world.counters(goal.seat)[_COUNTERS[goal.score]])
    return Progress(goal, int(worlds.table("players")[goal.score][index, goal.seat]))
