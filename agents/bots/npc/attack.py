"""The attack module: two decision trees over a town's stage and goal (Engel's figures 6.7, 5.6).

The first gives an offensive town a goal, which is a target and the attacker to muster for it. The
second decides whether to scout, go on mustering, raid, assault or conquer.
"""

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.chance import noise
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rows import IntelRow
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.troops import count_of
from fiefdom.engine.view.build import SightingRow, ViewRow
from fiefdom.engine.view.estimates import NO_RESEARCH, Force, new_force, odds, size_up
from fiefdom.engine.view.routes import march_seconds

from ..choices import pick_army
from ..purchases import if_legal, is_target
from .settings import Npc
from .state import Situation, Stage, Strategy, Town, jitter, readiness

# In steps.
RESOLVE = 80  # a goal is kept this long
FRESH = 30  # news that is older is not trusted
REST = 10  # between raids on one target, so that there is something to take

GRUDGE = 1.5  # the appeal of a city that has attacked the player, beside another's
EVENT_TILE = 0.4  # and of an event tile
GOOD_ODDS, OVERWHELMING_ODDS = 0.65, 0.93
MUSTERED = 0.7  # of the army that a town wants: enough to march with no news


@kernel
def keep_a_goal(rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town) -> None:
    """The first tree. A goal is dropped when it has lasted too long, or is a target no more."""
    if town.strategy != Strategy.OFFENSIVE:
        return
    holds = town.stage != Stage.IDLE and view.second < town.goal_until
    now.goal = _slot_of(rules, view, town.goal) if holds else NONE
    if now.goal == NONE:
        now.goal, town.least_attack = _pick_target(rules, view, bot, now), town.least_attack / 2
        town.goal_until = view.second + RESOLVE * rules.step_seconds
        town.stage = Stage.IDLE if now.goal == NONE else Stage.MUSTERING
    if now.goal != NONE:
        goal, key = view.targets[now.goal], noise(now.key, town.goal_until)
        town.goal = goal.tile
        town.attacker = _pick_attacker(rules, view, bot, now, goal.intel, key)


@kernel
def pursue_goal(rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town) -> int:
    """The second tree. Returns an attack, or NONE."""
    if town.stage == Stage.IDLE or view.targets[now.goal].attacks_under_way:
        return NONE
    goal = view.targets[now.goal]
    unanswered = goal.attacked_second > goal.intel.second  # nobody came back
    if town.stage == Stage.ATTACKING:
        town.least_attack = 2 * town.sent if unanswered else 0.0
    town.stage = Stage.MUSTERING
    informed = not unanswered and _is_within(rules, view, FRESH, goal.intel.second)
    if not _is_within(rules, view, FRESH, max(goal.attacked_second, goal.intel.second)):
        action = if_legal(rules, view, Verb.ATTACK, now.goal, bot.facts.scouting)
        if action != NONE:
            town.stage = Stage.SCOUTING
            return action
    return _strike(rules, view, bot, now, town, informed)


@kernel
def _strike(
    rules: Rules, view: ViewRow, bot: Npc, now: Situation, town: Town, informed: bool
) -> int:
    goal, force = view.targets[now.goal], new_force(rules)
    size_up(rules, view.city.garrison, NO_RESEARCH, force)
    mustered = now.price[Role.ATTACKER.value] >= MUSTERED * bot.params.military * now.worth
    ready = informed or (mustered and force.attack >= town.least_attack)
    if not ready or force.attack <= 2 * rules.base_defence:
        return NONE
    if goal.intel.second != NONE and odds(rules, force, goal.intel) < GOOD_ODDS:
        return NONE
    preset = _pick_preset(rules, view, bot, goal, force, informed)
    action = if_legal(rules, view, Verb.ATTACK, now.goal, preset)
    if action != NONE:
        town.stage, town.sent = Stage.ATTACKING, force.attack
    return action


@kernel
def _pick_preset(
    rules: Rules, view: ViewRow, bot: Npc, goal: SightingRow, force: Force, informed: bool
) -> int:
    facts, presets = bot.facts, bot.facts.assaults
    conquers = bot.params.conquest and facts.conquests != 0 and goal.owner != NONE
    if conquers and count_of(rules, view.city.garrison, Role.CONQUEROR):
        presets = facts.conquests
    elif goal.attack_won and _is_within(rules, view, REST, goal.attacked_second):
        return NONE
    elif informed and facts.raid != NONE and odds(rules, force, goal.intel) > OVERWHELMING_ODDS:
        return facts.raid
    return pick_army(rules, view, facts, presets, goal.intel)


@kernel
def _pick_target(rules: Rules, view: ViewRow, bot: Npc, now: Situation) -> int:
    """One that is near, small and was seen to be weak; above all, one that has attacked."""
    best, best_appeal = NONE, 0.0
    for slot in range(rules.rival_slots + rules.event_slots):
        target = view.targets[slot]
        if not is_target(view, slot):
            continue
        defence = rules.scales.strength * (1 + target.points / (1 + view.city.points))
        for unit_type in range(rules.type_count):
            defence += target.intel.defence[unit_type] / rules.type_count
        seconds = march_seconds(rules, view, now.troops, view.city.tile, target.tile)
        appeal = jitter(bot, noise(now.key, view.second), slot) / defence / seconds
        appeal *= (
            EVENT_TILE if target.owner == NONE else GRUDGE if target.hostile_second > 0 else 1.0
        )
        if best == NONE or appeal > best_appeal:
            best, best_appeal = slot, appeal
    return best


@kernel
def _pick_attacker(
    rules: Rules, view: ViewRow, bot: Npc, now: Situation, intel: IntelRow, key: int
) -> int:
    """The attacker that the fight table rates best, allowing for the defence against its type."""
    best, best_merit = NONE, -1.0
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        if kind.role == Role.ATTACKER and rules.nations[view.city.nation].trains_in[unit] != NONE:
            merit = bot.offence[unit] * jitter(bot, key, unit)
            merit /= rules.scales.strength + intel.defence[kind.unit_type]
            merit *= readiness(now, unit, bot.params.military * now.worth)
            if merit > best_merit:
                best, best_merit = unit, merit
    return best


@kernel
def _slot_of(rules: Rules, view: ViewRow, tile: int) -> int:
    for slot in range(rules.rival_slots + rules.event_slots):
        if view.targets[slot].tile == tile:
            return slot
    return NONE


@kernel
def _is_within(rules: Rules, view: ViewRow, steps: int, second: int) -> bool:
    return second != NONE and view.second - second <= steps * rules.step_seconds
