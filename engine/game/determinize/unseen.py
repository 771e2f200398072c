"""Cities beyond the player's sight: those that marches imply, and those that are only likely.

Each stands where the player could not see it, and is about as grown as one of the player's own.
"""

from ...jit.kernels import kernel
from ...jit.records import Array, scratch
from ...mechanics.fog import in_sight, nearest_rival
from ...mechanics.reports import oldest_report, report_row
from ...mechanics.seats.teams import is_friend
from ...state.chance import draw
from ...state.codes import NONE, Leg, Mission, Side
from ...state.layout import State
from ...state.politics import Diplomacy, Relation, ShipmentRow
from ...state.rows import ArmyRow
from ...state.rules import NEVER, Rules
from ...state.tiles import is_free, place_of, squared_distance, tile_at
from ..political_values import LeagueRow
from .draws import between
from .information_set import Facts, SeenAttack, SeenCity
from .seats import draw_rival, has_table, may_revive, revive
from .seen import sample_city, sample_event

TRIES = 24  # to find a hidden tile at random, each further afield than the last
REACH = 2  # of a player's further cities from their first
new_city = scratch(SeenCity)


@kernel
def sample_implied(
    rules: Rules,
    world: State,
    facts: Facts,
    league: Array[LeagueRow],
    armies: Array[ArmyRow],
    attacks: Array[SeenAttack],
) -> None:
    """Something stands where the player's armies are bound or posted, and where attacks began."""
    horizon = _horizon(rules, world, facts)
    if rules.hostile_slots:
        _sample_past_attackers(rules, world, facts, league)
    for index in range(len(armies)):
        army = armies[index]
        posted = army.mission == Mission.STATIONED and is_free(rules, world, army.tile)
        bound = army.mission != Mission.RETURN and _hides(rules, world, facts, army.tile, horizon)
        if army.target_owner == NONE and army.target_serial == NEVER:  # it has been called off
            continue
        if (posted or bound) and army.target_owner == NONE:
            sample_event(rules, world, facts, army.tile, draw(world, rules.event_count))
        elif posted or bound:
            _settle(
                rules,
                world,
                facts,
                league,
                army.tile,
                draw_rival(world, facts, league, army.target_owner),
            )
    for index in range(len(attacks)):
        if is_free(rules, world, attacks[index].source):
            _settle(
                rules,
                world,
                facts,
                league,
                attacks[index].source,
                draw_rival(world, facts, league, NONE),
            )


@kernel
def _sample_past_attackers(
    rules: Rules, world: State, facts: Facts, league: Array[LeagueRow]
) -> None:
    """Cities never go, so each can be struck back at. It is likely to have the same owner."""
    oldest = oldest_report(rules, world, facts.seat)
    for number in range(facts.player.report_count - 1, oldest - 1, -1):
        report = world.reports[report_row(rules, facts.seat, number)]
        if report.side == Side.DEFENDER and is_free(rules, world, report.source):
            _settle(
                rules,
                world,
                facts,
                league,
                report.source,
                draw_rival(world, facts, league, report.attacker),
            )


@kernel
def sample_dealt_with(
    rules: Rules,
    world: State,
    facts: Facts,
    league: Array[LeagueRow],
    own: Array[Diplomacy],
    relations: Array[Relation],
    shipments: Array[ShipmentRow],
) -> None:
    """The cities that the player's merchants are bound for, and that attacked their allies."""
    for row in range(len(shipments)):
        tile, recipient = shipments[row].tile, shipments[row].recipient
        if shipments[row].leg == Leg.OUT and is_free(rules, world, tile):
            _settle(rules, world, facts, league, tile, draw_rival(world, facts, league, recipient))
    for index in range(len(relations) if rules.hostile_slots else 0):
        tile, attacker = relations[index].attack_source, own[0].others[index] - 1
        if relations[index].attacked_second and is_free(rules, world, tile):
            _settle(rules, world, facts, league, tile, draw_rival(world, facts, league, attacker))


