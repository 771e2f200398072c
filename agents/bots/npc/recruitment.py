"""The module that proposes troops (Engel's sections 6.3.3.2 and 6.3.4).

Defenders are a mix with a part for each attack type, which goes to the unit that the fight table
found best against it. An even base mix is always kept, and the rest follows the attacks seen.
Offensive towns keep only a small guard, and muster the attacker that their goal calls for.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..choices import pick_unit
from .settings import Npc
from .spending import propose
from .state import Memory, Situation, Stage, Strategy, Town, readiness

GUARD = 0.3  # an offensive town's defenders, beside a defensive town's
PEACE = 0.5  # the defenders of an NPC that was never attacked, likewise
ALARM = 2.0  # and of a town that an attack is marching on
ARMY_HOUSING = 0.55  # of the housing for troops, that attackers may take
SCOUTS, RAMS = 0.06, 0.12  # of the attackers' price
FEWEST_SCOUTS = 2
WALL_WORTH_RAMMING = 3
CONQUEST = 2.5  # the urgency of a conqueror
BATCH = 0.25  # of what is wanted: the least that is worth a turn


@kernel
def propose_defenders(
    rules: Rules, view: ViewRow, bot: Npc, now: Situation, memory: Memory, town: Town
) -> None:
    weight = GUARD if town.strategy == Strategy.OFFENSIVE else 1.0
    housing = weight * bot.housing[view.city.nation]
    weight *= ALARM if view.city_threat.count else 1.0 if memory.raid_second else PEACE
    price = weight * bot.params.military * now.worth
    types = raids = 0.0
    for unit_type in range(rules.type_count):
        types += bot.is_threat[unit_type]
        raids += memory.raids[unit_type] * bot.params.adaptation
    base = bot.params.base_mix if raids else 1.0
    for unit_type in range(rules.type_count):
        unit = _best_defender(rules, view, bot, now, town, unit_type, price)
        if unit != NONE:
            seen = memory.raids[unit_type] / raids if raids else 0.0
            now.defender_mix[unit] += base / types + (1 - base) * seen
    for unit in range(rules.unit_count):
        most = now.defender_mix[unit] * housing / rules.units[unit].population - now.troops[unit]
        wanted = now.defender_mix[unit] * price
        held = now.troops[unit] * bot.facts.price[unit]
        _propose_troops(bot, now, unit, held, wanted, most)


@kernel
def propose_army(rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town) -> None:
    """The attackers for the town's goal, and the scouts, rams and conqueror that go with them."""
    if town.stage == Stage.IDLE or town.attacker == NONE:
        return
    army, wanted = now.price[Role.ATTACKER.value], bot.params.military * now.worth
    housing = ARMY_HOUSING * bot.housing[view.city.nation] - now.population[Role.ATTACKER.value]
    most = housing / rules.units[town.attacker].population
    _propose_troops(bot, now, town.attacker, army, wanted, most)
    if army:
        _propose_auxiliaries(rules, view, bot, now)
        _propose_conqueror(rules, view, bot, now)


@kernel
def _propose_auxiliaries(rules: Rules, view: ViewRow, bot: Npc, now: Situation) -> None:
    facts, army = bot.facts, now.price[Role.ATTACKER.value]
    for role in (Role.SCOUT.value, Role.RAM.value):
        unit = pick_unit(rules, view, facts, role)
        if unit != NONE:
            held, price = now.price[role], facts.price[unit]
            wanted = RAMS * army * (view.targets[now.goal].intel.wall_level >= WALL_WORTH_RAMMING)
            if role == Role.SCOUT:
                wanted = max(FEWEST_SCOUTS * price, SCOUTS * army) * (facts.scouting != NONE)
            _propose_troops(bot, now, unit, held, wanted, (wanted - held) / price)


@kernel
def _propose_conqueror(rules: Rules, view: ViewRow, bot: Npc, now: Situation) -> None:
    """Once the goal has been beaten, and the attackers are worth more than the conqueror."""
    facts, goal = bot.facts, view.targets[now.goal]
    beaten = goal.owner != NONE and goal.attack_won
    if bot.params.conquest and facts.conquests and beaten and not now.price[Role.CONQUEROR.value]:
        unit = pick_unit(rules, view, facts, Role.CONQUEROR)
        army = now.price[Role.ATTACKER.value]
        if unit != NONE and army >= facts.price[unit] + now.unlock_price[unit] / 2:
            propose(now, Verb.TRAIN, unit, 1, CONQUEST)


@kernel
def _propose_troops(
    bot: Npc, now: Situation, unit: int, held: float, wanted: float, most: float
) -> None:
    """The urgency is 3 with none of what is wanted, 1 with all of it, and falls on from there.

    `held` and `wanted` are prices, and `most` is a count.
    """
    if wanted and most >= 1:
        count = max(wanted - held, BATCH * wanted) / bot.facts.price[unit]
        urgency = 3 * wanted / (wanted + 2 * held) * (0.01 if now.closing else 1.0)
        urgency *= readiness(now, unit, wanted)
        propose(now, Verb.TRAIN, unit, int(min(1 + count, most)), urgency)


@kernel
def _best_defender(
    rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town, unit_type: int, wanted: float
) -> int:
    """An attacker may be the best, but only where it would not be sent off with the army."""
    best, best_score = NONE, 0.0
    for unit in range(rules.unit_count):
        trains = rules.nations[view.city.nation].trains_in[unit] != NONE
        role, is_fort = rules.units[unit].role, town.strategy == Strategy.DEFENSIVE
        stays = role == Role.DEFENDER or (role == Role.ATTACKER and is_fort)
        score = bot.defence[unit_type, unit] * readiness(now, unit, wanted)
        if trains and stays and score > best_score:
            best, best_score = unit, score
    return best
