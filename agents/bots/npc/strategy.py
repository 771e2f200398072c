"""The strategy level: what concerns all of an NPC's towns.

It counts the attacks that it has seen, and makes each town offensive or defensive, which Engel
left to an administrator.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from .blitz import calls_for_a_blitz
from .character import Character
from .memory import Memory, Stage, Strategy, Town, is_lost
from .situation import Situation, whim

FADING = 0.8  # what is left of an attack's weight after each later one
REVIEW = 60  # steps between thoughts about a town's strategy
# What tips a town, in towns that the empire has too few of.
HABIT = 0.4  # towards the troops that it has
DANGER = 0.3  # towards defence, under attack


@kernel
def count_raid(rules: Rules, view: ViewRow, character: Character, memory: Memory) -> None:
    """Take in the last attack on the player, if it is news and had fighters."""
    raid, attack = view.last_raid, 0.0
    if raid.second <= memory.raid_second:
        return
    memory.raid_second = raid.second
    for unit_type in range(rules.type_count):
        attack += raid.attack[unit_type] * character.is_threat[unit_type]
    if attack:
        for unit_type in range(rules.type_count):
            part = raid.attack[unit_type] * character.is_threat[unit_type] / attack
            memory.raids[unit_type] = FADING * memory.raids[unit_type] + part


@kernel
def review(
    rules: Rules, view: ViewRow, character: Character, now: Situation, memory: Memory, town: Town
) -> None:
    """Choose the strategy of a town that is new, or whose time for it has come."""
    if calls_for_a_blitz(view, character, now):
        town.strategy, town.stage, town.review_second = Strategy.BLITZ, Stage.IDLE, 0
    elif view.second >= town.review_second:
        steps = REVIEW * whim(character, now.key, 0)
        town.review_second = view.second + int(steps * rules.step_seconds)
        town.strategy = Strategy.UNDECIDED
        if _leaning(rules, view, character, now, memory) > 0.5:
            town.strategy = Strategy.OFFENSIVE
        else:
            town.strategy, town.stage = Strategy.DEFENSIVE, Stage.IDLE


@kernel
def _leaning(
    rules: Rules, view: ViewRow, character: Character, now: Situation, memory: Memory
) -> float:
    """About how many more offensive towns the empire needs, beside its others."""
    if not character.attack or view.targets[0].tile == NONE:
        return 0.0
    if character.offensive == 0 or character.offensive == 1:
        return character.offensive
    others = camps = 0
    for index in range(memory.town_count):
        other = memory.towns[index]
        if other.strategy != Strategy.UNDECIDED and not is_lost(rules, view, other):
            others, camps = others + 1, camps + (other.strategy != Strategy.DEFENSIVE)
    if camps == 0 and others + 1 >= view.aims.city_count:  # somebody has to attack
        return 1.0
    lacking = character.offensive * (others + 1) - camps
    attackers, defenders = now.price[Role.ATTACKER.value], now.price[Role.DEFENDER.value]
    habit = (attackers - defenders) / (attackers + defenders + now.yardstick)
    return lacking + HABIT * habit - DANGER * (view.city_threat.count > 0)
