"""What a player may read of politics. Views, masks and features all ask here.

Everyone knows who is under protection, and every wonder. Where alliances can form, the league table
adds each player's points, number of cities, allies and notice. The rest is the player's own memory.
"""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_INVITATIONS, MAX_RESOURCES, MAX_SLOTS

from ..jit.bitsets import each_bit, present_in
from ..jit.kernels import inlined, unchecked
from ..jit.records import Array, Record, clear, copy_record, scratch
from ..jit.vectors import bits, vector
from ..mechanics.cities import FULL_LOYALTY
from ..mechanics.fog import wonder_level
from ..mechanics.politics.alliances import check_recruiting
from ..mechanics.politics.relations import relation_at, relation_with
from ..mechanics.politics.wonders import is_greater
from ..mechanics.seats.teams import is_friend
from ..state.codes import NONE, Refusal
from ..state.layout import State
from ..state.politics import PublicRecord, Relation
from ..state.rows import CityRow, Contact, Id, Small
from ..state.rules import Rules


class Acquaintance(Record):
    """Another player, or the player themselves."""

    seat: Id  # NONE if there is nobody, or the owner is unknown. Then the rest is zero
    cities: Id  # this and the next four are from the league table
    alliance: Id
    alliance_size: Id
    points: int
    alliance_points: int
    public: PublicRecord
    relation: Relation


class CityPolitics(Record):
    """Of the city in a slot."""

    owner: Acquaintance
    wonder_level: Small
    loyalty: Small  # of a rival's, in the player's last report; else full
    word: Small  # 1 + the last that the player heard about it, or 0
    word_second: int


class WonderRow(Record):
    level: Id  # 0 if there is none
    tile: Id
    owner: Id


class LeagueSummary(Record):
    """The whole world in brief. Without a league table it has only the wonders."""

    ahead: Id  # how many players have more points
    leader: Id  # the first seat of those with the most
    leader_points: int
    mean_points: float  # of those who have cities
    leaves_second: int  # when the first ally under notice goes, or 0
    allied_wonder: WonderRow  # the highest of the player's own and their allies'
    rival_wonder: WonderRow


class Inviters(Record):
    seats: Annotated[Array[int], np.int32, MAX_INVITATIONS + 1]  # newest first; one is spare


class PoliticsView(Record):
    """What a view adds in a game with politics."""

    own: Acquaintance
    league: LeagueSummary
    loyalty: int  # this and the next are the current city's
    idle_merchants: int
    prices: Annotated[Array[float], np.float64, MAX_RESOURCES]
    inviters: Annotated[Array[Acquaintance], Acquaintance, MAX_INVITATIONS]
    friends: Annotated[Array[CityPolitics], CityPolitics, MAX_SLOTS]
    targets: Annotated[Array[CityPolitics], CityPolitics, "targets"]


new_acquaintance, new_city_politics = scratch(Acquaintance), scratch(CityPolitics)
new_league, new_inviters = scratch(LeagueSummary), scratch(Inviters)


@inlined
def read_player(rules: Rules, world: State, seat: int, other: int, known: Acquaintance) -> None:
    clear(known)
    known.seat = other
    if other == NONE:
        return
    copy_record(known.public, world.diplomacy[other].public)
    copy_record(known.relation, relation_with(rules, world, seat, other))
    if rules.politics.alliance_size:
        player = world.players[other]
        known.points, known.cities, known.alliance = (
            player.points,
            player.city_count,
            player.alliance,
        )
        member = player.alliance
        while member != NONE:
            known.alliance_size += 1
            known.alliance_points += world.players[member].points
            member = world.players[member].next_ally


@inlined
def read_target(
    rules: Rules, world: State, seat: int, target: Contact, known: CityPolitics
) -> None:
    """Of a slot that is not empty."""
    _read_city(rules, world, seat, world.cities[target.city], target.owner, known)
    known.loyalty -= world.reports[target.last_intel].loyalty_lost


@inlined
def read_friend(rules: Rules, world: State, seat: int, city: CityRow, known: CityPolitics) -> None:
    _read_city(rules, world, seat, city, city.owner, known)


@inlined
def _read_city(
    rules: Rules, world: State, seat: int, city: CityRow, owner: int, known: CityPolitics
) -> None:
    read_player(rules, world, seat, owner, known.owner)
    known.wonder_level, known.loyalty = wonder_level(rules, city), FULL_LOYALTY
    known.word = known.word_second = 0
    for index in each_bit(bits(vector(world.diplomacy[seat].topics) == city.tile + 1)):
        relation = relation_at(rules, world, seat, index)
        if 2**8 * relation.word_second + relation.word > 2**8 * known.word_second + known.word:
            known.word, known.word_second = relation.word, relation.word_second


@unchecked
def list_inviters(rules: Rules, world: State, seat: int, seats: Array[int]) -> int:
    """Those who can honour an open invitation, newest first, then by seat. Return how many."""
    own, count = world.diplomacy[seat], 0
    for index in each_bit(present_in(own.others) if own.invited_second > world.second else 0):
        other, until = own.others[index] - 1, relation_at(rules, world, seat, index).invited_second
        stands = until > world.second and world.players[other].city_count > 0
        if stands and check_recruiting(rules, world, other) == Refusal.NONE:
            place = count
            while place and _comes_before(rules, world, seat, other, seats[place - 1]):
                seats[place], place = seats[place - 1], place - 1
            seats[place], count = other, min(count + 1, rules.politics.invitation_slots)
    return count


@inlined
def _comes_before(rules: Rules, world: State, seat: int, inviter: int, other: int) -> bool:
    own = relation_with(rules, world, seat, inviter).invited_second
    return own + (inviter < other) > relation_with(rules, world, seat, other).invited_second


@unchecked
def read_league(rules: Rules, world: State, seat: int, league: LeagueSummary) -> None:
    clear(league)
    player, living = world.players[seat], 0
    for other in range(rules.players if rules.politics.alliance_size else 0):
        points = world.players[other].points
        league.ahead += points > player.points
        league.mean_points += points
        living += world.players[other].city_count > 0
        if points > league.leader_points:
            league.leader, league.leader_points = other, points
    league.mean_points /= max(1, living)
    member = player.alliance
    while member != NONE:
        second = world.diplomacy[member].public.leaves_second
        if second and member != seat and not 0 < league.leaves_second < second:
            league.leaves_second = second
        member = world.players[member].next_ally
    for other in range(0 if rules.politics.wonder == NONE else rules.players):
        public = world.diplomacy[other].public
        if public.wonder_level:
            best = league.allied_wonder if is_friend(world, player, other) else league.rival_wonder
            if is_greater(public.wonder_level, public.wonder_tile, best.level, best.tile):
                best.level, best.tile, best.owner = public.wonder_level, public.wonder_tile, other
