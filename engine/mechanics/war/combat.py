"""The arithmetic of a battle. It touches no world, so bots may use it on what they know.

Each type of attacking unit strikes in a wave of its own, in the game's order. A wave meets the
defenders' defence against that type, plus `base_defence` once a battle, times the wall's factor.
The weaker side dies, and the stronger loses (weaker / stronger) ^ `loss_exponent`. Defenders that
list no defence against a type sit its wave out. In blended combat all types but scouts strike in
one wave, which meets each defence in proportion to its type's share of the attack.

The attack wins if a fighter other than a scout survives and no defender that fought does. The
other defenders then die too. Conquerors fight in no wave, and die if the attack loses.

In a raid both sides break off: where the stronger would lose x, it loses x / (1 + x) and the weaker
1 / (1 + x). Rams do nothing. The raid wins if it was the stronger and a fighter survives.

Morale follows kirilloid's model of Travian, with points for its population. It multiplies the
defence by the attacker's `superiority` to a power, which is the less, the weaker that the wave is.
"""

from ...jit.bitsets import each_bit, present_in
from ...jit.kernels import kernel
from ...jit.records import Record, scratch
from ...jit.vectors import bits, store, vector
from ...state.codes import NONE, Role
from ...state.rules import Bonuses, Rules, Troops
from ...state.troops import head_count

FEWEST_POINTS = 3  # that a defender counts as having, for morale


class Battle(Record):
    """Fill in the fields before `attackers_lost`, and `fight` works out the rest."""

    attackers: Troops
    defenders: Troops
    wall: int  # a building, or NONE
    wall_level: int  # rams lower it
    raid: bool
    superiority: float  # of the attacking player, in points; 0 if morale is not to count
    attack_bonus: Bonuses  # from research
    defence_bonus: Bonuses
    attackers_lost: Troops
    defenders_lost: Troops
    won: bool
    wall_before: int
    outnumbered: bool  # in a raid
    base_defence_spent: bool
    fought: int  # a bit for each defending unit


new_battle = scratch(Battle)


@kernel
def fight(rules: Rules, battle: Battle) -> None:
    battle.wall_before = battle.wall_level
    strikers = present_in(battle.attackers) & ~rules.roles[Role.CONQUEROR]
    for unit_type in range(rules.type_count):
        if strikers & rules.waves[unit_type]:
            _fight_wave(rules, battle, strikers & rules.waves[unit_type])
    if rules.lone_attack and head_count(battle.attackers) == 1:
        for unit in each_bit(strikers & ~rules.roles[Role.SCOUT]):
            attack = _attack_of(rules, battle, unit) / _morale(rules, battle, 1.0)
            battle.attackers_lost[unit] |= attack < rules.lone_attack
    battle.won = _is_won(rules, battle)
    if battle.won and not battle.raid:
        store(battle.defenders_lost, 0, vector(battle.defenders))
    for unit in each_bit(0 if battle.won else rules.roles[Role.CONQUEROR]):
        battle.attackers_lost[unit] = battle.attackers[unit]


@kernel
def superiority(attacker_points: int, defender_points: int) -> float:
    return attacker_points / max(FEWEST_POINTS, defender_points)


@kernel
def _morale(rules: Rules, battle: Battle, weight: float) -> float:
    if battle.superiority <= 1:
        return 1.0
    return min(rules.most_morale, float(battle.superiority ** (rules.morale_exponent * weight)))


@kernel
def wall_factor(rules: Rules, wall: int, level: int) -> float:
    return 1.0 if wall == NONE else rules.buildings[wall].levels[level].wall_factor


