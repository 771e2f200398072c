"""What an NPC keeps between turns: Engel's tables of states and goals, and of attacks seen.

It is blank when the bot takes a seat. Each town is entered on its first turn, so the start of a
game and a seat that is taken over are the same case.
"""

from enum import IntEnum
from typing import Annotated

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, clear
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import Rules, Strengths
from fiefdom.engine.view.build import ViewRow

TOWNS = 64  # any more are judged afresh on each turn


class Strategy(IntEnum):
    UNDECIDED = 0
    OFFENSIVE = 1
    DEFENSIVE = 2
    BLITZ = 3


class Stage(IntEnum):
    """How far a town has come with its goal of attacking another."""

    IDLE = 0
    MUSTERING = 1
    SCOUTING = 2
    ATTACKING = 3


class Town(Record):
    tile: int
    turn_second: int  # of its last turn
    strategy: int
    review_second: int  # when its strategy is next thought over
    deeds: int  # how often it has spent, which keys its whims
    stage: int
    goal: int  # the tile to attack, unless it is IDLE
    goal_until: int
    weapon: int  # the attacker that it musters for the goal, or NONE
    sent: float  # the attack of its last army
    dread: float  # the attack that an army needs before it marches with no news of its goal


class Memory(Record):
    raid_second: int  # of the last attack that was counted
    raids: Strengths  # by type, its part in the attacks seen; older ones count for less
    town_count: int
    towns: Annotated[Array[Town], Town, TOWNS + 1]  # the last serves all that find no room


@kernel
def town_in_hand(rules: Rules, view: ViewRow, memory: Memory) -> Town:
    """Its entry. A new town gets a blank one, if need be in place of a town that was lost."""
    row = min(memory.town_count, TOWNS)
    for index in range(memory.town_count):
        if memory.towns[index].tile == view.city.tile:
            memory.towns[index].turn_second = view.second
            return memory.towns[index]
        if is_lost(rules, view, memory.towns[index]):
            row = index
    memory.town_count = min(TOWNS, max(memory.town_count, row + 1))
    town = memory.towns[row]
    clear(town)
    town.tile, town.turn_second, town.weapon = view.city.tile, view.second, NONE
    return town


@kernel
def is_lost(rules: Rules, view: ViewRow, town: Town) -> bool:
    """A player is not told which city fell, but that one's turn never comes again."""
    return view.second - town.turn_second > (3 * rotation(rules, view) + 5) * rules.step_seconds


@kernel
def rotation(rules: Rules, view: ViewRow) -> int:
    """The usual steps from one of a town's turns to the next."""
    return 1 + (view.aims.city_count - 1) // rules.cities_per_step
