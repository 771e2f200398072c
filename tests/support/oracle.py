"""Combat as the manual tells it: slow, by name, and from a game's settings alone."""

import math


def fight(game, attackers, defenders, wall_level):
    """Whether the attack won, who is left on each side, and the level of the building "wall"."""
    attackers, defenders, rules = dict(attackers), dict(defenders), game.combat
    units, wall, base, fought = game.units, game.buildings["wall"], rules.base_defence, set()

    def kill(side, names, own, enemy):
        share = 1 if own <= enemy else (enemy / own) ** rules.loss_exponent
        for name in names:
            side[name] -= math.floor(side[name] * share + 0.5)

    for kind in game.unit_types:
        wave = [n for n in attackers if units[n].type == kind and units[n].role != "conqueror"]
        if not wave:
            continue
        line = [name for name in defenders if kind in units[name].defence]
        attack = sum(attackers[name] * units[name].attack for name in wave)
        defence = sum(defenders[name] * units[name].defence[kind] for name in line)
        if units[wave[0]].role != "scout":
            defence, base = defence + base, 0
        defence *= (1 + wall.protection) ** wall_level

        rams = sum(attackers[name] for name in wave if units[name].role == "ram")
        damage = rules.ram_damage * rams * _success(attack, defence, rules.ram_exponent)
        while wall_level > 0 and damage >= wall_level:
            damage, wall_level = damage - wall_level, wall_level - 1
        kill(attackers, wave, attack, defence)
        if attack > 0:
            kill(defenders, line, defence, attack)
        fought.update(line)

    fighters = [name for name in attackers if units[name].role not in ("scout", "conqueror")]
    won = any(map(attackers.get, fighters)) and not any(map(defenders.get, fought))
    attackers = {n: k for n, k in attackers.items() if k and (won or units[n].role != "conqueror")}
    defenders = {name: count for name, count in defenders.items() if count and not won}
    return won, attackers, defenders, wall_level


def _success(attack, defence, exponent):
    if defence == 0:
        return 1
    ratio = attack / defence
    return ratio**exponent / 2 if ratio <= 1 else 1 - ratio**-exponent / 2
