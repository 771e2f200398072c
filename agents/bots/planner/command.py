"""The military command agent: it sends help where it is in time, and armies by the schedule."""

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import clear
from fiefdom.engine.mechanics.war.combat import Battle, fight, new_battle, superiority
from fiefdom.engine.state.codes import NONE, Role, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.troops import add_troops, count_of, head_count, new_party
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import march_seconds

from ..choices import price_of, timely_support
from ..purchases import action_for, is_target
from ..veteran.estimates import guess_defence, is_conquest, is_serious, rival_income
from .influence import InfluenceMap, Place, is_enemy, place_at, prolong_war
from .schedule import ARMIES, Campaign, first_target, new_campaign
from .settings import Planner
from .strategy import Goals, Stance

# In steps of a rival city's income.
CITY_WORTH = 200
SAVINGS = 5

GARRISON_SHARE = 0.2  # of what a full-grown city houses: the most that is guessed to be at home
NEUTRAL = 0.5  # what a gain counts for if it is not at an enemy's cost
KILL_WORTH = 0.3  # what a rival's dead are worth, against the bot's own
MARCH_COST = 0.02  # of an army's price: what it should earn for leaving home


@kernel
def send_help(rules: Rules, view: ViewRow, bot: Planner) -> int:
    """Defenders go to an ally under attack, or against a conqueror, if they would be in time."""
    preset = bot.facts.support
    if preset == NONE or is_serious(rules, view, view.city_threat):
        return NONE
    for slot in range(rules.friend_slots if bot.params.loyal else rules.own_slots):
        threat, allied = view.own[slot].threat, slot >= rules.own_slots
        if is_serious(rules, view, threat) if allied else is_conquest(rules, view, threat):
            action = timely_support(rules, view, slot, preset, threat.arrival_second)
            if action != NONE:
                return action
    return NONE


@kernel
def send_army(rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, goals: Goals) -> int:
    """A city has one army. Recruits join it at home, where it stays until it has critical mass."""
    home = place_at(memory, view.city.tile)
    if home.busy_until > view.second:
        return NONE
    raids, assaults = bot.raids * goals.raiding, bot.facts.assaults * goals.raiding
    for presets in (bot.facts.conquests, raids, assaults):
        preset = _largest(rules, view, bot, presets, goals.mass)
        if preset != NONE:
            fill_preset(rules, view.city, preset, home.army)
            home.raiding = rules.presets[preset].raid
            slot = _choose_target(rules, view, bot, memory, goals, home)
            if slot != NONE:
                _note_march(rules, view, bot, memory, home, slot)
                return action_for(rules, Verb.ATTACK, slot, preset)
    clear(home.army)
    return NONE


@kernel
def _choose_target(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, goals: Goals, home: Place
) -> int:
    """Schedule this city's army together with the others that the bot remembers."""
    campaign = new_campaign(rules)
    campaign.target_count = rules.rival_slots + rules.event_slots
    _add_army(rules, view, bot, memory, goals, home, campaign)
    for index in range(memory.place_count if campaign.army_count else 0):
        other = memory.places[index]
        armed = other.trusted_until > view.second and head_count(other.army) > 0
        if armed and other.tile != home.tile and campaign.army_count < ARMIES:
            _add_army(rules, view, bot, memory, goals, other, campaign)
    return first_target(campaign, bot.params.nodes) if campaign.army_count else NONE


@kernel
def _largest(rules: Rules, view: ViewRow, bot: Planner, presets: int, least: float) -> int:
    """Of the presets in a bit set, the one whose troops cost most, if that is over `least`."""
    best, troops = NONE, new_party(rules).troops
    for preset in range(rules.preset_count):
        if (presets & view.aims.attacking_presets) >> preset & 1:
            fill_preset(rules, view.city, preset, troops)
            if price_of(rules, bot.facts, troops) > least:
                best, least = preset, price_of(rules, bot.facts, troops)
    return best


@kernel
def _note_march(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, home: Place, slot: int
) -> None:
    """Remember a march. One on a rival declares war."""
    target = view.targets[slot]
    seconds = march_seconds(rules, view, home.army, home.tile, target.tile)
    home.busy_until = view.second + 2 * seconds
    place_at(memory, target.tile).due_second = view.second + seconds
    if target.owner != NONE:
        prolong_war(rules, bot, memory, view.second, True)


