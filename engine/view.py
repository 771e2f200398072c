"""The view: the fixed-size excerpt of a player's knowledge that features, masks and bots read.

Of an incoming attack a player knows the source and the time of arrival, but not the troops.
"""

from typing import Annotated

from fiefdom.configs.limits import MAX_SLOTS
from fiefdom.engine.actions import Aims, take_aim
from fiefdom.engine.armies import owner_of
from fiefdom.engine.cities import copy_settled
from fiefdom.engine.codes import NONE, Mission
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import Array, Record, clear, copy_record, scratch
from fiefdom.engine.reports import oldest_report, report_row
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import (
    ARMY_SLOTS,
    FIRST_SUPPORT,
    TARGET_SLOTS,
    Army,
    City,
    Contact,
    Details,
    Intel,
)
from fiefdom.engine.survey import look_around
from fiefdom.engine.troops import population_of


class Threat(Record):
    """The attacks that are on their way to a city, or to any of a player's."""

    count: int
    arrival_second: int  # of the first; NONE if there is none
    source: int  # tile
    tile: int


class Sighting(Record):
    """A rival city or event tile. If its slot is empty, the tile is NONE and so is each second."""

    tile: int
    owner: int
    nation: int
    event: int
    points: int
    attacks_under_way: int  # from the city in hand
    attacked_second: int  # when the player last attacked it
    attack_won: bool
    hostile_second: int  # when it last attacked the player
    intel: Intel


class Holding(Record):
    """Another of the player's cities."""

    tile: int
    points: int
    troop_population: int
    threat: Threat


class March(Record):
    """An army of the city in hand. Only slots that are in use are filled in."""

    tile: int  # where it was sent
    arrival_second: int
    population: int
    threat: Threat  # to where it was sent, if that is the player's


class View(Record):
    second: int
    player: int
    players_alive: int
    points: int
    income: int
    troop_population: int
    threat: Threat
    last_raid: Intel  # the last army that attacked the player
    city: City
    city_threat: Threat
    aims: Aims
    own: Annotated[Array[Holding], Holding, MAX_SLOTS]
    targets: Annotated[Array[Sighting], Sighting, TARGET_SLOTS]
    marches: Annotated[Array[March], March, ARMY_SLOTS]
    raid_details: Details  # these two only after `add_details`
    target_details: Annotated[Array[Details], Details, TARGET_SLOTS]


new_view = scratch(View)


@kernel
def build_view(rules: Rules, world: State, seat: int, view: View) -> None:
    """Show a living player their city in hand."""
    player = world.players[seat]
    city, near = world.cities[player.hand], look_around(rules, world, player.hand)
    view.second, view.player, view.players_alive = world.second, seat, world.players_alive
    view.points, view.income = player.points, player.income
    view.troop_population = player.troop_population
    _recall_intel(rules, world, seat, near.last_raid, view.last_raid)
    copy_settled(rules, world, city, view.city)
    clear(view.city.links)
    take_aim(rules, world, view.city, near, view.aims)
    for slot in range(rules.rival_slots + rules.event_slots):
        _sight(rules, world, seat, near.contacts[slot], view.targets[slot])
    for slot in range(rules.own_slots):
        _hold(world, near.own[slot], view.own[slot])
    for slot in range(rules.march_cap):
        _follow(rules, world, city, slot, view)
    for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
        _follow(rules, world, city, slot, view)
    _warn(rules, world, view)


@kernel
def add_details(rules: Rules, world: State, view: View) -> None:
    """Add the troops and stock behind each of a fresh view's summaries, for whoever needs them."""
    near = world.surroundings[world.players[view.player].hand]
    _recall_details(rules, world, view.player, near.last_raid, view.raid_details)
    for slot in range(rules.rival_slots + rules.event_slots):
        number = near.contacts[slot].last_intel
        _recall_details(rules, world, view.player, number, view.target_details[slot])


@kernel
def _sight(rules: Rules, world: State, seat: int, contact: Contact, sighting: Sighting) -> None:
    oldest = oldest_report(rules, world, seat)
    attacked = contact.last_attack >= oldest
    sighting.attacked_second = contact.attacked_second if attacked else NONE
    sighting.attack_won = attacked & contact.attack_won
    sighting.hostile_second = contact.hostile_second if contact.last_raid >= oldest else NONE
    _recall_intel(rules, world, seat, contact.last_intel, sighting.intel)
    sighting.tile = sighting.owner = sighting.nation = sighting.event = NONE
    sighting.points = sighting.attacks_under_way = 0
    if contact.city != NONE:
        city = world.cities[contact.city]
        sighting.tile, sighting.owner, sighting.points = city.tile, city.owner, city.points
        sighting.nation, sighting.event = city.nation, city.event


@kernel
def _recall_intel(rules: Rules, world: State, seat: int, number: int, intel: Intel) -> None:
    if number < oldest_report(rules, world, seat):
        clear(intel)
        intel.second = NONE
    else:
        copy_record(intel, world.reports[report_row(rules, seat, number)].intel)


@kernel
def _recall_details(rules: Rules, world: State, seat: int, number: int, details: Details) -> None:
    if number < oldest_report(rules, world, seat):
        clear(details)
    else:
        copy_record(details, world.reports[report_row(rules, seat, number)].details)


@kernel
def _hold(world: State, row: int, holding: Holding) -> None:
    holding.tile, holding.points, holding.troop_population = NONE, 0, 0
    _calm(holding.threat)
    if row != NONE:
        city = world.cities[row]
        holding.tile, holding.points = city.tile, city.points
        holding.troop_population = city.troop_population


@kernel
def _follow(rules: Rules, world: State, city: City, slot: int, view: View) -> None:
    march = view.marches[slot]
    march.tile, march.arrival_second, march.population = NONE, NONE, 0
    _calm(march.threat)
    if city.missions[slot] == Mission.UNUSED:
        return
    army = world.armies[city.links.armies[slot]]
    march.tile, march.arrival_second = army.tile, army.arrival_second
    march.population = population_of(rules, army.troops)
    if army.mission == Mission.ATTACK:
        for target in range(rules.rival_slots + rules.event_slots):
            view.targets[target].attacks_under_way += view.targets[target].tile == army.tile


@kernel
def _warn(rules: Rules, world: State, view: View) -> None:
    _calm(view.threat)
    _calm(view.city_threat)
    row = world.players[view.player].first_threat
    while row != NONE:
        army = world.armies[row]
        row = army.next
        if owner_of(world, army) == view.player:  # a capture has made it harmless
            continue
        _count(world, army, army.tile, view.threat)
        _count(world, army, view.city.tile, view.city_threat)
        for slot in range(rules.own_slots):
            _count(world, army, view.own[slot].tile, view.own[slot].threat)
        for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
            _count(world, army, view.marches[slot].tile, view.marches[slot].threat)


@kernel
def _calm(threat: Threat) -> None:
    threat.count = 0
    threat.arrival_second = threat.source = threat.tile = NONE


@kernel
def _count(world: State, army: Army, tile: int, threat: Threat) -> None:
    if army.tile == tile:
        if threat.count == 0:
            threat.arrival_second, threat.tile = army.arrival_second, tile
            threat.source = world.cities[army.home].tile
        threat.count += 1
