"""Moving troops for the alliance: to its cities, and against its enemies and their wonders."""

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.bitsets import each_bit
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.mechanics.war.combat import Battle, fight, new_battle, superiority
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rows import FIRST_SUPPORT
from fiefdom.engine.state.rules import NEVER, Rules
from fiefdom.engine.state.troops import add_troops, count_of
from fiefdom.engine.view.build import ViewRow

from ..choices import pick_unit, price_of, timely_support
from ..purchases import if_legal, train
from ..veteran.estimates import Outlook, guess_defence, is_serious
from ..veteran.war import manoeuvre, strike
from .settings import Diplomat, Style
from .situation import Footing

LAST_CHANCE = 0.7  # of a rival wonder's levels: from then on, a lost battle may be worth fighting
FAIR_TRADE = 0.5  # the price of the defenders that such a battle must kill, over that of its army
LEVELS_TO_RAM = 4
SIEGE_ARMY = 40  # steps of a city's income
WORTH_SENDING = 4  # the same, for guards who are to stay at a wonder


@kernel
def move_troops(
    rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing, outlook: Outlook
) -> int:
    """The view is the bot's own copy. It marks there what a veteran is to leave alone."""
    protected, action = view.aims.protected, NONE
    if not is_serious(rules, view, view.city_threat) and not footing.wonder_here:
        action = _help(rules, view, bot, footing, outlook)
        if action == NONE and footing.menace != NONE:
            action = _storm(rules, view, bot, footing.menace)
        elif action == NONE and footing.enemies:
            view.aims.protected = protected | ~footing.enemies
            action = strike(rules, view, bot.zealot, 0.0)
    if action != NONE:
        return action
    view.aims.protected = protected | footing.spared
    if footing.wonder_slot != NONE and footing.can_finish:
        for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
            if view.marches[slot].tile == view.own[footing.wonder_slot].tile:
                view.marches[
                    slot
                ].arrival_second = view.second  # so it is not yet time to recall it
    action = manoeuvre(rules, view, bot.veteran)
    return NONE if action != NONE and _is_held_back(rules, bot, footing, action) else action


@kernel
def raise_siege(rules: Rules, view: ViewRow, bot: Diplomat, outlook: Outlook) -> int:
    """Attackers, and then rams, for a rival's wonder."""
    missing = SIEGE_ARMY * outlook.income - outlook.price[Role.ATTACKER.value]
    ram, attacker = (
        pick_unit(rules, view, bot.facts, Role.RAM),
        pick_unit(rules, view, bot.facts, Role.ATTACKER),
    )
    rams = LEVELS_TO_RAM * rules.politics.rams_per_level - count_of(rules, outlook.troops, Role.RAM)
    if ram != NONE and rams > 0 and missing < SIEGE_ARMY * outlook.income / 2:
        action = train(rules, view, ram, rams)
        if action != NONE:
            return action
    if attacker == NONE or missing <= 0:
        return NONE
    return train(rules, view, attacker, 1 + int(min(missing / bot.facts.price[attacker], 1e6)))


@kernel
def _is_held_back(rules: Rules, bot: Diplomat, footing: Footing, action: int) -> bool:
    """A wonder's own city keeps its troops, and only scouts."""
    row = rules.actions[action]
    marches = row.verb == Verb.SUPPORT or (
        row.verb == Verb.ATTACK and row.variant != bot.facts.scouting
    )
    return marches and footing.wonder_here and footing.can_finish


@kernel
def _help(rules: Rules, view: ViewRow, bot: Diplomat, footing: Footing, outlook: Outlook) -> int:
    """Guards go to an ally under attack, if they would be in time, or else to the wonder."""
    loyal, guards = bot.style == Style.LOYAL, bot.facts.support
    for slot in range(rules.friend_slots):
        threat, own = view.own[slot].threat, slot < rules.own_slots
        cares = slot == footing.wonder_slot if own else loyal
        if cares and is_serious(rules, view, threat):
            action = timely_support(rules, view, slot, guards, threat.arrival_second)
            if action != NONE:
                return action
    slot = footing.wonder_slot
    if slot == NONE or not footing.can_finish or not (loyal or slot < rules.own_slots):
        return NONE
    price = 0.0
    for unit in each_bit(rules.roles[Role.DEFENDER]):
        price += view.city.garrison[unit] * bot.facts.price[unit]
    worthwhile = price > WORTH_SENDING * outlook.income
    return timely_support(rules, view, slot, guards, NEVER) if worthwhile else NONE


@kernel
def _storm(rules: Rules, view: ViewRow, bot: Diplomat, slot: int) -> int:
    """An attack that should win, with rams or a conqueror. Later, any that wears it down."""
    wonder = view.politics.targets[slot]
    late = wonder.wonder_level >= LAST_CHANCE * rules.max_levels[rules.politics.wonder]
    for presets in (bot.facts.conquests, bot.facts.assaults):
        for preset in each_bit(presets):
            action, battle = if_legal(rules, view, Verb.ATTACK, slot, preset), new_battle(rules)
            if action != NONE:
                _fight_on_paper(rules, view, bot, slot, preset, battle)
                slain = price_of(rules, bot.facts, battle.defenders_lost)
                wears_down = slain > FAIR_TRADE * price_of(rules, bot.facts, battle.attackers)
                add_troops(battle.attackers, battle.attackers_lost, -1)
                harms = count_of(rules, battle.attackers, Role.RAM) >= rules.politics.rams_per_level
                harms |= count_of(rules, battle.attackers, Role.CONQUEROR) > 0
                if (battle.won and harms) or (
                    late and wears_down and presets == bot.facts.assaults
                ):
                    return action
    return NONE


@kernel
def _fight_on_paper(
    rules: Rules, view: ViewRow, bot: Diplomat, slot: int, preset: int, battle: Battle
) -> None:
    guess_defence(rules, view, bot.zealot, slot, battle)
    fill_preset(rules, view.city, preset, battle.attackers)
    if rules.morale_exponent and rules.politics.alliance_size:
        battle.superiority = superiority(view.points, view.politics.targets[slot].owner.points)
    fight(rules, battle)
