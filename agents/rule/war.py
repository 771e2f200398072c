"""Moving troops: recall, support, scout, raid, assault and conquer. Each returns an action or NONE.

A city looks stronger if fresh intel gives poor odds, or, with no intel, if it has more points or
beat off the last attack. Aggressiveness is the chance of attacking such a city in each epoch.
"""

from fiefdom.agents.rule.doctrine import Doctrine
from fiefdom.agents.rule.needs import if_legal
from fiefdom.agents.rule.picks import pick_army
from fiefdom.engine.actions import fill_preset
from fiefdom.engine.chance import NOISE_RANGE, noise
from fiefdom.engine.codes import NONE, Mission, Role, Verb
from fiefdom.engine.estimates import Force, new_force, odds, size_up
from fiefdom.engine.kernels import kernel
from fiefdom.engine.marches import travel_seconds
from fiefdom.engine.rules import NEVER, Rules
from fiefdom.engine.state import FIRST_SUPPORT
from fiefdom.engine.troops import count_of, new_party
from fiefdom.engine.view import View

# In steps.
EPOCH = 40
FRESH = 40  # intel that is older is not trusted
REST = 12  # between raids on one city, so that there is something to take
HOLD = 30  # that support stays after it arrives

GOOD_ODDS = 0.6
OVERWHELMING_ODDS = 0.9  # a raiding party will do
SMALLEST_ARMY = 0.4  # times the game's typical strength


@kernel
def manoeuvre(rules: Rules, view: View, doctrine: Doctrine, stream: int) -> int:
    action = _recall(rules, view)
    if action == NONE and view.threat.count and view.city_threat.count == 0:
        action = _support(rules, view, doctrine)
    if action == NONE and view.aims.attacking_presets:
        action = _attack(rules, view, doctrine, stream)
    return action


@kernel
def _recall(rules: Rules, view: View) -> int:
    for support in range(rules.support_cap):
        march = view.marches[FIRST_SUPPORT + support]
        if view.city.missions[FIRST_SUPPORT + support] == Mission.STATIONED:
            rested = _steps_since(rules, view, march.arrival_second) >= HOLD
            if march.threat.count == 0 and (rested or view.city_threat.count):
                return if_legal(rules, view, Verb.RECALL, support, 0)
    return NONE


@kernel
def _support(rules: Rules, view: View, doctrine: Doctrine) -> int:
    for slot in range(rules.own_slots):
        own = view.own[slot]
        action = if_legal(rules, view, Verb.SUPPORT, slot, doctrine.support)
        if own.threat.count and action != NONE:
            troops = new_party().troops
            fill_preset(rules, view.city, doctrine.support, troops)
            seconds = travel_seconds(rules, troops, view.city.tile, own.tile)
            if view.second + seconds <= own.threat.arrival_second:
                return action
    return NONE


@kernel
def _attack(rules: Rules, view: View, doctrine: Doctrine, stream: int) -> int:
    force, city = new_force(), view.city
    size_up(rules, city.garrison, force)
    if force.attack < SMALLEST_ARMY * rules.scales.strength:
        return NONE
    for slot in range(rules.rival_slots + rules.event_slots):
        target = view.targets[slot]
        if target.tile == NONE or target.attacks_under_way:
            continue
        if _steps_since(rules, view, target.intel.second) > FRESH:
            scouting = if_legal(rules, view, Verb.ATTACK, slot, doctrine.scouting)
            if scouting != NONE and _steps_since(rules, view, target.attacked_second) > FRESH:
                return scouting
        preset = _choose_army(rules, view, doctrine, slot, force, stream)
        action = if_legal(rules, view, Verb.ATTACK, slot, preset)
        if action != NONE:
            return action
    return NONE


@kernel
def _choose_army(
    rules: Rules, view: View, doctrine: Doctrine, slot: int, force: Force, stream: int
) -> int:
    """The preset to send against a target, or NONE."""
    target = view.targets[slot]
    since_attack = _steps_since(rules, view, target.attacked_second)
    informed = _steps_since(rules, view, target.intel.second) <= FRESH
    chances = odds(rules, force, target.intel) if informed else 0.5
    repelled = target.attacked_second > target.intel.second
    if informed and not repelled:
        looks_stronger = chances < GOOD_ODDS
    else:
        looks_stronger = repelled or target.owner == NONE or target.points > view.city.points
    if looks_stronger and not (since_attack > REST and _dares(rules, view, doctrine, slot, stream)):
        return NONE
    can_conquer = doctrine.conquests and count_of(rules, view.city.garrison, Role.CONQUEROR)
    if (informed or looks_stronger) and can_conquer and target.owner != NONE:
        return pick_army(rules, view, doctrine, doctrine.conquests, target.intel)
    if target.attack_won and since_attack < REST:
        return NONE
    if chances > OVERWHELMING_ODDS and not looks_stronger and doctrine.raid != NONE:
        return doctrine.raid
    return pick_army(rules, view, doctrine, doctrine.assaults, target.intel)


@kernel
def _dares(rules: Rules, view: View, doctrine: Doctrine, slot: int, stream: int) -> bool:
    epoch = view.second // (EPOCH * rules.step_seconds)
    lot = noise(noise(stream, epoch), view.targets[slot].tile) / NOISE_RANGE
    return lot < doctrine.aggressiveness


@kernel
def _steps_since(rules: Rules, view: View, second: int) -> int:
    return NEVER if second == NONE else (view.second - second) // rules.step_seconds