@kernel
def _add_army(
    rules: Rules,
    view: ViewRow,
    bot: Planner,
    memory: InfluenceMap,
    goals: Goals,
    home: Place,
    campaign: Campaign,
) -> None:
    """Add a city's army to the campaign, if there is a target that it could gain by."""
    army, useful = campaign.army_count, False
    conquering = count_of(rules, home.army, Role.CONQUEROR) > 0
    campaign.free[army] = max(0, home.busy_until - view.second) / rules.step_seconds
    for slot in range(campaign.target_count):
        target, gain = view.targets[slot], 0.0
        allowed = goals.stance != Stance.PEACE and is_target(view, slot)
        if target.owner == NONE:  # even at peace, but it cannot be captured
            allowed = target.tile != NONE and not conquering
        if allowed and place_at(memory, target.tile).due_second == 0:
            seconds = march_seconds(rules, view, home.army, home.tile, target.tile)
            campaign.steps[army, slot] = seconds / rules.step_seconds
            if view.second + seconds <= rules.end_second:
                gain = _gain(rules, view, bot, memory, home, slot)
        campaign.gain[army, slot] = gain
        useful |= gain > 0
    campaign.army_count += useful


@kernel
def _gain(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, home: Place, slot: int
) -> float:
    """What a battle should bring, net of the dead. It is fought on paper, by the game's rules."""
    target, battle = view.targets[slot], new_battle(rules)
    _expect(rules, view, bot, slot, place_at(memory, target.tile).setbacks, battle)
    add_troops(battle.attackers, home.army, 1)
    battle.raid = home.raiding
    fight(rules, battle)
    if not battle.won:
        return 0.0
    gain = _spoils(rules, view, bot, slot, battle)
    gain -= price_of(rules, bot.facts, battle.attackers_lost)
    gain -= MARCH_COST * price_of(rules, bot.facts, home.army)
    return gain if is_enemy(rules, view, bot, memory, target.owner) else NEUTRAL * gain


@kernel
def _expect(
    rules: Rules, view: ViewRow, bot: Planner, slot: int, setbacks: int, battle: Battle
) -> None:
    """Fill in the defence: what could be there by now, within what a city could house."""
    guess_defence(rules, view, bot.veteran, slot, battle)
    target, scale = view.targets[slot], 1 + bot.params.margin + setbacks
    if target.owner != NONE:
        seen = price_of(rules, bot.facts, view.target_details[slot].troops)
        most = max(seen, GARRISON_SHARE * bot.full_guard[target.nation])
        scale *= min(1.0, most / max(1.0, price_of(rules, bot.facts, battle.defenders)))
        if rules.morale_exponent and rules.politics.alliance_size:  # the league table has points
            battle.superiority = superiority(view.points, view.politics.targets[slot].owner.points)
    for unit in range(rules.unit_count):
        battle.defenders[unit] = int(battle.defenders[unit] * scale + 0.5)


@kernel
def _spoils(rules: Rules, view: ViewRow, bot: Planner, slot: int, battle: Battle) -> float:
    target = view.targets[slot]
    income, capacity = rival_income(rules, view, target), 0.0
    for unit in range(rules.unit_count):
        capacity += (battle.attackers[unit] - battle.attackers_lost[unit]) * rules.units[unit].carry
    spoils = min(capacity * rules.resource_count, target.intel.stock + SAVINGS * income)
    if target.owner != NONE:
        conquerors = 0 if battle.raid else count_of(rules, battle.attackers, Role.CONQUEROR)
        spoils += KILL_WORTH * price_of(rules, bot.facts, battle.defenders_lost)
        spoils += CITY_WORTH * income * _share_conquered(rules, view, slot, conquerors)
    return spoils


@kernel
def _share_conquered(rules: Rules, view: ViewRow, slot: int, conquerors: int) -> float:
    """With loyalty, it is the share that they would take of what was last seen."""
    drop = rules.politics.loyalty.drop
    if not drop:
        return min(1.0, conquerors)
    return min(1.0, conquerors * drop / max(1, view.politics.targets[slot].loyalty))
