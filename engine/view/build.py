"""The view: the fixed-size excerpt of a player's knowledge that features, masks and bots read.

Of an incoming attack a player knows the source and the time of arrival, but not the troops. They
know the same of attacks on their allies.
"""

from typing import Annotated

from fiefdom.configs.limits import MAX_SLOTS

from ..jit.bitsets import each_bit, first_bits, lowest_bit, present_in
from ..jit.calls import call_at
from ..jit.kernels import inlined, kernel
from ..jit.records import Array, Record, clear, copy_record, scratch
from ..jit.vectors import bits, vector
from ..mechanics.cities import settle
from ..mechanics.reports import oldest_report, report_row
from ..mechanics.seats.teams import is_friend
from ..mechanics.war.armies import owner_of
from ..state import rows
from ..state.codes import NONE, Mission
from ..state.layout import State
from ..state.rules import Rules
from ..state.terrain import Prospect
from .aims import Aims, take_aim
from .survey import look_around


class ThreatRow(Record):
    """The attacks that are on their way to a city, or to any of a player's."""

    count: int
    arrival_second: int  # of the first; NONE if there is none
    source: int  # tile
    tile: int


class HoldingRow(Record):
    """Another of the player's cities, or an ally's."""

    tile: int
    points: int
    troop_population: int
    threat: ThreatRow


class MarchRow(Record):
    """An army of the current city. Slots past the game's caps are not filled in."""

    tile: int  # where it was sent
    arrival_second: int
    population: int
    threat: ThreatRow  # to where it was sent, if that is the team's


class ViewRow(Record):
    second: int
    player: int
    players_alive: int
    rounds_played: int
    step_rounds: int
    joined_second: int
    points: int
    income: int
    troop_population: int
    team_points: int  # these two only in a game with teams
    team_cities: int
    threat: ThreatRow
    last_raid: rows.IntelRow  # the last army that attacked the player
    city: rows.CityRow
    city_threat: ThreatRow
    aims: Aims
    own: Annotated[Array[HoldingRow], HoldingRow, MAX_SLOTS]  # then the allied cities
    targets: Annotated[Array[rows.SightingRow], rows.SightingRow, rows.TARGET_SLOTS]
    marches: Annotated[Array[MarchRow], MarchRow, rows.ARMY_SLOTS]
    land: Prospect
    raid_details: rows.Details  # these two only after `add_details`
    target_details: Annotated[Array[rows.Details], rows.Details, rows.TARGET_SLOTS]


new_view = scratch(ViewRow)


@kernel
def build_view(rules: Rules, world: State, seat: int, view: ViewRow) -> None:
    """Show a living player their current city."""
    player = world.players[seat]
    city, near = world.cities[player.hand], look_around(rules, world, player.hand)
    view.second, view.player, view.players_alive = world.second, seat, world.players_alive
    view.rounds_played, view.step_rounds = world.rounds_played, world.step_rounds
    view.points, view.income = player.points, player.income
    view.troop_population, view.joined_second = player.troop_population, player.joined_second
    copy_record(view.last_raid, near.raid_intel)
    settle(rules, world, city)
    copy_record(view.city, city)
    clear(view.city.links)
    take_aim(rules, world, city, near, view.aims)
    for slot in range(rules.rival_slots + rules.event_slots):
        contact = world.contacts[near.first_contact + slot]
        copy_record(view.targets[slot], contact.sighting)
        if contact.city != NONE:
            view.targets[slot].points = world.cities[contact.city].points
    for slot in range(rules.friend_slots):
        _hold(world, near.own_cities[slot], view.own[slot])
    _follow_marches(rules, world, city, view)
    _calm(view.threat)
    _calm(view.city_threat)
    _warn(rules, world, seat, view)
    if rules.team_count:
        _hear_from_allies(rules, world, view)
    if rules.land.kind_count:
        call_at(rules.land.prospect_hook, (rules, world, view))


