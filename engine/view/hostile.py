"""The hostile slots: cities that are attacking the player or lately did, and have no rival slot.

First come those that are marching on the current city, soonest first; then those marching on the
player's other cities; then those whose attacks are in the player's reports, newest first. A war
binds all allies, so next are those marching on an ally. In a game with politics, last is the city
from which each player last attacked the alliance, newest first. Of one that is out of sight the
player knows the tile, but not its owner, nation or points.

They change with every attack, so they are found afresh for each view. A world has one run of
contacts for them, which holds those of the last city to be looked at.
"""

from ..jit.bitsets import each_bit, first_bits, lowest_bit
from ..jit.kernels import entry, kernel
from ..jit.records import Array
from ..jit.vectors import bits, vector
from ..mechanics.fog import is_shown
from ..mechanics.politics.relations import relation_at
from ..mechanics.reports import oldest_report, report_row
from ..mechanics.seats.teams import is_friend
from ..state.codes import NONE, Side
from ..state.layout import State
from ..state.rows import CityRow, Contact, Tiles
from ..state.rules import Rules
from ..state.tiles import city_at
from .contacts import learn, open_contact


@kernel
def is_hostile(rules: Rules, world: State, seat: int, city: CityRow) -> bool:
    """Whether a rival city could be in one of the player's hostile slots."""
    found, member = False, world.players[seat].alliance
    while member != NONE:
        found |= bits(vector(city.links.traffic.defenders) == member + 1) != 0
        member = world.players[member].next_ally
    for index in range(rules.politics.relation_rows):
        relation = relation_at(rules, world, seat, index)
        found |= relation.attacked_second > 0 and relation.attack_source == city.tile
    for number in range(oldest_report(rules, world, seat), world.players[seat].report_count):
        report = world.reports[report_row(rules, seat, number)]
        found |= report.side == Side.DEFENDER and report.source == city.tile
    return found


@entry
def fill_hostile_slots(rules: Rules, world: State, city: CityRow, tiles: Tiles) -> None:
    """For a player's city whose rival slots are current."""
    seat, first = int(city.owner), rules.rival_slots + rules.event_slots
    for slot in range(rules.hostile_slots):
        tiles.targets[first + slot] = NONE
    if city.links.traffic.threat.count:
        _offer_attackers(rules, world, seat, city.tile, tiles.targets)
    _offer_attackers(rules, world, seat, NONE, tiles.targets)
    oldest, count = oldest_report(rules, world, seat), world.players[seat].report_count
    for number in range(count - 1, oldest - 1, -1):
        report = world.reports[report_row(rules, seat, number)]
        if report.side == Side.DEFENDER:
            _offer(rules, world, seat, report.source, tiles.targets)
    ally = world.players[seat].alliance
    while ally != NONE:
        if ally != seat:
            _offer_attackers(rules, world, ally, NONE, tiles.targets)
        ally = world.players[ally].next_ally
    _offer_enemies(rules, world, seat, tiles.targets)
    for slot in range(rules.hostile_slots):
        _describe(rules, world, seat, tiles.targets[first + slot], world.hostiles[slot])


@kernel
def _offer_attackers(rules: Rules, world: State, seat: int, aim: int, targets: Array[int]) -> None:
    """The homes of the attacks on the tile `aim`, or on any of the player's if that is NONE."""
    row = world.players[seat].first_threat
    while row != NONE:
        army = world.armies[row]
        if aim == NONE or army.tile == aim:
            _offer(rules, world, seat, world.cities[army.home].tile, targets)
        row = army.next


@kernel
def _offer_enemies(rules: Rules, world: State, seat: int, targets: Array[int]) -> None:
    left, last = 0, rules.rival_slots + rules.event_slots + rules.hostile_slots - 1
    for index in range(rules.politics.relation_rows):
        left |= int(relation_at(rules, world, seat, index).attacked_second > 0) << index
    while left and targets[last] == NONE:
        newest = lowest_bit(left)
        for index in each_bit(left):
            second = relation_at(rules, world, seat, index).attacked_second
            if second > relation_at(rules, world, seat, newest).attacked_second:
                newest = index
        left ^= 1 << newest
        _offer(rules, world, seat, relation_at(rules, world, seat, newest).attack_source, targets)


@kernel
def _offer(rules: Rules, world: State, seat: int, tile: int, targets: Array[int]) -> None:
    """Put a city in the first free slot, unless it has one already or is now a friend's."""
    first = rules.rival_slots + rules.event_slots
    end = first + rules.hostile_slots
    if targets[end - 1] != NONE or bits(vector(targets) == tile) & first_bits(end):
        return
    row = city_at(rules, world, tile)
    owner = NONE if row == NONE else world.cities[row].owner  # an imagined world may lack it
    if owner != NONE and not is_friend(world, world.players[seat], owner):
        while targets[first] != NONE:
            first += 1
        targets[first] = tile


@kernel
def _describe(rules: Rules, world: State, seat: int, tile: int, contact: Contact) -> None:
    open_contact(rules, world, tile, contact)
    contact.points = 0
    if tile == NONE:
        return
    if is_shown(rules, world, seat, world.cities[contact.city]):
        contact.points = world.cities[contact.city].points
    else:
        contact.owner = contact.nation = NONE
    for number in range(oldest_report(rules, world, seat), world.players[seat].report_count):
        row = report_row(rules, seat, number)
        report = world.reports[row]
        raided, attacked = report.side == Side.DEFENDER, report.side == Side.ATTACKER
        if (raided and report.source == tile) or (attacked and report.tile == tile):
            learn(contact, report, row)
