"""Moving troops.

It fights each army against each target on paper, and sends the one that pays best. It dodges a
battle that would be lost, and supports a city that is threatened.
"""

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import copy_record
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.mechanics.war.combat import Battle, fight, new_battle
from fiefdom.engine.state.codes import NONE, Boost, Mission, Role, Verb
from fiefdom.engine.state.rows import FIRST_SUPPORT
from fiefdom.engine.state.rules import NEVER, Rules, Troops
from fiefdom.engine.state.troops import add_troops, count_of, new_party
from fiefdom.engine.view.build import SightingRow, ViewRow
from fiefdom.engine.view.routes import march_seconds

from ..choices import price_of, timely_support
from ..purchases import if_legal, is_target
from .estimates import (
    HORIZON,
    guess_attack,
    guess_defence,
    is_conquest,
    is_serious,
    may_be_led_by,
    rival_income,
    steps_since,
)
from .settings import Veteran

# In steps of a rival city's income.
CAPTURE_WORTH = 300
MOST_SAVED = 8  # the most that it is expected to have added to its stock
MARCH_COST = 0.02  # of an army's price: what it should earn for leaving home


@kernel
def manoeuvre(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    action = recall(rules, view, bot)
    if action != NONE or is_conquest(rules, view, view.city_threat):
        return action
    if is_serious(rules, view, view.city_threat):
        action = _dodge(rules, view, bot)
    if action == NONE and (view.threat.count or rules.ally_slots):
        action = _support(rules, view, bot)
    if action == NONE:
        action = strike(rules, view, bot, 0.0)
    return action if action != NONE else scout(rules, view, bot)


@kernel
def scout(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    """Look at the nearest target of which there is no fresh news."""
    if bot.facts.scouting == NONE or not view.aims.attacking_presets:
        return NONE
    armed = count_of(rules, view.city.garrison, Role.ATTACKER) > 0
    scouts = count_of(rules, view.city.garrison, Role.SCOUT)
    for slot in range(rules.rival_slots + rules.event_slots if armed else 1):
        target = view.targets[slot]
        tried = max(target.attacked_second, target.intel.second)
        stale = steps_since(rules, view, tried) > bot.params.fresh
        enough = scouts >= scouts_needed(rules, view, bot, target)
        if is_target(view, slot) and stale and enough and not target.attacks_under_way:
            return if_legal(rules, view, Verb.ATTACK, slot, bot.facts.scouting)
    return NONE


@kernel
def scouts_needed(rules: Rules, view: ViewRow, bot: Veteran, target: SightingRow) -> int:
    """If the last attack brought no news, more the longer that the city has kept its secret."""
    if target.attacked_second <= target.intel.second:
        return 1
    known = max(view.joined_second, target.intel.second)
    steps = (target.attacked_second - known) / rules.step_seconds
    return int(2 * bot.params.scouts + bot.params.spying * min(HORIZON, steps))


@kernel
def strike(rules: Rules, view: ViewRow, bot: Veteran, at_stake: float) -> int:
    """The attack that gains most for its time. `at_stake` is the share of it lost by staying."""
    best, best_rate = NONE, 0.0
    if count_of(rules, view.city.garrison, Role.ATTACKER) == 0:
        return NONE
    for slot in range(rules.rival_slots + rules.event_slots):
        if view.targets[slot].tile == NONE:
            continue
        expected = new_battle(rules)
        guess_defence(rules, view, bot, slot, expected)
        for preset in range(rules.preset_count):
            action = if_legal(rules, view, Verb.ATTACK, slot, preset)
            if action != NONE and preset != bot.facts.scouting:
                battle = new_battle(rules)
                copy_record(battle, expected)
                fill_preset(rules, view.city, preset, battle.attackers)
                battle.raid = rules.presets[preset].raid
                rate = _rate(rules, view, bot, slot, battle, at_stake)
                if rate > best_rate:
                    best, best_rate = action, rate
    return best


@kernel
def could_take(rules: Rules, view: ViewRow, bot: Veteran, slot: int, troops: Troops) -> bool:
    """Whether the attackers and rams among `troops` should beat a rival city."""
    battle = new_battle(rules)
    guess_defence(rules, view, bot, slot, battle)
    for unit in range(rules.unit_count):
        if rules.units[unit].role == Role.ATTACKER or rules.units[unit].role == Role.RAM:
            battle.attackers[unit] = troops[unit]
    fight(rules, battle)
    return battle.won


@kernel
def _rate(
    rules: Rules, view: ViewRow, bot: Veteran, slot: int, battle: Battle, at_stake: float
) -> float:
    """What an attack gains for each second of its march."""
    target, price = view.targets[slot], price_of(rules, bot.facts, battle.attackers)
    seconds = march_seconds(rules, view, battle.attackers, view.city.tile, target.tile)
    conquers = not battle.raid and count_of(rules, battle.attackers, Role.CONQUEROR) > 0
    if view.second + seconds > rules.end_second or (conquers and target.owner == NONE):
        return 0.0
    if target.attacks_under_way and not conquers and not at_stake:
        return 0.0
    if count_of(rules, battle.attackers, Role.DEFENDER) and not at_stake:
        return 0.0
    for unit in range(rules.unit_count):
        battle.defenders[unit] = int(battle.defenders[unit] * (1 + bot.params.margin) + 0.5)
    fight(rules, battle)
    slain = price_of(rules, bot.facts, battle.defenders_lost) * (target.owner != NONE)
    gain = bot.params.bloodlust * slain / (1 + bot.params.margin) - price_of(
        rules, bot.facts, battle.attackers_lost
    )
    if battle.won and conquers:
        gain += CAPTURE_WORTH * rival_income(rules, view, target)
    elif battle.won or battle.raid:
        gain += _loot(rules, view, slot, battle)
    return (gain + (at_stake - MARCH_COST) * price) / seconds


@kernel
def _loot(rules: Rules, view: ViewRow, slot: int, battle: Battle) -> float:
    target, capacity = view.targets[slot], 0.0
    for unit in range(rules.unit_count):
        survivors = battle.attackers[unit] - battle.attackers_lost[unit]
        load = 1 + bonus(rules, view.city.technologies, Boost.CARRY, unit)
        capacity += survivors * rules.units[unit].carry * rules.resource_count * load
    saved = min(MOST_SAVED, steps_since(rules, view, target.intel.second))
    return min(capacity, target.intel.stock + saved * rival_income(rules, view, target))


@kernel
def _dodge(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    """Leave at the last safe turn: for a friendly city, or else for a rival's."""
    turns = 2 + 2 * (view.aims.city_count - 1) // rules.cities_per_step
    if view.city_threat.arrival_second - view.second > turns * rules.step_seconds:
        return NONE
    if not _would_fall(rules, view, bot):
        return NONE
    for slot in range(rules.friend_slots):
        if view.own[slot].tile != NONE and view.own[slot].threat.count == 0:
            return _largest_support(rules, view, bot, slot, NEVER)
    return strike(rules, view, bot, 1.0)


@kernel
def _support(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    """Send all that can arrive in time to a city that a conqueror is marching on."""
    for slot in range(rules.friend_slots):
        threat = view.own[slot].threat
        if is_conquest(rules, view, threat):
            action = _largest_support(rules, view, bot, slot, threat.arrival_second)
            if action != NONE:
                return action
    return NONE


@kernel
def recall(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    """Bring support home once neither its host nor its home has a reason for it to stay."""
    home = view.city_threat
    if is_serious(rules, view, home) and not is_conquest(rules, view, home):
        return NONE
    for support in range(rules.support_cap):
        march = view.marches[FIRST_SUPPORT + support]
        if view.city.missions[FIRST_SUPPORT + support] == Mission.STATIONED:
            rested = home.count or steps_since(rules, view, march.arrival_second) >= bot.params.hold
            threat = march.threat
            if not rested or is_serious(rules, view, threat):
                continue
            # A pace that fits both scouts and a conqueror is reason enough for support to stay.
            if not (threat.count and may_be_led_by(rules, view, threat, Role.CONQUEROR)):
                return if_legal(rules, view, Verb.RECALL, support, 0)
    return NONE


@kernel
def _would_fall(rules: Rules, view: ViewRow, bot: Veteran) -> bool:
    city, battle = view.city, new_battle(rules)
    guess_attack(rules, view, bot, battle.attackers)
    for unit in range(rules.unit_count):
        battle.attackers[unit] = int(battle.attackers[unit] * bot.params.dread)
        battle.defence_bonus[unit] = bonus(rules, city.technologies, Boost.DEFENCE, unit)
    add_troops(battle.defenders, city.garrison, 1)
    add_troops(battle.defenders, city.guests, 1)
    battle.wall = rules.nations[city.nation].wall
    battle.wall_level = 0 if battle.wall == NONE else city.levels[battle.wall]
    fight(rules, battle)
    return battle.won


@kernel
def _largest_support(rules: Rules, view: ViewRow, bot: Veteran, slot: int, deadline: int) -> int:
    best, most, troops = NONE, 0.0, new_party(rules).troops
    for preset in range(rules.preset_count):
        action = timely_support(rules, view, slot, preset, deadline)
        if action != NONE:
            fill_preset(rules, view.city, preset, troops)
            if price_of(rules, bot.facts, troops) > most:
                best, most = action, price_of(rules, bot.facts, troops)
    return best
