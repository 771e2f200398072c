"""The features that politics adds. Each is there only if the game has its rule.

They read other players only through `view/acquaintances.py`. Each entry returns the next place.
"""

from ..jit.feature_writer import (
    FeatureWriter,
    begin,
    put,
    put_close_choice,
    put_closeness,
    put_flag,
    put_signed,
    put_size,
)
from ..jit.kernels import entry, inlined, unchecked
from ..mechanics.cities import FULL_LOYALTY, loyalty_of
from ..mechanics.fog import wonder_level
from ..mechanics.politics.market import pool_size
from ..mechanics.politics.shipments import idle_merchants, spare_row
from ..state.codes import NONE
from ..state.layout import State
from ..state.rows import CityRow, Contact
from ..state.rules import Rules
from ..view.acquaintances import (
    Acquaintance,
    CityPolitics,
    LeagueSummary,
    list_inviters,
    new_acquaintance,
    new_city_politics,
    new_inviters,
    new_league,
    read_friend,
    read_league,
    read_player,
    read_target,
)
from .vector import CITIES, POINTS

LONG = 8.0  # times a game's typical delay: grudges and notices last longer than marches
PRICE_SWING = 0.1


@entry
def write_rival_politics(
    rules: Rules, world: State, seat: int, rival: Contact, out: FeatureWriter, at: int
) -> int:
    return _rival(rules, world, seat, rival, out, at)


@entry
def write_ally_politics(
    rules: Rules, world: State, seat: int, city: CityRow, out: FeatureWriter, at: int
) -> int:
    return _ally(rules, world, seat, city, out, at)


@entry
def write_politics(rules: Rules, world: State, row: int, out: FeatureWriter, at: int) -> int:
    """For the current city, which is in `row`."""
    city, own, league = world.cities[row], new_acquaintance(), new_league()
    read_player(rules, world, city.owner, city.owner, own)
    read_league(rules, world, city.owner, league)
    at = _home(rules, world, row, own, out, at)
    if rules.politics.alliance_size:
        at = _league(rules, world, own, league, out, at)
        at = _invitations(rules, world, city.owner, out, at)
    if rules.politics.wonder != NONE:
        at = _wonders(rules, city, league, out, at)
    return _market(rules, world, out, at) if rules.politics.has_market else at


@unchecked
def _rival(
    rules: Rules, world: State, seat: int, rival: Contact, out: FeatureWriter, at: int
) -> int:
    known = new_city_politics()
    read_target(rules, world, seat, rival, known)
    owner, relation = known.owner, known.owner.relation
    if rules.politics.alliance_size:
        at = _standing(rules, world, owner, out, at)
        at = put_flag(out, at, "invited", relation.inviting_second > world.second)
        at = put_flag(out, at, "inviting", relation.invited_second > world.second)
    elif rules.has_allies:
        at = _since(rules, world, out, at, "at_war_recent", relation.attacked_second)
    if rules.politics.protection_seconds:
        at = _until(rules, world, out, at, "protection_ends_soon", owner.public.protected_second)
    if rules.politics.loyalty.drop:
        at = put(out, at, "loyalty_lost", FULL_LOYALTY - known.loyalty, FULL_LOYALTY)
    return _city(rules, world, known, out, at)


@unchecked
def _ally(rules: Rules, world: State, seat: int, city: CityRow, out: FeatureWriter, at: int) -> int:
    known = new_city_politics()
    read_friend(rules, world, seat, city, known)
    if rules.politics.alliance_size:
        at = put_size(out, at, "league_points", known.owner.points, CITIES * POINTS)
        at = _until(rules, world, out, at, "leaves_soon", known.owner.public.leaves_second)
    return _city(rules, world, known, out, at)


@inlined
def _standing(rules: Rules, world: State, other: Acquaintance, out: FeatureWriter, at: int) -> int:
    at = put_size(out, at, "league_points", other.points, CITIES * POINTS)
    allies = max(0, other.alliance_size - 1)
    at = put(out, at, "allies", allies, rules.politics.alliance_size - 1)
    at = put_size(out, at, "allies_points", other.alliance_points - other.points, CITIES * POINTS)
    at = _since(rules, world, out, at, "at_war_recent", other.relation.attacked_second)
    return _since(rules, world, out, at, "parted_recent", other.relation.parted_second)


