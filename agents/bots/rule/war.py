"""Moving troops: recall, support, scout, raid, assault and conquer. Each returns an action or NONE.

A city looks stronger if fresh intel gives poor odds, or, with no intel, if it has more points or
beat off the last attack. Aggressiveness is the chance of attacking such a city in each epoch.
"""

from fiefdom.engine.jit.bitsets import each_bit, present_in
from fiefdom.engine.jit.kernels import unchecked
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import NONE, Mission, Role, Verb
from fiefdom.engine.state.rows import FIRST_SUPPORT
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.troops import count_of
from fiefdom.engine.view.build import SightingRow, ViewRow
from fiefdom.engine.view.estimates import NO_RESEARCH, Force, new_force, odds, size_up

from ..choices import pick_army, timely_support
from ..facts import GameFacts
from ..purchases import action_for, if_legal, is_target
from .settings import RulePlayer

# In steps.
EPOCH = 40
FRESH = 40  # intel that is older is not trusted
REST = 12  # between raids on one city, so that there is something to take
HOLD = 30  # that support stays after it arrives

GOOD_ODDS = 0.6
OVERWHELMING_ODDS = 0.9  # a raiding party will do
SMALLEST_ARMY = 0.4  # times the game's typical strength


@unchecked
def manoeuvre(rules: Rules, view: ViewRow, bot: RulePlayer, controller: Controller) -> int:
    action = recall(rules, view)
    if action == NONE and (view.threat.count or rules.ally_slots) and view.city_threat.count == 0:
        action = support(rules, view, bot.facts)
    if action == NONE and view.aims.attacking_presets:
        action = _attack(rules, view, bot, controller)
    return action


@unchecked
def recall(rules: Rules, view: ViewRow) -> int:
    for slot in each_bit(present_in(view.city.missions) >> FIRST_SUPPORT):
        march = view.marches[FIRST_SUPPORT + slot]
        if view.city.missions[FIRST_SUPPORT + slot] != Mission.STATIONED:
            continue
        due = view.city_threat.count > 0 or _have_passed(rules, view, HOLD, march.arrival_second)
        if due and march.threat.count == 0:
            return if_legal(rules, view, Verb.RECALL, slot, 0)
    return NONE


@unchecked
def support(rules: Rules, view: ViewRow, facts: GameFacts) -> int:
    for slot in range(rules.friend_slots):
        threat = view.own[slot].threat
        if threat.count:
            action = timely_support(rules, view, slot, facts.support, threat.arrival_second)
            if action != NONE:
                return action
    return NONE


@unchecked
def _attack(rules: Rules, view: ViewRow, bot: RulePlayer, controller: Controller) -> int:
    force = new_force(rules)
    size_up(rules, view.city.garrison, NO_RESEARCH, force)
    if force.attack < SMALLEST_ARMY * rules.scales.strength:
        return NONE
    for slot in range(rules.rival_slots + rules.event_slots):
        target = view.targets[slot]
        if not is_target(view, slot) or target.attacks_under_way:
            continue
        informed = not _have_passed(rules, view, FRESH + 1, target.intel.second)
        scouting = NONE if informed else _send(rules, view, slot, bot.facts.scouting)
        if scouting != NONE and _have_passed(rules, view, FRESH + 1, target.attacked_second):
            return scouting
        preset = _choose_army(rules, view, bot, controller, target, force, informed)
        action = _send(rules, view, slot, preset)
        if action != NONE:
            return action
    return NONE


@unchecked
def _send(rules: Rules, view: ViewRow, slot: int, preset: int) -> int:
    """The attack on a slot that has a target, if the preset could set out."""
    ready = preset != NONE and view.aims.attacking_presets >> preset & 1 == 1
    return action_for(rules, Verb.ATTACK, slot, preset) if ready else NONE


@unchecked
def _choose_army(
    rules: Rules,
    view: ViewRow,
    bot: RulePlayer,
    controller: Controller,
    target: SightingRow,
    force: Force,
    informed: bool,
) -> int:
    """The preset to send against a target, or NONE."""
    chances = odds(rules, force, target.intel) if informed else 0.5
    looks_stronger = target.attacked_second > target.intel.second  # it beat off the last attack
    if not looks_stronger and informed:
        looks_stronger = chances < GOOD_ODDS
    elif not looks_stronger:
        looks_stronger = target.owner == NONE or target.points > view.city.points
    if looks_stronger and not _dares(rules, view, bot, controller, target):
        return NONE
    can_conquer = bot.facts.conquests and count_of(rules, view.city.garrison, Role.CONQUEROR)
    if (informed or looks_stronger) and can_conquer and target.owner != NONE:
        return pick_army(rules, view, bot.facts, bot.facts.conquests, target.intel)
    if target.attack_won and not _have_passed(rules, view, REST, target.attacked_second):
        return NONE
    easy = chances > OVERWHELMING_ODDS and not looks_stronger
    risky = looks_stronger or not informed  # a raid that meets too much breaks off
    if bot.facts.raid != NONE and (easy or (risky and rules.presets[bot.facts.raid].raid)):
        return bot.facts.raid
    return pick_army(rules, view, bot.facts, bot.facts.assaults, target.intel)


@unchecked
def _dares(
    rules: Rules, view: ViewRow, bot: RulePlayer, controller: Controller, target: SightingRow
) -> bool:
    epoch = view.second // (EPOCH * rules.step_seconds)
    draw = noise(noise(controller.stream, epoch), target.tile) / NOISE_RANGE
    if draw >= bot.params.aggressiveness / 100:
        return False
    return _have_passed(rules, view, REST + 1, target.attacked_second)


@unchecked
def _have_passed(rules: Rules, view: ViewRow, steps: int, since: int) -> bool:
    """Whether so many steps have passed since a second, or there is no such second."""
    return since == NONE or since + steps * rules.step_seconds <= view.second