@kernel
def _fight_wave(rules: Rules, battle: Battle, wave: int) -> None:
    """`wave` has a bit for each unit that strikes."""
    attack, rams, types, scouting = 0.0, 0, 0, False
    for unit in each_bit(wave):
        kind = rules.units[unit]
        types, scouting = types | 1 << kind.unit_type, kind.role == Role.SCOUT
        attack += _attack_of(rules, battle, unit)
        rams += int(battle.attackers[unit]) if kind.role == Role.RAM else 0
    defence, fighters = _defence_against(rules, battle, wave, types, attack)
    if not scouting and not battle.base_defence_spent:
        defence += rules.base_defence
        battle.base_defence_spent = True
    defence *= wall_factor(rules, battle.wall, battle.wall_level)

    defence *= _morale(rules, battle, 1.0 if scouting or attack >= defence else attack / defence)
    fighters *= not (scouting and rules.unharmed_by_scouts)
    raid = battle.raid and not scouting
    attackers_dead, defenders_dead = _shares_dead(attack, defence, _exponent(rules, battle), raid)
    battle.outnumbered |= raid and attack <= defence
    battle.fought |= fighters
    for unit in each_bit(wave):
        battle.attackers_lost[unit] = int(battle.attackers[unit] * attackers_dead + 0.5)
    for unit in each_bit(fighters):
        battle.defenders_lost[unit] += int(_standing(battle, unit) * defenders_dead + 0.5)
    if rams and battle.wall != NONE and not raid:
        _ram_wall(rules, battle, rules.ram_damage * rams * _ram_success(rules, attack, defence))


@kernel
def _standing(battle: Battle, unit: int) -> int:
    return battle.defenders[unit] - battle.defenders_lost[unit]


@kernel
def _attack_of(rules: Rules, battle: Battle, unit: int) -> float:
    return battle.attackers[unit] * rules.units[unit].attack * (1 + battle.attack_bonus[unit])


@kernel
def _defence_against(
    rules: Rules, battle: Battle, wave: int, types: int, attack: float
) -> tuple[float, int]:
    """The defence that a wave of these types meets, and a bit for each unit that fights it."""
    total, fighters = 0.0, 0
    for unit_type in each_bit(types):
        part = defence = 0.0
        for unit in each_bit(present_in(battle.defenders)):
            kind, bonus = rules.units[unit], battle.defence_bonus[unit]
            defence += _standing(battle, unit) * kind.defence[unit_type] * (1 + bonus)
            fighters |= int(kind.resists[unit_type]) << unit
        for unit in each_bit(wave):
            if rules.units[unit].unit_type == unit_type:
                part += _attack_of(rules, battle, unit)
        total += defence * (part / attack if attack else 1.0)
    return total, fighters


@kernel
def _exponent(rules: Rules, battle: Battle) -> float:
    large, units = rules.large_battles, head_count(battle.attackers) + head_count(battle.defenders)
    if units <= large.above:
        return rules.loss_exponent
    return max(large.least, large.scale * (large.offset - float(units**large.power)))


@kernel
def _shares_dead(attack: float, defence: float, exponent: float, raid: bool) -> tuple[float, float]:
    """Of the attackers, and of the defenders."""
    if attack == 0:
        return 1.0, 0.0
    stronger = float((min(attack, defence) / max(attack, defence)) ** exponent)
    weaker = 1 / (1 + stronger) if raid else 1.0
    return (stronger * weaker, weaker) if attack > defence else (weaker, stronger * weaker)


@kernel
def _ram_success(rules: Rules, attack: float, defence: float) -> float:
    """From 0 for a hopeless wave, through 1/2 for an even one, to 1 against no defence."""
    if defence == 0:
        return 1.0
    if attack <= defence:
        return float((attack / defence) ** rules.ram_exponent / 2)
    return float(1 - (defence / attack) ** rules.ram_exponent / 2)


@kernel
def _ram_wall(rules: Rules, battle: Battle, damage: float) -> None:
    """Removing level L of a wall takes L points of damage."""
    while rules.buildings[battle.wall].min_level < battle.wall_level <= damage:
        damage -= battle.wall_level
        battle.wall_level -= 1


@kernel
def _is_won(rules: Rules, battle: Battle) -> bool:
    holding = bits(vector(battle.defenders_lost) < vector(battle.defenders)) & battle.fought
    if battle.outnumbered if battle.raid else holding != 0:
        return False
    survivors = bits(vector(battle.attackers_lost) < vector(battle.attackers))
    return survivors & ~rules.roles[Role.SCOUT] & ~rules.roles[Role.CONQUEROR] != 0
