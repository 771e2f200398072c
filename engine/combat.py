"""The arithmetic of a battle. It touches no world, so bots may use it on what they know.

Each type of attacking unit strikes in a wave of its own, in the game's order. A wave meets the
defenders' defence against that type, plus `base_defence` once a battle, times the wall's factor.
The weaker side dies, and the stronger loses (weaker / stronger) ^ `loss_exponent`. Defenders that
list no defence against a type sit its wave out.

The attack wins if a fighter other than a scout survives and no defender that fought does. The
other defenders then die too. Conquerors fight in no wave, and die if the attack loses.
"""

from fiefdom.engine.codes import NONE, Role
from fiefdom.engine.kernels import kernel
from fiefdom.engine.records import Record, scratch
from fiefdom.engine.rules import Rules, Troops


class Battle(Record):
    """Fill in the first four fields, and `fight` works out the rest."""

    attackers: Troops
    defenders: Troops
    wall: int  # a building, or NONE
    wall_level: int  # rams lower it
    attackers_lost: Troops
    defenders_lost: Troops
    won: bool
    base_defence_spent: bool
    fought: int  # a bit for each defending unit


new_battle = scratch(Battle)


@kernel
def fight(rules: Rules, battle: Battle) -> None:
    for unit_type in range(rules.type_count):
        _fight_wave(rules, battle, unit_type)
    battle.won = _is_won(rules, battle)
    for unit in range(rules.unit_count):
        if battle.won:
            battle.defenders_lost[unit] = battle.defenders[unit]
        elif rules.units[unit].role == Role.CONQUEROR:
            battle.attackers_lost[unit] = battle.attackers[unit]


@kernel
def wall_factor(rules: Rules, wall: int, level: int) -> float:
    return 1.0 if wall == NONE else rules.buildings[wall].levels[level].wall_factor


@kernel
def _fight_wave(rules: Rules, battle: Battle, unit_type: int) -> None:
    attack = defence = 0.0
    rams = 0
    present = scouting = False
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        if battle.attackers[unit] and _strikes(rules, unit, unit_type):
            present, scouting = True, kind.role == Role.SCOUT
            attack += battle.attackers[unit] * kind.attack
            rams += int(battle.attackers[unit]) if kind.role == Role.RAM else 0
        defence += (battle.defenders[unit] - battle.defenders_lost[unit]) * kind.defence[unit_type]
    if not present:
        return
    if not scouting and not battle.base_defence_spent:
        defence += rules.base_defence
        battle.base_defence_spent = True
    defence *= wall_factor(rules, battle.wall, battle.wall_level)

    attackers_dead = _share_dead(rules, attack, defence)
    defenders_dead = _share_dead(rules, defence, attack) if attack else 0.0
    for unit in range(rules.unit_count):
        if _strikes(rules, unit, unit_type):
            battle.attackers_lost[unit] = int(battle.attackers[unit] * attackers_dead + 0.5)
        if rules.units[unit].resists[unit_type]:
            standing = battle.defenders[unit] - battle.defenders_lost[unit]
            battle.defenders_lost[unit] += int(standing * defenders_dead + 0.5)
            battle.fought |= 1 << unit
    if rams and battle.wall != NONE:
        _batter(rules, battle, rules.ram_damage * rams * _ram_success(rules, attack, defence))


@kernel
def _strikes(rules: Rules, unit: int, unit_type: int) -> bool:
    return rules.units[unit].unit_type == unit_type and rules.units[unit].role != Role.CONQUEROR


@kernel
def _share_dead(rules: Rules, own: float, enemy: float) -> float:
    return 1.0 if own <= enemy else float((enemy / own) ** rules.loss_exponent)


@kernel
def _ram_success(rules: Rules, attack: float, defence: float) -> float:
    """From 0 for a hopeless wave, through 1/2 for an even one, to 1 against no defence."""
    if defence == 0:
        return 1.0
    if attack <= defence:
        return float((attack / defence) ** rules.ram_exponent / 2)
    return float(1 - (defence / attack) ** rules.ram_exponent / 2)


@kernel
def _batter(rules: Rules, battle: Battle, damage: float) -> None:
    """Removing level L of a wall takes L points of damage."""
    while rules.buildings[battle.wall].min_level < battle.wall_level <= damage:
        damage -= battle.wall_level
        battle.wall_level -= 1


@kernel
def _is_won(rules: Rules, battle: Battle) -> bool:
    fighter_survives = False
    for unit in range(rules.unit_count):
        if battle.fought >> unit & 1 and battle.defenders_lost[unit] < battle.defenders[unit]:
            return False
        role = rules.units[unit].role
        if role != Role.SCOUT and role != Role.CONQUEROR:
            fighter_survives |= battle.attackers_lost[unit] < battle.attackers[unit]
    return fighter_survives
