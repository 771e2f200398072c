"""Meeting attacks: dodge a battle that would be lost, and support a city that is threatened."""

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.economy.requirements import bonus
from fiefdom.engine.mechanics.war.combat import fight, new_battle
from fiefdom.engine.state.codes import NONE, Boost, Mission, Role, Verb
from fiefdom.engine.state.rows import FIRST_SUPPORT
from fiefdom.engine.state.rules import NEVER, Rules
from fiefdom.engine.state.troops import add_troops, new_party
from fiefdom.engine.view.build import ThreatRow, ViewRow
from fiefdom.engine.view.routes import march_seconds

from ..rule.needs import if_legal
from .guesses import (
    guess_attack,
    is_conquest,
    is_serious,
    may_be_led_by,
    price_of,
    steps_since,
)
from .offence import strike
from .settings import Plan


@kernel
def dodge(rules: Rules, view: ViewRow, plan: Plan) -> int:
    """Leave at the last safe turn: for a friendly city, or else for a rival's."""
    turns = 2 + 2 * (view.aims.city_count - 1) // rules.cities_per_step
    if view.city_threat.arrival_second - view.second > turns * rules.step_seconds:
        return NONE
    if not _would_fall(rules, view, plan):
        return NONE
    for slot in range(rules.friend_slots):
        if view.own[slot].tile != NONE and view.own[slot].threat.count == 0:
            return _largest_support(rules, view, plan, slot, NEVER)
    return strike(rules, view, plan, 1.0)


@kernel
def support(rules: Rules, view: ViewRow, plan: Plan) -> int:
    """Send all that can arrive in time to a city that a conqueror is marching on."""
    for slot in range(rules.friend_slots):
        threat = view.own[slot].threat
        if is_conquest(rules, view, threat):
            action = _largest_support(rules, view, plan, slot, threat.arrival_second)
            if action != NONE:
                return action
    return NONE


@kernel
def recall(rules: Rules, view: ViewRow, plan: Plan) -> int:
    """Bring support home once neither its host nor its home has a reason for it to stay."""
    home = view.city_threat
    if is_serious(rules, view, home) and not is_conquest(rules, view, home):
        return NONE
    for support in range(rules.support_cap):
        march = view.marches[FIRST_SUPPORT + support]
        if view.city.missions[FIRST_SUPPORT + support] == Mission.STATIONED:
            rested = home.count or steps_since(rules, view, march.arrival_second) >= plan.hold
            if rested and not _needs_help(rules, view, march.threat):
                return if_legal(rules, view, Verb.RECALL, support, 0)
    return NONE


@kernel
def _needs_help(rules: Rules, view: ViewRow, threat: ThreatRow) -> bool:
    """A pace that fits both scouts and a conqueror is reason enough for support to stay."""
    suspect = threat.count > 0 and may_be_led_by(rules, view, threat, Role.CONQUEROR)
    return suspect or is_serious(rules, view, threat)


@kernel
def _would_fall(rules: Rules, view: ViewRow, plan: Plan) -> bool:
    city, battle = view.city, new_battle()
    guess_attack(rules, view, plan, battle.attackers)
    for unit in range(rules.unit_count):
        battle.attackers[unit] = int(battle.attackers[unit] * plan.dread)
        battle.defence_bonus[unit] = bonus(rules, city.technologies, Boost.DEFENCE, unit)
    add_troops(battle.defenders, city.garrison, 1)
    add_troops(battle.defenders, city.guests, 1)
    battle.wall = rules.nations[city.nation].wall
    battle.wall_level = 0 if battle.wall == NONE else city.levels[battle.wall]
    fight(rules, battle)
    return battle.won


@kernel
def _largest_support(rules: Rules, view: ViewRow, plan: Plan, slot: int, deadline: int) -> int:
    best, most = NONE, 0.0
    for preset in range(rules.preset_count):
        action = if_legal(rules, view, Verb.SUPPORT, slot, preset)
        if action != NONE:
            troops = new_party().troops
            fill_preset(rules, view.city, preset, troops)
            seconds = march_seconds(rules, view, troops, view.city.tile, view.own[slot].tile)
            if view.second + seconds <= deadline and price_of(rules, plan, troops) > most:
                best, most = action, price_of(rules, plan, troops)
    return best
