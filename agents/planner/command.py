"""The military command agent: it sends help where it is in time, and armies by the schedule."""

from fiefdom.agents.planner.atlas import Atlas, Place, is_enemy, place_at, prolong_war
from fiefdom.agents.planner.charter import Charter
from fiefdom.agents.planner.schedule import ARMIES, Campaign, first_target, new_campaign
from fiefdom.agents.planner.strategy import Goals, Stance
from fiefdom.agents.rule.needs import if_legal
from fiefdom.agents.veteran.guesses import (
    guess_defence,
    is_conquest,
    is_serious,
    price_of,
    rival_income,
)
from fiefdom.engine.actions import fill_preset
from fiefdom.engine.codes import NONE, Role, Verb
from fiefdom.engine.combat import fight, new_battle
from fiefdom.engine.kernels import kernel
from fiefdom.engine.land.journeys import march_seconds
from fiefdom.engine.records import clear
from fiefdom.engine.rules import Rules, Troops
from fiefdom.engine.troops import add_troops, count_of, new_party
from fiefdom.engine.view import View

# In steps of a rival city's income.
CITY_WORTH = 200
SAVINGS = 5

GARRISON_ROOM = 0.2  # of what a full-grown city houses: the most that is guessed to be at home
NEUTRAL = 0.5  # what a gain counts for if it is not at an enemy's cost
MALICE = 0.3  # what a rival's dead are worth, against the bot's own
DUTY = 0.02  # of an army's price: what it should earn for leaving home


@kernel
def send_help(rules: Rules, view: View, charter: Charter) -> int:
    """Send the defenders to a city that is under attack, if they would be there first."""
    preset = charter.lore.doctrine.support
    if preset == NONE or is_serious(rules, view, view.city_threat):
        return NONE
    troops = new_party().troops
    fill_preset(rules, view.city, preset, troops)
    for slot in range(rules.own_slots):
        host = view.own[slot]
        action = if_legal(rules, view, Verb.SUPPORT, slot, preset)
        if action != NONE and is_conquest(rules, view, host.threat):
            seconds = march_seconds(rules, view, troops, view.city.tile, host.tile)
            if view.second + seconds <= host.threat.arrival_second:
                return action
    return NONE


@kernel
def send_army(rules: Rules, view: View, charter: Charter, atlas: Atlas, goals: Goals) -> int:
    """A city has one army. Recruits join it at home, where it stays until it has critical mass."""
    home, doctrine = place_at(atlas, view.city.tile), charter.lore.doctrine
    if home.busy_until > view.second:
        return NONE
    assault = _largest(rules, view, charter, doctrine.assaults)
    conquest = _largest(rules, view, charter, doctrine.conquests)
    clear(home.army)
    if max(assault, conquest) != NONE:
        fill_preset(rules, view.city, assault if conquest == NONE else conquest, home.army)
    if price_of(rules, charter.lore, home.army) <= goals.mass or not (
        goals.raiding or conquest != NONE
    ):
        clear(home.army)
        return NONE
    campaign = new_campaign()
    if not _enlist(rules, view, charter, atlas, goals, campaign, home):
        return NONE
    for index in range(atlas.place_count):
        place = atlas.places[index]
        ours = place.owner == view.player and place.trusted_until > view.second
        if ours and place.tile != home.tile and campaign.army_count < ARMIES:
            _enlist(rules, view, charter, atlas, goals, campaign, place)
    slot = first_target(campaign, charter.nodes)
    if slot == NONE:
        return NONE
    preset = assault if conquest == NONE or view.targets[slot].owner == NONE else conquest
    action = if_legal(rules, view, Verb.ATTACK, slot, preset)
    if action != NONE:
        _book(rules, view, charter, atlas, home, slot)
    return action


@kernel
def _largest(rules: Rules, view: View, charter: Charter, presets: int) -> int:
    """Of the presets in a bit set, the one that takes most; NONE if none can set out."""
    best, most, troops = NONE, 0.0, new_party().troops
    for preset in range(rules.preset_count):
        if (presets & view.aims.attacking_presets) >> preset & 1:
            fill_preset(rules, view.city, preset, troops)
            if price_of(rules, charter.lore, troops) > most:
                best, most = preset, price_of(rules, charter.lore, troops)
    return best


@kernel
def _enlist(
    rules: Rules,
    view: View,
    charter: Charter,
    atlas: Atlas,
    goals: Goals,
    campaign: Campaign,
    home: Place,
) -> bool:
    """Add a city's army to the campaign, if there is a target that it could gain by."""
    army, useful = campaign.army_count, False
    if count_of(rules, home.army, Role.ATTACKER) == 0:
        return False
    campaign.target_count = rules.rival_slots + rules.event_slots
    campaign.free[army] = max(0, home.busy_until - view.second) / rules.step_seconds
    for slot in range(campaign.target_count):
        target, gain = view.targets[slot], 0.0
        if target.tile != NONE and (
            goals.raiding if target.owner == NONE else goals.stance != Stance.PEACE
        ):
            seconds = march_seconds(rules, view, home.army, home.tile, target.tile)
            place = place_at(atlas, target.tile)
            if place.due_second == 0 and view.second + seconds <= rules.end_second:
                gain = _gain(rules, view, charter, home.army, slot, place.setbacks)
                gain *= 1.0 if is_enemy(rules, view, charter, atlas, target.owner) else NEUTRAL
            campaign.steps[army, slot] = seconds / rules.step_seconds
        campaign.gain[army, slot] = gain
        useful |= gain > 0
    campaign.army_count += useful
    return useful


@kernel
def _gain(
    rules: Rules, view: View, charter: Charter, army: Troops, slot: int, setbacks: int
) -> float:
    """What a battle should bring, net of the dead. It is fought on paper with the game's rules."""
    target, battle = view.targets[slot], new_battle()
    guess_defence(rules, view, charter.lore, slot, battle)
    add_troops(battle.attackers, army, 1)
    scale = 1 + charter.margin + setbacks
    if target.owner != NONE:
        guessed = price_of(rules, charter.lore, battle.defenders)
        most = max(
            price_of(rules, charter.lore, view.target_details[slot].troops),
            GARRISON_ROOM * charter.guard_room[target.nation],
        )
        scale *= min(1.0, most / max(1.0, guessed))
    for unit in range(rules.unit_count):
        battle.defenders[unit] = int(battle.defenders[unit] * scale + 0.5)
    fight(rules, battle)
    if not battle.won:
        return 0.0
    income, capacity = rival_income(rules, view, target), 0.0
    for unit in range(rules.unit_count):
        capacity += (army[unit] - battle.attackers_lost[unit]) * rules.units[unit].carry
    gain = min(capacity * rules.resource_count, target.intel.stock + SAVINGS * income)
    if target.owner != NONE:
        gain += MALICE * price_of(rules, charter.lore, battle.defenders_lost)
        gain += CITY_WORTH * income * (count_of(rules, army, Role.CONQUEROR) > 0)
    gain -= DUTY * price_of(rules, charter.lore, army)
    return gain - price_of(rules, charter.lore, battle.attackers_lost)


@kernel
def _book(rules: Rules, view: View, charter: Charter, atlas: Atlas, home: Place, slot: int) -> None:
    """Remember a march. One on a rival declares war."""
    target = view.targets[slot]
    seconds = march_seconds(rules, view, home.army, home.tile, target.tile)
    home.busy_until = view.second + 2 * seconds
    place_at(atlas, target.tile).due_second = view.second + seconds
    if target.owner != NONE:
        prolong_war(rules, charter, atlas, view.second)