@kernel
def add_details(rules: Rules, world: State, view: ViewRow) -> None:
    """Add the troops and stock behind each of a fresh view's summaries, for whoever needs them."""
    near = world.surroundings[world.players[view.player].hand]
    _recall_details(rules, world, view.player, near.last_raid, view.raid_details)
    for slot in range(rules.rival_slots + rules.event_slots):
        number = world.contacts[near.first_contact + slot].last_intel
        _recall_details(rules, world, view.player, number, view.target_details[slot])


@kernel
def _recall_details(rules: Rules, world: State, seat: int, number: int, into: rows.Details) -> None:
    if number < oldest_report(rules, world, seat):
        clear(into)
    else:
        copy_record(into, world.reports[report_row(rules, seat, number)].details)


@inlined
def _hold(world: State, row: int, holding: HoldingRow) -> None:
    holding.tile, holding.points, holding.troop_population = NONE, 0, 0
    _calm(holding.threat)
    if row != NONE:
        city = world.cities[row]
        holding.tile, holding.points = city.tile, city.points
        holding.troop_population = city.troop_population


@inlined
def _follow_marches(rules: Rules, world: State, city: rows.CityRow, view: ViewRow) -> None:
    for slot in range(rules.march_cap):
        _idle(view.marches[slot])
    for slot in range(rows.FIRST_SUPPORT, rows.FIRST_SUPPORT + rules.support_cap):
        _idle(view.marches[slot])
    for slot in each_bit(present_in(city.missions)):
        march, army = view.marches[slot], world.armies[city.links.armies[slot]]
        march.tile, march.arrival_second = army.tile, army.arrival_second
        march.population = army.population
        target, listed = _slot_of(view, army.tile, rules.rival_slots + rules.event_slots)
        view.targets[target].attacks_under_way += listed & (army.mission == Mission.ATTACK)


@inlined
def _idle(march: MarchRow) -> None:
    march.tile, march.arrival_second, march.population = NONE, NONE, 0
    _calm(march.threat)


@inlined
def _slot_of(view: ViewRow, tile: int, slots: int) -> tuple[int, bool]:
    """Which of the first target slots holds `tile`, and whether any does. If none, the last."""
    found = bits(vector(view.aims.tiles.targets) == tile) & first_bits(slots)
    return lowest_bit(found | 1 << rows.TARGET_SLOTS - 1), found != 0


@kernel
def _hear_from_allies(rules: Rules, world: State, view: ViewRow) -> None:
    player = world.players[view.player]
    view.team_points = view.team_cities = 0
    for seat in range(player.team, player.team + player.team_size):
        view.team_points += world.players[seat].points
        view.team_cities += world.players[seat].city_count
        if seat != view.player:
            _warn(rules, world, seat, view)


@kernel
def _warn(rules: Rules, world: State, defender: int, view: ViewRow) -> None:
    """Count the attacks on the cities of the player, or of one ally."""
    player = world.players[defender]
    row = player.first_threat
    while row != NONE:
        army = world.armies[row]
        row = army.next
        if is_friend(player, owner_of(world, army)):  # a capture has made it harmless
            continue
        if defender == view.player:
            _count(world, army, army.tile, view.threat)
            _count(world, army, view.city.tile, view.city_threat)
            source, listed = _slot_of(view, world.cities[army.home].tile, rules.rival_slots)
            view.targets[source].attacks_incoming += listed
        for slot in range(rules.friend_slots):
            _count(world, army, view.own[slot].tile, view.own[slot].threat)
        for slot in range(rows.FIRST_SUPPORT, rows.FIRST_SUPPORT + rules.support_cap):
            _count(world, army, view.marches[slot].tile, view.marches[slot].threat)


@inlined
def _calm(threat: ThreatRow) -> None:
    threat.count = 0
    threat.arrival_second = threat.source = threat.tile = NONE


@kernel
def _count(world: State, army: rows.ArmyRow, tile: int, threat: ThreatRow) -> None:
    if army.tile == tile:
        if threat.count == 0:
            threat.arrival_second, threat.tile = army.arrival_second, tile
            threat.source = world.cities[army.home].tile
        threat.count += 1
