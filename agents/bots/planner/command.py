"""The military command agent: it sends help where it is in time, and armies by the schedule."""

from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import clear
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.state.troops import head_count, new_party
from fiefdom.engine.view.build import ViewRow
from fiefdom.engine.view.routes import march_seconds

from ..rule.needs import action_for, if_legal
from ..veteran.guesses import (
    is_conquest,
    is_serious,
    price_of,
)
from .atlas import Atlas, Place, place_at, prolong_war
from .charter import Charter
from .goals import Goals
from .prospects import enlist
from .schedule import ARMIES, first_target, new_campaign


@kernel
def send_help(rules: Rules, view: ViewRow, charter: Charter) -> int:
    """Defenders go to an ally under attack, or against a conqueror, if they would be in time."""
    preset = charter.lore.doctrine.support
    if preset == NONE or is_serious(rules, view, view.city_threat):
        return NONE
    troops = new_party().troops
    fill_preset(rules, view.city, preset, troops)
    for slot in range(rules.friend_slots if charter.loyal else rules.own_slots):
        threat, allied = view.own[slot].threat, slot >= rules.own_slots
        action = if_legal(rules, view, Verb.SUPPORT, slot, preset)
        if action != NONE and (
            is_serious(rules, view, threat) if allied else is_conquest(rules, view, threat)
        ):
            seconds = march_seconds(rules, view, troops, view.city.tile, threat.tile)
            if view.second + seconds <= threat.arrival_second:
                return action
    return NONE


@kernel
def send_army(rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, goals: Goals) -> int:
    """A city has one army. Recruits join it at home, where it stays until it has critical mass."""
    home = place_at(atlas, view.city.tile)
    if home.busy_until > view.second:
        return NONE
    doctrine = charter.lore.doctrine
    for presets in (
        doctrine.conquests,
        charter.raids * goals.raiding,
        doctrine.assaults * goals.raiding,
    ):
        preset = _largest(rules, view, charter, presets, goals.mass)
        if preset != NONE:
            fill_preset(rules, view.city, preset, home.army)
            home.raiding = rules.presets[preset].raid
            slot = _choose_target(rules, view, charter, atlas, goals, home)
            if slot != NONE:
                _book(rules, view, charter, atlas, home, slot)
                return action_for(rules, Verb.ATTACK, slot, preset)
    clear(home.army)
    return NONE


@kernel
def _choose_target(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, goals: Goals, home: Place
) -> int:
    """Schedule this city's army together with the others that the bot remembers."""
    campaign = new_campaign()
    campaign.target_count = rules.rival_slots + rules.event_slots
    enlist(rules, view, charter, atlas, goals, home, campaign)
    for index in range(atlas.place_count if campaign.army_count else 0):
        other = atlas.places[index]
        armed = other.trusted_until > view.second and head_count(other.army) > 0
        if armed and other.tile != home.tile and campaign.army_count < ARMIES:
            enlist(rules, view, charter, atlas, goals, other, campaign)
    return first_target(campaign, charter.nodes) if campaign.army_count else NONE


@kernel
def _largest(rules: Rules, view: ViewRow, charter: Charter, presets: int, least: float) -> int:
    """Of the presets in a bit set, the one whose troops cost most, if that is over `least`."""
    best, troops = NONE, new_party().troops
    for preset in range(rules.preset_count):
        if (presets & view.aims.attacking_presets) >> preset & 1:
            fill_preset(rules, view.city, preset, troops)
            if price_of(rules, charter.lore, troops) > least:
                best, least = preset, price_of(rules, charter.lore, troops)
    return best


@kernel
def _book(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, home: Place, slot: int
) -> None:
    """Remember a march. One on a rival declares war."""
    target = view.targets[slot]
    seconds = march_seconds(rules, view, home.army, home.tile, target.tile)
    home.busy_until = view.second + 2 * seconds
    place_at(atlas, target.tile).due_second = view.second + seconds
    if target.owner != NONE:
        prolong_war(rules, charter, atlas, view.second, True)
