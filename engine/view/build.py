"""The view: a copy of what a player knows around their current city, which is all that bots get."""

from typing import Annotated

from fiefdom.configs.limits import MAX_SLOTS

from ..jit.bitsets import each_bit, first_bits, present_in
from ..jit.calls import call_at
from ..jit.kernels import inlined, kernel
from ..jit.records import Array, Record, clear, copy_record, scratch
from ..mechanics.cities import settle
from ..state import rows
from ..state.codes import NONE
from ..state.layout import State
from ..state.rows import Id, IntelRow, Small, ThreatRow
from ..state.rules import Rules
from ..state.terrain import Prospect
from .acquaintances import PoliticsView
from .aims import take_aim
from .sightings import attacks_incoming, attacks_under_way, host_of, read_targets, team_totals
from .survey import look_around

ATTACK_SLOTS = 2**rows.FIRST_SUPPORT - 1  # as bits


class SightingRow(Record):
    """A rival city or event tile, as a player knows it. In an empty slot, all is NONE or zero."""

    tile: Id
    owner: Id  # NONE for an event tile, and for a hostile city that is out of sight
    points: Id
    nation: Small
    event: Small
    attacks_under_way: Small  # from the current city
    attacks_incoming: Small  # from it, on any of the player's cities
    attack_won: bool
    attacked_second: int  # when the player last attacked it
    hostile_second: int  # when it last attacked the player
    intel: IntelRow


class HoldingRow(Record):
    """Another of the player's cities, or an ally's."""

    tile: Id
    points: Id
    troop_population: int
    threat: ThreatRow


class MarchRow(Record):
    """An army of the current city. `city.missions` says which slots have one; the rest are zero."""

    tile: int  # where it was sent
    arrival_second: int
    population: int
    threat: ThreatRow  # to where it was sent as support, if that is a friend's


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
    team_points: int  # these two are of the player and their allies, in a game that has any
    team_cities: int
    threat: ThreatRow
    last_raid: IntelRow  # the last army that attacked the player
    city: rows.CityRow
    city_threat: ThreatRow
    aims: rows.Aims
    own: Annotated[Array[HoldingRow], HoldingRow, MAX_SLOTS]  # then the allied cities
    targets: Annotated[Array[SightingRow], SightingRow, "targets"]
    marches: Annotated[Array[MarchRow], MarchRow, rows.ARMY_SLOTS]  # supports; see `add_details`
    land: Prospect
    raid_details: rows.Details  # these two only after `add_details`
    target_details: Annotated[Array[rows.Details], rows.Details, "targets"]
    politics: PoliticsView  # only in a game that has it


new_view = scratch(ViewRow)


@kernel
def build_view(rules: Rules, world: State, seat: int, view: ViewRow) -> None:
    """Show a living player their current city."""
    player = world.players[seat]
    city, near = world.cities[player.hand], look_around(rules, world, player.hand)
    settle(rules, world, city)
    take_aim(rules, world, city, near.aims, NONE)
    read_targets(rules, world, near)
    view.second, view.player, view.players_alive = world.second, seat, world.players_alive
    view.rounds_played, view.step_rounds = world.rounds_played, world.step_rounds
    view.points, view.income = player.points, player.income
    view.troop_population, view.joined_second = player.troop_population, player.joined_second
    copy_record(view.threat, player.threat)
    copy_record(view.city_threat, city.links.traffic.threat)
    _recall(world, near.last_raid, view.last_raid)
    copy_record(view.city, city)
    clear(view.city.links)
    copy_record(view.aims, near.aims)
    nearby = rules.rival_slots + rules.event_slots
    for slot in range(nearby):
        _sight(world, city, world.contacts[near.first_contact + slot], view.targets[slot])
    for slot in range(rules.hostile_slots):
        _sight(world, city, world.hostiles[slot], view.targets[nearby + slot])
    for slot in range(rules.friend_slots):
        _hold(world, near.own_cities[slot], view.own[slot])
    slots = first_bits(rules.march_cap) | first_bits(rules.support_cap) << rows.FIRST_SUPPORT
    for slot in each_bit(slots):
        clear(view.marches[slot])  # of whoever had this view before
    _follow_marches(rules, world, city, ~ATTACK_SLOTS, view)
    if rules.has_allies:
        view.team_points, view.team_cities = team_totals(world, seat)
    if rules.land.kind_count:
        call_at(rules.land.prospect_hook, (rules, world, view))
    if rules.politics.present:
        call_at(rules.politics.hooks.add_politics, (rules, world, view))


@kernel
def add_details(rules: Rules, world: State, view: ViewRow) -> None:
    """Add to a fresh view its city's attacks, and the troops and stock behind each summary."""
    row = world.players[view.player].hand
    near = world.surroundings[row]
    _follow_marches(rules, world, world.cities[row], ATTACK_SLOTS, view)
    copy_record(view.raid_details, world.reports[near.last_raid].details)
    nearby = rules.rival_slots + rules.event_slots
    for slot in range(nearby):
        report = world.reports[world.contacts[near.first_contact + slot].last_intel]
        copy_record(view.target_details[slot], report.details)
    for slot in range(rules.hostile_slots):
        report = world.reports[world.hostiles[slot].last_intel]
        copy_record(view.target_details[nearby + slot], report.details)


@inlined
def _recall(world: State, report: int, intel: IntelRow) -> None:
    copy_record(intel, world.reports[report].intel)
    intel.second = NONE if report == NONE else intel.second


@inlined
def _sight(world: State, city: rows.CityRow, target: rows.Contact, seen: SightingRow) -> None:
    seen.tile, seen.owner, seen.points = target.tile, target.owner, target.points
    seen.nation, seen.event, seen.attack_won = target.nation, target.event, target.attack_won
    seen.attacked_second, seen.hostile_second = target.attacked_second, target.hostile_second
    seen.attacks_under_way = attacks_under_way(city, target)
    seen.attacks_incoming = target.city != NONE and attacks_incoming(world, city.owner, target)
    _recall(world, target.last_intel, seen.intel)


@inlined
def _hold(world: State, row: int, holding: HoldingRow) -> None:
    clear(holding)
    holding.tile = NONE
    if row != NONE:
        city = world.cities[row]
        holding.tile, holding.points = city.tile, city.points
        holding.troop_population = city.troop_population
        copy_record(holding.threat, city.links.traffic.threat)


@inlined
def _follow_marches(
    rules: Rules, world: State, city: rows.CityRow, slots: int, view: ViewRow
) -> None:
    for slot in each_bit(present_in(city.missions) & slots):
        march, army = view.marches[slot], world.armies[city.links.armies[slot]]
        march.tile, march.arrival_second = army.tile, army.arrival_second
        march.population = army.population
        clear(march.threat)
        host = host_of(rules, world, city.owner, army)
        if host != NONE and slot >= rows.FIRST_SUPPORT:
            copy_record(march.threat, world.cities[host].links.traffic.threat)
