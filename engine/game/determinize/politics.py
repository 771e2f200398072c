"""Politics in a sampled world: what is public, and the player's own dealings and shipments.

Other players remember nothing but the player's invitations, and have no merchants out.
"""

from ...jit.kernels import kernel
from ...jit.records import Array, copy_record
from ...mechanics.politics.relations import relation_at, remember
from ...mechanics.seats.teams import link_allies
from ...state.codes import Alarm, Leg
from ...state.layout import State
from ...state.politics import Diplomacy, Pool, Relation, ShipmentRow
from ...state.rules import Rules
from ...state.timers import set_timer
from ..political_values import LeagueRow
from .seats import revive


@kernel
def restore_league(rules: Rules, world: State, league: Array[LeagueRow]) -> None:
    for seat in range(len(league)):
        known = league[seat]
        world.players[seat].alliance = known.alliance
        copy_record(world.diplomacy[seat].public, known.public)
        if known.public.leaves_second:
            set_timer(world, known.public.leaves_second, Alarm.PARTING, seat)
        if known.cities or known.public.protected_second > world.second:
            revive(world, seat)
    link_allies(rules, world)


@kernel
def restore_dealings(
    rules: Rules, world: State, seat: int, own: Array[Diplomacy], relations: Array[Relation]
) -> None:
    copy_record(world.diplomacy[seat], own[0])
    for index in range(len(relations)):
        copy_record(relation_at(rules, world, seat, index), relations[index])
        other, until = own[0].others[index] - 1, relations[index].inviting_second
        if until > world.second:
            remember(rules, world, other, seat).invited_second = until
            world.diplomacy[other].invited_second = until


@kernel
def restore_trade(world: State, shipments: Array[ShipmentRow], pools: Array[Pool]) -> None:
    """The player's cities have the first rows."""
    for row in range(len(shipments)):
        copy_record(world.shipments[row], shipments[row])
        if shipments[row].leg != Leg.UNUSED:
            set_timer(world, shipments[row].arrival_second, Alarm.SHIPMENT, row)
    for resource in range(len(pools)):
        copy_record(world.pools[resource], pools[resource])
