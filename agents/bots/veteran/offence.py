"""Attacking: fight each army against each target on paper, and send the one that pays best."""

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import copy_record
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.mechanics.war.combat import Battle, fight, new_battle
from fiefdom.engine.state.codes import NONE, Boost, Role, Verb
from fiefdom.engine.state.rows import SightingRow
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.troops import count_of
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import march_seconds

from ..rule.needs import if_legal
from .guesses import guess_defence, price_of, rival_income, steps_since
from .outlook import HORIZON
from .settings import Plan

# In steps of a rival city's income.
CAPTURE_WORTH = 300
MOST_SAVED = 8  # the most that it is expected to have added to its stock
DUTY = 0.02  # of an army's price: what it should earn for leaving home


@kernel
def scout(rules: Rules, view: ViewRow, plan: Plan) -> int:
    """Look at the nearest target of which there is no fresh news."""
    if plan.doctrine.scouting == NONE or not view.aims.attacking_presets:
        return NONE
    armed = count_of(rules, view.city.garrison, Role.ATTACKER) > 0
    scouts = count_of(rules, view.city.garrison, Role.SCOUT)
    for slot in range(rules.rival_slots + rules.event_slots if armed else 1):
        target = view.targets[slot]
        stale = steps_since(rules, view, target.attacked_second) > plan.fresh
        enough = scouts >= scouts_needed(rules, view, plan, target)
        if target.tile != NONE and stale and enough and not target.attacks_under_way:
            return if_legal(rules, view, Verb.ATTACK, slot, plan.doctrine.scouting)
    return NONE


@kernel
def scouts_needed(rules: Rules, view: ViewRow, plan: Plan, target: SightingRow) -> int:
    """If the last attack brought no news, more the longer that the city has kept its secret."""
    if target.attacked_second <= target.intel.second:
        return 1
    steps = (
        target.attacked_second - max(view.joined_second, target.intel.second)
    ) / rules.step_seconds
    return int(2 * plan.scouts + plan.spying * min(HORIZON, steps))


@kernel
def strike(rules: Rules, view: ViewRow, plan: Plan, at_stake: float) -> int:
    """The attack that gains most for its time. `at_stake` is the share of it lost by staying."""
    best, best_rate = NONE, 0.0
    if count_of(rules, view.city.garrison, Role.ATTACKER) == 0:
        return NONE
    for slot in range(rules.rival_slots + rules.event_slots):
        if view.targets[slot].tile == NONE:
            continue
        expected = new_battle()
        guess_defence(rules, view, plan, slot, expected)
        for preset in range(rules.preset_count):
            action = if_legal(rules, view, Verb.ATTACK, slot, preset)
            if action != NONE and preset != plan.doctrine.scouting:
                battle = new_battle()
                copy_record(battle, expected)
                fill_preset(rules, view.city, preset, battle.attackers)
                battle.raid = rules.presets[preset].raid
                rate = _rate(rules, view, plan, slot, battle, at_stake)
                if rate > best_rate:
                    best, best_rate = action, rate
    return best


@kernel
def could_take(rules: Rules, view: ViewRow, plan: Plan, slot: int, troops: Troops) -> bool:
    """Whether the attackers and rams among `troops` should beat a rival city."""
    battle = new_battle()
    guess_defence(rules, view, plan, slot, battle)
    for unit in range(rules.unit_count):
        if rules.units[unit].role == Role.ATTACKER or rules.units[unit].role == Role.RAM:
            battle.attackers[unit] = troops[unit]
    fight(rules, battle)
    return battle.won


@kernel
def _rate(
    rules: Rules, view: ViewRow, plan: Plan, slot: int, battle: Battle, at_stake: float
) -> float:
    """What an attack gains for each second of its march."""
    target, price = view.targets[slot], price_of(rules, plan, battle.attackers)
    seconds = march_seconds(rules, view, battle.attackers, view.city.tile, target.tile)
    conquers = not battle.raid and count_of(rules, battle.attackers, Role.CONQUEROR) > 0
    if view.second + seconds > rules.end_second or (conquers and target.owner == NONE):
        return 0.0
    if target.attacks_under_way and not conquers and not at_stake:
        return 0.0
    if count_of(rules, battle.attackers, Role.DEFENDER) and not at_stake:
        return 0.0
    for unit in range(rules.unit_count):
        battle.defenders[unit] = int(battle.defenders[unit] * (1 + plan.margin) + 0.5)
    fight(rules, battle)
    slain = price_of(rules, plan, battle.defenders_lost) * (target.owner != NONE)
    gain = plan.bloodlust * slain / (1 + plan.margin) - price_of(rules, plan, battle.attackers_lost)
    if battle.won and conquers:
        gain += CAPTURE_WORTH * rival_income(rules, view, target)
    elif battle.won or battle.raid:
        gain += _loot(rules, view, slot, battle)
    return (gain + (at_stake - DUTY) * price) / seconds


@kernel
def _loot(rules: Rules, view: ViewRow, slot: int, battle: Battle) -> float:
    target, capacity = view.targets[slot], 0.0
    for unit in range(rules.unit_count):
        survivors = battle.attackers[unit] - battle.attackers_lost[unit]
        load = 1 + bonus(rules, view.city.technologies, Boost.CARRY, unit)
        capacity += survivors * rules.units[unit].carry * rules.resource_count * load
    saved = min(MOST_SAVED, steps_since(rules, view, target.intel.second))
    return min(capacity, target.intel.stock + saved * rival_income(rules, view, target))