@inlined
def _city(rules: Rules, world: State, known: CityPolitics, out: FeatureWriter, at: int) -> int:
    relation, typical = known.owner.relation, rules.scales.seconds
    if rules.politics.wonder != NONE:
        at = put(out, at, "wonder", known.wonder_level, _top_level(rules))
    if rules.politics.shipment_cap:
        at = put_size(out, at, "gifts", relation.received, LONG * rules.scales.stock)
    count, age = rules.politics.word_count, world.second - relation.word_second
    at = put_close_choice(out, at, "said.{word}", relation.word - 1, count, age, typical)
    age = world.second - known.word_second
    return put_close_choice(out, at, "subject_of.{word}", known.word - 1, count, age, typical)


@unchecked
def _home(
    rules: Rules, world: State, row: int, own: Acquaintance, out: FeatureWriter, at: int
) -> int:
    politics = rules.politics
    if politics.protection_seconds or politics.loyalty.drop or politics.shipment_cap:
        begin(out, "home")
    if politics.protection_seconds:
        at = _until(rules, world, out, at, "protection_ends_soon", own.public.protected_second)
    if politics.loyalty.drop:
        lost = FULL_LOYALTY - loyalty_of(rules, world, world.cities[row])
        at = put(out, at, "loyalty_lost", lost, FULL_LOYALTY)
    if politics.shipment_cap:
        merchants = idle_merchants(rules, world, row) * (spare_row(rules, world, row) != NONE)
        at = put_size(out, at, "can_ship", merchants * politics.shipments.load, rules.scales.stock)
    return at


@unchecked
def _league(
    rules: Rules,
    world: State,
    own: Acquaintance,
    league: LeagueSummary,
    out: FeatureWriter,
    at: int,
) -> int:
    begin(out, "league")
    at = put(out, at, "players_ahead", league.ahead, max(1, rules.players - 1))
    at = put_size(out, at, "leader_points", league.leader_points, CITIES * POINTS)
    at = put_size(out, at, "mean_points", league.mean_points, CITIES * POINTS)
    at = put(out, at, "allies", own.alliance_size - 1, rules.politics.alliance_size - 1)
    age = (world.second - own.public.allied_second) * (own.alliance_size > 1)
    at = put_size(out, at, "allied_for", age, LONG * rules.scales.seconds)
    at = _until(rules, world, out, at, "leaves_soon", own.public.leaves_second)
    return _until(rules, world, out, at, "ally_leaves_soon", league.leaves_second)


@unchecked
def _invitations(rules: Rules, world: State, seat: int, out: FeatureWriter, at: int) -> int:
    seats, inviter = new_inviters().seats, new_acquaintance()
    count = list_inviters(rules, world, seat, seats)
    for slot in range(rules.politics.invitation_slots):
        read_player(rules, world, seat, seats[slot] if slot < count else NONE, inviter)
        begin(out, "invitation{slot}")
        at = put_flag(out, at, "present", slot < count)
        at = _until(rules, world, out, at, "lapses_soon", inviter.relation.invited_second)
        at = _standing(rules, world, inviter, out, at)
    return at


@unchecked
def _wonders(
    rules: Rules, city: CityRow, league: LeagueSummary, out: FeatureWriter, at: int
) -> int:
    begin(out, "wonder")
    allied = league.allied_wonder
    at = put(out, at, "allied", allied.level, _top_level(rules))
    at = put_flag(out, at, "own", allied.level > 0 and allied.owner == city.owner)
    at = put_flag(out, at, "here", wonder_level(rules, city) > 0 and allied.tile == city.tile)
    return put(out, at, "rival", league.rival_wonder.level, _top_level(rules))


@unchecked
def _market(rules: Rules, world: State, out: FeatureWriter, at: int) -> int:
    """How far each price is above its resting one."""
    begin(out, "market")
    for resource in range(rules.resource_count):
        scarcity = rules.politics.market.pools[resource] / pool_size(rules, world, resource)
        at = put_signed(out, at, "price.{resource}", scarcity * scarcity - 1, PRICE_SWING)
    return at


@inlined
def _top_level(rules: Rules) -> int:
    return int(rules.max_levels[rules.politics.wonder])


@inlined
def _until(rules: Rules, world: State, out: FeatureWriter, at: int, name: str, second: int) -> int:
    gap = second - world.second
    return put_closeness(out, at, name, max(0, gap), gap > 0, LONG * rules.scales.seconds)


@inlined
def _since(rules: Rules, world: State, out: FeatureWriter, at: int, name: str, second: int) -> int:
    gap = world.second - second
    return put_closeness(out, at, name, gap, second > 0, LONG * rules.scales.seconds)
