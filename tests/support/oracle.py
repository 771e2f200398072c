"""Combat as the manual tells it: slow, by name, and from a game's settings alone."""

import math
from collections import Counter


def fight(game, attackers, defenders, wall_level, raid=False):
    """Whether the attack won, who is left on each side, and the level of the building "wall"."""
    attackers, defenders, rules = dict(attackers), dict(defenders), game.combat
    units, wall, base, fought = game.units, game.buildings["wall"], rules.base_defence, set()
    alone = sum(attackers.values()) == 1
    exponent, stronger = _exponent(rules, sum(attackers.values()) + sum(defenders.values())), True

    def kill(side, names, own, enemy, raiding):
        x = (min(own, enemy) / max(own, enemy)) ** exponent if own else 0
        share = (1 if own <= enemy else x) / (1 + x * raiding)
        for name in names:
            side[name] -= math.floor(side[name] * share + 0.5)

    for kinds in _waves(game):
        wave = [n for n in attackers if units[n].type in kinds and units[n].role != "conqueror"]
        if not wave:
            continue
        parts = Counter()
        for name in wave:
            parts[units[name].type] += attackers[name] * units[name].attack
        line = [name for name in defenders if parts.keys() & units[name].defence.keys()]
        attack, scouting = parts.total(), units[wave[0]].role == "scout"
        defence = sum(
            sum(defenders[name] * units[name].defence.get(kind, 0) for name in line)
            * (parts[kind] / attack if attack else 1)
            for kind in kinds
            if kind in parts
        )
        if not scouting:
            defence, base = defence + base, 0
        defence *= (1 + wall.protection) ** wall_level
        stronger &= scouting or attack > defence

        rams = sum(attackers[name] for name in wave if units[name].role == "ram" and not raid)
        damage = rules.ram_damage * rams * _success(attack, defence, rules.ram_exponent)
        while wall_level > 0 and damage >= wall_level:
            damage, wall_level = damage - wall_level, wall_level - 1
        kill(attackers, wave, attack, defence, raid and not scouting)
        line *= not (scouting and rules.unharmed_by_scouts)
        if attack > 0:
            kill(defenders, line, defence, attack, raid and not scouting)
        fought.update(line)

    fighters = [name for name in attackers if units[name].role not in ("scout", "conqueror")]
    attackers |= {name: 0 for name in fighters if alone and units[name].attack < rules.lone_attack}
    prevailed = stronger if raid else not any(map(defenders.get, fought))
    won = any(map(attackers.get, fighters)) and prevailed
    attackers = {n: k for n, k in attackers.items() if k and (won or units[n].role != "conqueror")}
    defenders = {name: count for name, count in defenders.items() if count and (raid or not won)}
    return won, attackers, defenders, wall_level


def _waves(game):
    scouts = {unit.type for unit in game.units.values() if unit.role == "scout"}
    blend = tuple(kind for kind in game.unit_types if kind not in scouts)
    together = blend if game.combat.kind == "blended" else ()
    return dict.fromkeys(blend if kind in together else (kind,) for kind in game.unit_types)


def _exponent(rules, units):
    if (large := rules.large_battles) and units > large.above:
        return max(large.least, large.scale * (large.offset - units**large.power))
    return rules.loss_exponent


def _success(attack, defence, exponent):
    if defence == 0:
        return 1
    ratio = attack / defence
    return ratio**exponent / 2 if ratio <= 1 else 1 - ratio**-exponent / 2
