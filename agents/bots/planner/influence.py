"""What the bot remembers: the places that its views have shown it, and the influence they exert.

A map may have millions of tiles, so the influence map is kept as its sources, and summed at the
tiles that a decision asks about.
"""

from typing import Annotated

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, clear
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import IntelRow, ThreatRow
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.state.tiles import squared_distance
from fiefdom.engine.view.build import SightingRow, ViewRow

from ..veteran.estimates import is_conquest, is_serious, rival_income
from .settings import Planner

ALLY = -2  # the owner of an allied city, since a view of teams does not say which ally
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
    judged_second: int  # its last attack whose size the bot could judge, if only as scouts
    due_second: int  # an army of the bot's reaches it; 0 once the result is known
    setbacks: int  # armies that it has swallowed since the last news of its garrison


class InfluenceMap(Record):
    war_until: int
    wary_until: int  # the war may come home: it is more than raids on an ally
    view_count: int
    place_count: int
    places: Annotated[Array[Place], Place, PLACES]


@kernel
def place_at(memory: InfluenceMap, tile: int) -> Place:
    """The record of a tile, which is blank if it is new."""
    oldest = 0
    for index in range(memory.place_count):
        if memory.places[index].tile == tile:
            return memory.places[index]
        if memory.places[index].last_view < memory.places[oldest].last_view:
            oldest = index
    if memory.place_count < PLACES:
        oldest = memory.place_count
        memory.place_count += 1
    place = memory.places[oldest]
    clear(place)
    place.tile = tile
    return place


@kernel
def influence(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, tile: int
) -> tuple[float, float]:
    """The strength of the bot's side, and of its rivals, as it is felt at `tile`."""
    friendly = hostile = 0.0
    for index in range(memory.place_count):
        place = memory.places[index]
        if place.trusted_until > view.second:
            apart = squared_distance(rules, place.tile, tile) / (bot.reach * bot.reach)
            if place.owner == view.player or place.owner == ALLY:
                friendly += place.strength / (1 + apart)
            else:
                hostile += place.strength / (1 + apart)
    return friendly, hostile


@kernel
def is_enemy(rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, owner: int) -> bool:
    """Whether a player has lately attacked the bot or an ally."""
    since = max(0.0, view.second - bot.params.grudge * rules.step_seconds)
    for index in range(memory.place_count):
        if memory.places[index].owner == owner and memory.places[index].hostile_second > since:
            return True
    return False


@kernel
def remember_view(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, defence: float
) -> None:
    """Take in a view. `defence` is that of the current city."""
    memory.view_count += 1
    _visit(rules, view, memory, view.city.tile, view.player).strength = defence
    for slot in range(rules.rival_slots + rules.event_slots):
        target = view.targets[slot]
        if target.tile != NONE:
            place = _visit(rules, view, memory, target.tile, target.owner)
            # An army that brought no news was destroyed, so the garrison was underrated.
            if 0 < place.due_second < view.second:
                place.setbacks += 1
                place.due_second = 0
            if target.intel.second >= target.attacked_second:
                place.setbacks = 0
            if target.owner != NONE:
                _size_up(rules, view, bot, target, place)
    if _attack_in(rules, bot, view.last_raid):
        prolong_war(rules, bot, memory, view.last_raid.second, True)
    _note_threat(rules, view, bot, memory, view.threat, True)
    for slot in range(rules.own_slots, rules.friend_slots * bot.params.loyal):
        ally = view.own[slot]
        if ally.tile != NONE:
            strength = ally.troop_population * bot.defence_a_head
            _visit(rules, view, memory, ally.tile, ALLY).strength = strength
            grave = is_conquest(rules, view, ally.threat)
            _note_threat(rules, view, bot, memory, ally.threat, grave)
    if rules.politics.alliance_size:
        _bury_grudges(rules, view, memory)
        if bot.params.loyal:
            _share_wars(rules, view, bot, memory)


@kernel
def _bury_grudges(rules: Rules, view: ViewRow, memory: InfluenceMap) -> None:
    """The cities of a rival who has become an ally are no danger, in a slot or not."""
    for slot in range(rules.own_slots, rules.friend_slots):
        for index in range(memory.place_count if view.own[slot].tile != NONE else 0):
            place = memory.places[index]
            if place.owner == view.politics.friends[slot].owner.seat:
                place.owner, place.strength, place.hostile_second = ALLY, 0.0, 0


@kernel
def _share_wars(rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap) -> None:
    """News of a battle at any member's city means war, unless the bot has judged that attack."""
    for slot in range(rules.rival_slots):
        rival, second = (
            view.targets[slot],
            view.politics.targets[slot].owner.relation.attacked_second,
        )
        if rival.owner != NONE and second > _last_judged(memory, rival.owner):
            place = place_at(memory, rival.tile)
            place.hostile_second = max(place.hostile_second, second)
            prolong_war(rules, bot, memory, second, False)


@kernel
def _last_judged(memory: InfluenceMap, owner: int) -> int:
    second = 0
    for index in range(memory.place_count):
        if memory.places[index].owner == owner:
            second = max(second, memory.places[index].judged_second)
    return second


@kernel
def prolong_war(rules: Rules, bot: Planner, memory: InfluenceMap, second: int, grave: bool) -> None:
    until = second + int(bot.params.grudge * rules.step_seconds)
    memory.war_until = max(memory.war_until, until)
    memory.wary_until = max(memory.wary_until, until * grave)


@kernel
def _visit(rules: Rules, view: ViewRow, memory: InfluenceMap, tile: int, owner: int) -> Place:
    place = place_at(memory, tile)
    if place.owner != owner:
        clear(place)
    place.tile, place.owner, place.last_view = tile, owner, memory.view_count
    place.trusted_until = view.second + (FORGOTTEN + 2 * view.aims.city_count) * rules.step_seconds
    return place


@kernel
def _size_up(rules: Rules, view: ViewRow, bot: Planner, rival: SightingRow, place: Place) -> None:
    place.strength = _attack_in(rules, bot, rival.intel)
    place.judged_second = max(place.judged_second, rival.hostile_second)
    usual = bot.veteran.usual_attacker[rival.nation]
    if usual != NONE:
        count = UNSEEN_ARMY * rival_income(rules, view, rival) / bot.facts.price[usual]
        place.strength = max(place.strength, count * rules.units[usual].attack)
    raid = _attack_in(rules, bot, view.last_raid)
    if raid and rival.hostile_second == view.last_raid.second:
        place.strength = max(place.strength, raid)
        place.hostile_second = max(place.hostile_second, rival.hostile_second)


@kernel
def _note_threat(
    rules: Rules, view: ViewRow, bot: Planner, memory: InfluenceMap, threat: ThreatRow, grave: bool
) -> None:
    serious = is_serious(rules, view, threat)
    if serious:
        prolong_war(rules, bot, memory, view.second, grave)
    for index in range(memory.place_count if threat.count else 0):
        place = memory.places[index]
        if place.tile == threat.source:
            place.judged_second = max(place.judged_second, threat.arrival_second)
            if serious:
                place.hostile_second = threat.arrival_second


@kernel
def _attack_in(rules: Rules, bot: Planner, intel: IntelRow) -> float:
    """Scouts do not count."""
    attack = 0.0
    for unit_type in range(rules.type_count):
        attack += intel.attack[unit_type] * bot.fights[unit_type]
    return attack