@kernel
def sample_unseen(rules: Rules, world: State, facts: Facts, league: Array[LeagueRow]) -> None:
    """Revive as many rivals as are alive, and give each up to as many cities as the player has.

    With a league table, they get just those that it gives them.
    """
    horizon, first = _horizon(rules, world, facts), draw(world, world.joined)
    for offset in range(world.joined):
        if may_revive(world, facts, (first + offset) % world.joined):
            revive(world, (first + offset) % world.joined)
    for seat in range(world.joined if rules.sight < 2 * rules.map_size or rules.land.hides else 0):
        player = world.players[seat]
        if player.rank or is_friend(world, facts.player, seat):
            continue
        if has_table(facts, league) and league[seat].cities:  # else they are yet to join
            for _ in range(player.city_count, league[seat].cities):
                tile = _draw_near(rules, world, player.hand, REACH) if player.city_count else NONE
                if not _hides(rules, world, facts, tile, horizon):
                    tile = _draw_home(rules, world, facts, horizon)
                _settle(rules, world, facts, league, tile, seat)
            continue
        if player.city_count == 0:
            _settle(rules, world, facts, league, _draw_home(rules, world, facts, horizon), seat)
        for _ in range(player.city_count, 1 + draw(world, facts.player.city_count)):
            tile = _draw_near(rules, world, player.hand, REACH) if player.city_count else NONE
            if _hides(rules, world, facts, tile, horizon):
                _settle(rules, world, facts, league, tile, seat)


@kernel
def _settle(
    rules: Rules, world: State, facts: Facts, league: Array[LeagueRow], tile: int, seat: int
) -> None:
    """Its points stop short of those that would have ended the game."""
    if tile != NONE and seat != NONE:
        seen, owner = new_city(), world.players[seat]
        seen.tile, seen.owner, seen.nation = tile, seat, owner.nation
        like = world.cities[draw(world, facts.player.city_count)]
        points = like.points * between(world, 0.5, 1.2)
        seen.points = min(int(points), rules.end_points - 1 - owner.points)
        if has_table(facts, league) and league[seat].cities:
            unseen = league[seat].cities - owner.city_count
            seen.points = (league[seat].points - owner.points) // unseen
        sample_city(rules, world, facts, seen, NONE)


@kernel
def _draw_home(rules: Rules, world: State, facts: Facts, horizon: int) -> int:
    """A hidden tile that is not far from other cities; failing that any, or NONE."""
    for tried in range(TRIES):
        tile = _draw_near(rules, world, draw(world, world.city_rows), rules.block_size + tried)
        if _hides(rules, world, facts, tile, horizon):
            return tile
    size = rules.map_size
    first = draw(world, size * size)
    for index in range(first, first + size * size):
        tile = tile_at(rules, index % size, index // size % size)
        if _hides(rules, world, facts, tile, horizon):
            return tile
    return NONE


@kernel
def _draw_near(rules: Rules, world: State, row: int, reach: int) -> int:
    (x, y), width = place_of(world.cities[row].tile), 2 * reach + 1
    return tile_at(rules, x - reach + draw(world, width), y - reach + draw(world, width))


@kernel
def _hides(rules: Rules, world: State, facts: Facts, tile: int, horizon: int) -> bool:
    """Whether a new city on `tile` would be unknown to the player."""
    if not is_free(rules, world, tile) or in_sight(rules, world, facts.seat, tile):
        return False
    return _remoteness(rules, world, facts, tile) > horizon


@kernel
def _horizon(rules: Rules, world: State, facts: Facts) -> int:
    """A team that sees no rival is shown the nearest, so then no other is nearer."""
    rival = nearest_rival(rules, world, facts.seat)
    if rival == NONE:
        return NEVER
    tile = world.cities[rival].tile
    return 0 if in_sight(rules, world, facts.seat, tile) else _remoteness(rules, world, facts, tile)


@kernel
def _remoteness(rules: Rules, world: State, facts: Facts, tile: int) -> int:
    """The squared distance from the nearest of the alliance's cities."""
    least, seat = NEVER, facts.player.alliance
    while seat != NONE:
        row = world.players[seat].hand
        for _ in range(world.players[seat].city_count):
            least = min(least, squared_distance(rules, world.cities[row].tile, tile))
            row = world.cities[row].links.next_turn
        seat = world.players[seat].next_ally
    return least
