"""The strategy level: what concerns all of an NPC's towns.

It counts the attacks that it has seen, and makes each town offensive or defensive, which Engel
left to an administrator. A third strategy, the blitz, is for games with very cheap armies.
"""

from math import sqrt

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.stock import free_population
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rules import NEVER, Rules
from fiefdom.engine.state.troops import population_of
from fiefdom.engine.view.build import SightingRow, ViewRow
from fiefdom.engine.view.estimates import NO_RESEARCH, new_force, size_up

from ..choices import pick_army, pick_unit
from ..purchases import if_legal, is_target, unit_needs
from .settings import Npc
from .spending import propose
from .state import Memory, Situation, Stage, Strategy, Town, is_lost, jitter

FADING = 0.8  # what is left of an attack's weight after each later one
REVIEW = 60  # steps between thoughts about a town's strategy
# What tips a town, in towns that the empire has too few of.
HABIT = 0.4  # towards the troops that it has
DANGER = 0.3  # towards defence, under attack

PLENTY = 50  # steps of income: the most that a full town of attackers and a conqueror may cost
# Of a town's housing.
READY = 0.15  # at home, to march
VACANT = 0.3  # free, to be worth a turn of training
# Urgencies.
CONQUEROR, ATTACKERS = 50.0, 20.0
LOCKED = 0.5  # the merit that is left to an attacker which cannot be trained yet


@kernel
def count_raid(rules: Rules, view: ViewRow, bot: Npc, memory: Memory) -> None:
    """Take in the last attack on the player, if it is news and had fighters."""
    raid, attack = view.last_raid, 0.0
    if raid.second <= memory.raid_second:
        return
    memory.raid_second = raid.second
    for unit_type in range(rules.type_count):
        attack += raid.attack[unit_type] * bot.is_threat[unit_type]
    if attack:
        for unit_type in range(rules.type_count):
            part = raid.attack[unit_type] * bot.is_threat[unit_type] / attack
            memory.raids[unit_type] = FADING * memory.raids[unit_type] + part


@kernel
def review(
    rules: Rules, view: ViewRow, bot: Npc, now: Situation, memory: Memory, town: Town
) -> None:
    """Choose the strategy of a town that is new, or whose time for it has come."""
    if town.review_second == NEVER:  # an administrator has chosen
        return
    if calls_for_a_blitz(view, bot, now):
        town.strategy, town.stage, town.review_second = Strategy.BLITZ, Stage.IDLE, 0
    elif view.second >= town.review_second:
        steps = REVIEW * jitter(bot, now.key, 0)
        town.review_second = view.second + int(steps * rules.step_seconds)
        town.strategy = Strategy.UNDECIDED
        if _leaning(rules, view, bot, now, memory) > 0.5:
            town.strategy = Strategy.OFFENSIVE
        else:
            town.strategy, town.stage = Strategy.DEFENSIVE, Stage.IDLE


@kernel
def _leaning(rules: Rules, view: ViewRow, bot: Npc, now: Situation, memory: Memory) -> float:
    """About how many more offensive towns the empire needs, beside its others."""
    if not bot.params.attack or view.targets[0].tile == NONE:
        return 0.0
    if bot.params.offensive == 0 or bot.params.offensive == 1:
        return bot.params.offensive
    others = camps = 0
    for index in range(memory.town_count):
        other = memory.towns[index]
        if other.strategy != Strategy.UNDECIDED and not is_lost(rules, view, other):
            others, camps = others + 1, camps + (other.strategy != Strategy.DEFENSIVE)
    if camps == 0 and others + 1 >= view.aims.city_count:  # somebody has to attack
        return 1.0
    lacking = bot.params.offensive * (others + 1) - camps
    attackers, defenders = now.price[Role.ATTACKER.value], now.price[Role.DEFENDER.value]
    habit = (attackers - defenders) / (attackers + defenders + now.base_price)
    return lacking + HABIT * habit - DANGER * (view.city_threat.count > 0)


@kernel
def calls_for_a_blitz(view: ViewRow, bot: Npc, now: Situation) -> bool:
    """Whether an army costs next to nothing, so that a town which scouts or saves is overrun.

    It then fills its housing with attackers, and sends them off with a conqueror as soon as a few
    are ready. Only spare turns go to building.
    """
    params, facts, nation = bot.params, bot.facts, view.city.nation
    allowed = params.blitz and params.attack and params.conquest and params.offensive > 0
    army = view.city.housing * facts.price_a_head[nation, Role.ATTACKER.value]
    army += facts.least_price[nation, Role.CONQUEROR.value]
    return allowed and facts.conquests != 0 and army < PLENTY * now.income


@kernel
def charge(rules: Rules, view: ViewRow, bot: Npc) -> int:
    """March on the nearest city that this town is not yet attacking."""
    for slot in range(rules.rival_slots):
        target = view.targets[slot]
        if is_target(view, slot) and not target.attacks_under_way:
            preset = pick_army(rules, view, bot.facts, bot.facts.conquests, target.intel)
            ready = _is_ready(rules, view, target)
            return if_legal(rules, view, Verb.ATTACK, slot, preset) if ready else NONE
    return NONE


@kernel
def propose_blitz(rules: Rules, view: ViewRow, bot: Npc, now: Situation) -> None:
    if now.price[Role.CONQUEROR.value] == 0:
        unit = pick_unit(rules, view, bot.facts, Role.CONQUEROR)
        propose(now, Verb.TRAIN, unit, 1, CONQUEROR)
    free = free_population(view.city)
    if free > VACANT * view.city.housing:
        unit = _swiftest(rules, view, bot, now)
        propose(now, Verb.TRAIN, unit, free // rules.units[unit].population, ATTACKERS)


@kernel
def _is_ready(rules: Rules, view: ViewRow, target: SightingRow) -> bool:
    """Under attack, any few go. A city that beat off the last army is worth waiting for all."""
    city, force = view.city, new_force(rules)
    size_up(rules, city.garrison, NO_RESEARCH, force)
    if force.attack <= rules.base_defence or view.city_threat.count:
        return force.attack > rules.base_defence
    beaten = target.attacked_second != NONE and not target.attack_won
    if beaten and city.batch_count:
        return False
    return population_of(rules, city.garrison) >= READY * city.housing


@kernel
def _swiftest(rules: Rules, view: ViewRow, bot: Npc, now: Situation) -> int:
    """The attacker that does most for its housing, and its time to raise and on the road."""
    best, best_merit = NONE, -1.0
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        if kind.role == Role.ATTACKER and rules.nations[view.city.nation].trains_in[unit] != NONE:
            earning = bot.facts.price[unit] / now.income * rules.step_seconds
            merit = kind.attack * sqrt(kind.speed / kind.population / max(earning, kind.seconds))
            merit *= 1.0 if unit_needs(rules, view.city, unit) == NONE else LOCKED
            if merit > best_merit:
                best, best_merit = unit, merit
    return best
