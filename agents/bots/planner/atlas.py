"""What the bot remembers: the places that its views have shown it, and the influence they exert.

A map may have millions of tiles, so the influence map is kept as its sources, and summed at the
tiles that a decision asks about.
"""

from typing import Annotated

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, clear
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import IntelRow, SightingRow
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.tiles import squared_distance
from fiefdom.engine.view.build import ThreatRow, ViewRow

from ..veteran.guesses import is_conquest, is_serious, rival_income
from .charter import Charter

ALLY = -2  # the owner of an allied city, since a view does not say which ally
PLACES = 32  # beyond that, the one unseen for longest is forgotten
FORGOTTEN = 60  # steps unseen, beside two turns of each city, after which a place may have fallen
UNSEEN_ARMY = 4  # steps of its income that a rival city is taken to hold in attackers, at least


class Place(Record):
    """A city or event tile. The seconds of what has not happened are 0."""

    tile: int
    owner: int
    last_view: int  # the number of the last that showed it
    trusted_until: int
    strength: float  # a rival's attack, or the defence of a friendly city
    # Of the bot's own city:
    army: Troops
    raiding: bool  # its battles are fought as raids
    busy_until: int  # the army is home again
    # Of a target:
    hostile_second: int  # it last attacked the bot or an ally
    due_second: int  # an army of the bot's reaches it; 0 once the result is known
    setbacks: int  # armies that it has swallowed since the last news of its garrison


class Atlas(Record):
    war_until: int
    wary_until: int  # the war may come home: it is more than raids on an ally
    view_count: int
    place_count: int
    places: Annotated[Array[Place], Place, PLACES]


@kernel
def place_at(atlas: Atlas, tile: int) -> Place:
    """The record of a tile, which is blank if it is new."""
    oldest = 0
    for index in range(atlas.place_count):
        if atlas.places[index].tile == tile:
            return atlas.places[index]
        if atlas.places[index].last_view < atlas.places[oldest].last_view:
            oldest = index
    if atlas.place_count < PLACES:
        oldest = atlas.place_count
        atlas.place_count += 1
    place = atlas.places[oldest]
    clear(place)
    place.tile = tile
    return place


@kernel
def influence(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, tile: int
) -> tuple[float, float]:
    """The strength of the bot's side, and of its rivals, as it is felt at `tile`."""
    friendly = hostile = 0.0
    for index in range(atlas.place_count):
        place = atlas.places[index]
        if place.trusted_until > view.second:
            apart = squared_distance(rules, place.tile, tile) / (charter.reach * charter.reach)
            if place.owner == view.player or place.owner == ALLY:
                friendly += place.strength / (1 + apart)
            else:
                hostile += place.strength / (1 + apart)
    return friendly, hostile


@kernel
def is_enemy(rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, owner: int) -> bool:
    """Whether a player has lately attacked the bot or an ally."""
    since = max(0.0, view.second - charter.grudge * rules.step_seconds)
    for index in range(atlas.place_count):
        if atlas.places[index].owner == owner and atlas.places[index].hostile_second > since:
            return True
    return False


@kernel
def chart(rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, defence: float) -> None:
    """Take in a view. `defence` is that of the city in hand."""
    atlas.view_count += 1
    _visit(rules, view, atlas, view.city.tile, view.player).strength = defence
    for slot in range(rules.rival_slots + rules.event_slots):
        target = view.targets[slot]
        if target.tile != NONE:
            place = _visit(rules, view, atlas, target.tile, target.owner)
            _hear_back(view, target, place)
            if target.owner != NONE:
                _size_up(rules, view, charter, target, place)
    if _attack_in(rules, charter, view.last_raid):
        prolong_war(rules, charter, atlas, view.last_raid.second, True)
    _take_offence(rules, view, charter, atlas, view.threat, True)
    for slot in range(rules.own_slots, rules.friend_slots * charter.loyal):
        ally = view.own[slot]
        if ally.tile != NONE:
            strength = ally.troop_population * charter.defence_a_head
            _visit(rules, view, atlas, ally.tile, ALLY).strength = strength
            grave = is_conquest(rules, view, ally.threat)
            _take_offence(rules, view, charter, atlas, ally.threat, grave)


@kernel
def prolong_war(rules: Rules, charter: Charter, atlas: Atlas, second: int, grave: bool) -> None:
    until = second + int(charter.grudge * rules.step_seconds)
    atlas.war_until = max(atlas.war_until, until)
    atlas.wary_until = max(atlas.wary_until, until * grave)


@kernel
def _visit(rules: Rules, view: ViewRow, atlas: Atlas, tile: int, owner: int) -> Place:
    place = place_at(atlas, tile)
    if place.owner != owner:
        clear(place)
    place.tile, place.owner, place.last_view = tile, owner, atlas.view_count
    place.trusted_until = view.second + (FORGOTTEN + 2 * view.aims.city_count) * rules.step_seconds
    return place


@kernel
def _hear_back(view: ViewRow, target: SightingRow, place: Place) -> None:
    """An army that brought no news was destroyed, so the garrison is larger than it was thought."""
    if 0 < place.due_second < view.second:
        place.setbacks += 1
        place.due_second = 0
    if target.intel.second >= target.attacked_second:
        place.setbacks = 0


@kernel
def _size_up(
    rules: Rules, view: ViewRow, charter: Charter, rival: SightingRow, place: Place
) -> None:
    place.strength = _attack_in(rules, charter, rival.intel)
    usual = charter.lore.usual_attacker[rival.nation]
    if usual != NONE:
        count = UNSEEN_ARMY * rival_income(rules, view, rival) / charter.lore.doctrine.price[usual]
        place.strength = max(place.strength, count * rules.units[usual].attack)
    raid = _attack_in(rules, charter, view.last_raid)
    if raid and rival.hostile_second == view.last_raid.second:
        place.strength = max(place.strength, raid)
        place.hostile_second = max(place.hostile_second, rival.hostile_second)


@kernel
def _take_offence(
    rules: Rules, view: ViewRow, charter: Charter, atlas: Atlas, threat: ThreatRow, grave: bool
) -> None:
    if is_serious(rules, view, threat):
        prolong_war(rules, charter, atlas, view.second, grave)
        for index in range(atlas.place_count):
            if atlas.places[index].tile == threat.source:
                atlas.places[index].hostile_second = threat.arrival_second


@kernel
def _attack_in(rules: Rules, charter: Charter, intel: IntelRow) -> float:
    """Scouts do not count."""
    attack = 0.0
    for unit_type in range(rules.type_count):
        attack += intel.attack[unit_type] * charter.fights[unit_type]
    return attack
