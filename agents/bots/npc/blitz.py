"""A third strategy, for games in which an army costs next to nothing.

There a town that scouts, saves or guards is overrun. So it fills its housing with attackers, and
sends them off with a conqueror as soon as a few are ready. Only spare turns go to building.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import sqrt
from fiefdom.engine.mechanics.economy.stock import free_population
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rows import SightingRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.troops import population_of
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.estimates import NO_RESEARCH, new_force, size_up

from ..rule.goals import unit_needs
from ..rule.needs import if_legal
from ..rule.picks import pick_army, pick_unit
from .character import Character
from .desires import Desires, desire
from .situation import Situation

PLENTY = 50  # steps of income: the most that a full town of attackers and a conqueror may cost
# Of a town's housing.
READY = 0.15  # at home, to march
VACANT = 0.3  # free, to be worth a turn of training
# Urgencies.
CONQUEROR, ATTACKERS = 50.0, 20.0
LOCKED = 0.5  # the merit that is left to an attacker which cannot be trained yet


@kernel
def calls_for_a_blitz(view: ViewRow, character: Character, now: Situation) -> bool:
    nation = view.city.nation
    army = view.city.housing * character.soldier_price[nation] + character.conqueror_price[nation]
    return character.may_blitz[nation] != 0 and army < PLENTY * now.income


@kernel
def charge(rules: Rules, view: ViewRow, character: Character) -> int:
    """March on the nearest city that this town is not yet attacking."""
    doctrine = character.doctrine
    for slot in range(rules.rival_slots):
        target = view.targets[slot]
        if target.tile != NONE and not target.attacks_under_way:
            preset = pick_army(rules, view, doctrine, doctrine.conquests, target.intel)
            ready = _is_ready(rules, view, target)
            return if_legal(rules, view, Verb.ATTACK, slot, preset) if ready else NONE
    return NONE


@kernel
def wish_for_a_blitz(
    rules: Rules, view: ViewRow, character: Character, now: Situation, desires: Desires
) -> None:
    if now.price[Role.CONQUEROR.value] == 0:
        unit = pick_unit(rules, view, character.doctrine, Role.CONQUEROR)
        desire(desires, Verb.TRAIN, unit, 1, CONQUEROR)
    free = free_population(view.city)
    if free > VACANT * view.city.housing:
        unit = _swiftest(rules, view, character, now)
        desire(desires, Verb.TRAIN, unit, free // rules.units[unit].population, ATTACKERS)


@kernel
def _is_ready(rules: Rules, view: ViewRow, target: SightingRow) -> bool:
    """Under attack, any few go. A city that beat off the last army is worth waiting for all."""
    city, force = view.city, new_force()
    size_up(rules, city.garrison, NO_RESEARCH, force)
    if force.attack <= rules.base_defence or view.city_threat.count:
        return force.attack > rules.base_defence
    beaten = target.attacked_second != NONE and not target.attack_won
    if beaten and city.batch_count:
        return False
    return population_of(rules, city.garrison) >= READY * city.housing


@kernel
def _swiftest(rules: Rules, view: ViewRow, character: Character, now: Situation) -> int:
    """The attacker that does most for its housing, and its time to raise and on the road."""
    best, best_merit = NONE, -1.0
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        if kind.role == Role.ATTACKER and rules.nations[view.city.nation].trains_in[unit] != NONE:
            earning = character.doctrine.price[unit] / now.income * rules.step_seconds
            merit = kind.attack * sqrt(kind.speed / kind.population / max(earning, kind.seconds))
            merit *= 1.0 if unit_needs(rules, view.city, unit) == NONE else LOCKED
            if merit > best_merit:
                best, best_merit = unit, merit
    return best
