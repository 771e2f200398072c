"""How far one step of an environment plays, when its learners may have no turn.

A step plays on until a learner is to move. A learner may be away: yet to join, landless,
inactive, or handed over to a bot. While all of a world's are away, a step moves its clock once.
"""

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.engine.game.worlds import NO_PAIRS, Observations, Pairs
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import Array, Table
from fiefdom.engine.mechanics.seats.turns import is_inactive
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.layout import Buffers, State, open_world
from fiefdom.engine.state.rules import NEVER

from ..rewards import Flags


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
    played, behind = False, np.empty_like(worlds)
    began = np.full(len(worlds), NONE, np.int64) if began is None else began
    rules = seating.worlds.rulebooks.table
    while _find_behind(
        rules, seating.worlds.buffers, seating.sitting, seating.controllers, worlds, began, behind
    ):
        _play_briefly(seating, np.zeros(seating.assignment.shape, np.int64), behind)
        played = True
    return played


@entry
def _find_behind(
    rules: Table,
    buffers: Buffers,
    sitting: Table,
    controllers: Table,
    worlds: Flags,
    began: Table,
    behind: Flags,
) -> bool:
    """Mark those of `worlds` that must play on, and return whether there is any."""
    found = False
    for index in range(len(worlds)):
        world = open_world(rules[0], buffers[index])
        behind[index] = worlds[index] and _is_behind(
            world, sitting[index], controllers[index], began[index]
        )
        found |= behind[index]
    return found


@kernel
def _is_behind(
    world: State, sitting: Array[int], controllers: Array[Controller], began: int
) -> bool:
    for index in range(world.mover_count):
        if sitting[world.movers[index]] == LEARNER:
            return False
    running, due = False, world.second == began
    for seat in range(len(sitting)):
        player = world.players[seat]
        running |= controllers[seat].watched and player.rank == 0
        due |= sitting[seat] == LEARNER and player.city_count > 0 and not is_inactive(world, player)
        if running and due:
            return True
    return False


def _play_briefly(
    seating: Seating, actions: NDArray[np.int64], pending: Flags, pairs: Pairs = NO_PAIRS
) -> Observations:
    """Play at least a round in each pending world, and none after its clock has moved."""
    earliest = seating.worlds.headers["second"][pending].min(initial=NEVER - 1)
    return seating.play(actions, pending, int(earliest) + 1, pairs)
