"""The module that wishes for troops (Engel's sections 6.3.3.2 and 6.3.4).

Defenders are a mix with a part for each attack type, which goes to the unit that the fight table
found best against it. An even base mix is always kept, and the rest follows the attacks seen.
Offensive towns keep only a small guard, and muster the attacker that their goal calls for.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Record, scratch
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..rule.doctrine import ByUnit
from ..rule.picks import pick_unit
from .character import Character
from .desires import Desires, desire
from .memory import Memory, Stage, Strategy, Town
from .situation import Situation, readiness

GUARD = 0.3  # an offensive town's defenders, beside a defensive town's
PEACE = 0.5  # the defenders of an NPC that was never attacked, likewise
ALARM = 2.0  # and of a town that an attack is marching on
ARMY_ROOM = 0.55  # of the housing for troops, that attackers may take
SCOUTS, RAMS = 0.06, 0.12  # of the attackers' price
FEWEST_SCOUTS = 2
WALL_WORTH_RAMMING = 3
CONQUEST = 2.5  # the urgency of a conqueror
BATCH = 0.25  # of what is wanted: the least that is worth a turn


class Mix(Record):
    price: float  # of all the defenders that are wanted
    shares: ByUnit


new_mix = scratch(Mix)


@kernel
def wish_for_defenders(
    rules: Rules,
    view: ViewRow,
    character: Character,
    now: Situation,
    memory: Memory,
    town: Town,
    desires: Desires,
) -> None:
    weight = GUARD if town.strategy == Strategy.OFFENSIVE else 1.0
    room = weight * character.room[view.city.nation]
    weight *= ALARM if view.city_threat.count else 1.0 if memory.raid_second else PEACE
    mix = new_mix()
    mix.price = weight * character.military * now.worth
    _mix_defenders(rules, view, character, now, memory, town, mix)
    for unit in range(rules.unit_count):
        most = mix.shares[unit] * room / rules.units[unit].population - now.troops[unit]
        wanted = mix.shares[unit] * mix.price
        held = now.troops[unit] * character.doctrine.price[unit]
        _wish_for(character, now, unit, held, wanted, most, desires)


@kernel
def _mix_defenders(
    rules: Rules,
    view: ViewRow,
    character: Character,
    now: Situation,
    memory: Memory,
    town: Town,
    mix: Mix,
) -> None:
    types = raids = 0.0
    for unit_type in range(rules.type_count):
        types += character.is_threat[unit_type]
        raids += memory.raids[unit_type] * character.adaptation
    base = character.base_mix if raids else 1.0
    for unit_type in range(rules.type_count):
        unit = _best_defender(rules, view, character, now, town, unit_type, mix.price)
        if unit != NONE:
            seen = memory.raids[unit_type] / raids if raids else 0.0
            mix.shares[unit] += base / types + (1 - base) * seen


@kernel
def wish_for_an_army(
    rules: Rules, view: ViewRow, character: Character, now: Situation, town: Town, desires: Desires
) -> None:
    """The attackers for the town's goal, and the scouts, rams and conqueror that go with them."""
    if town.stage == Stage.IDLE or town.weapon == NONE:
        return
    army, wanted = now.price[Role.ATTACKER.value], character.military * now.worth
    room = ARMY_ROOM * character.room[view.city.nation] - now.population[Role.ATTACKER.value]
    most = room / rules.units[town.weapon].population
    _wish_for(character, now, town.weapon, army, wanted, most, desires)
    if army:
        _wish_for_auxiliaries(rules, view, character, now, desires)
        _wish_for_a_conqueror(rules, view, character, now, desires)


@kernel
def _wish_for_auxiliaries(
    rules: Rules, view: ViewRow, character: Character, now: Situation, desires: Desires
) -> None:
    doctrine, army = character.doctrine, now.price[Role.ATTACKER.value]
    for role in (Role.SCOUT.value, Role.RAM.value):
        unit = pick_unit(rules, view, doctrine, role)
        if unit != NONE:
            held, price = now.price[role], doctrine.price[unit]
            wanted = RAMS * army * (view.targets[now.goal].intel.wall_level >= WALL_WORTH_RAMMING)
            if role == Role.SCOUT:
                wanted = max(FEWEST_SCOUTS * price, SCOUTS * army) * (doctrine.scouting != NONE)
            _wish_for(character, now, unit, held, wanted, (wanted - held) / price, desires)


@kernel
def _wish_for_a_conqueror(
    rules: Rules, view: ViewRow, character: Character, now: Situation, desires: Desires
) -> None:
    """Once the goal has been beaten, and the attackers are worth more than the conqueror."""
    doctrine, goal = character.doctrine, view.targets[now.goal]
    beaten = goal.owner != NONE and goal.attack_won
    if character.conquest and doctrine.conquests and beaten and not now.price[Role.CONQUEROR.value]:
        unit = pick_unit(rules, view, doctrine, Role.CONQUEROR)
        army = now.price[Role.ATTACKER.value]
        if unit != NONE and army >= doctrine.price[unit] + now.unlock_price[unit] / 2:
            desire(desires, Verb.TRAIN, unit, 1, CONQUEST)


@kernel
def _wish_for(
    character: Character,
    now: Situation,
    unit: int,
    held: float,
    wanted: float,
    most: float,
    desires: Desires,
) -> None:
    """The urgency is 3 with none of what is wanted, 1 with all of it, and falls on from there.

    `held` and `wanted` are prices, and `most` is a count.
    """
    if wanted and most >= 1:
        count = max(wanted - held, BATCH * wanted) / character.doctrine.price[unit]
        urgency = 3 * wanted / (wanted + 2 * held) * (0.01 if now.closing else 1.0)
        urgency *= readiness(now, unit, wanted)
        desire(desires, Verb.TRAIN, unit, int(min(1 + count, most)), urgency)


@kernel
def _best_defender(
    rules: Rules,
    view: ViewRow,
    character: Character,
    now: Situation,
    town: Town,
    unit_type: int,
    wanted: float,
) -> int:
    """An attacker may be the best, but only where it would not be sent off with the army."""
    best, best_score = NONE, 0.0
    for unit in range(rules.unit_count):
        trains = rules.nations[view.city.nation].trains_in[unit] != NONE
        role, is_fort = rules.units[unit].role, town.strategy == Strategy.DEFENSIVE
        stays = role == Role.DEFENDER or (role == Role.ATTACKER and is_fort)
        score = character.defence[unit_type, unit] * readiness(now, unit, wanted)
        if trains and stays and score > best_score:
            best, best_score = unit, score
    return best
