"""Adding politics to a survey, and to a view whose slots are filled."""

from ..jit.kernels import entry, kernel
from ..jit.records import clear
from ..mechanics.cities import loyalty_of
from ..mechanics.politics.market import pool_size, price_at
from ..mechanics.politics.shipments import idle_merchants
from ..state.codes import NONE
from ..state.layout import State
from ..state.rows import CityRow
from ..state.rules import Rules
from .acquaintances import (
    list_inviters,
    new_inviters,
    new_league,
    read_friend,
    read_league,
    read_player,
    read_target,
)
from .build import ViewRow
from .survey import Shortlist, insist_on


@entry
def show_wonders(
    rules: Rules, world: State, city: CityRow, rivals: Shortlist, own: Shortlist, allies: Shortlist
) -> None:
    """The highest rival wonder has a slot, however far off it is, and so has the alliance's."""
    league = new_league()
    read_league(rules, world, city.owner, league)
    if league.rival_wonder.level:
        insist_on(rules, world, rivals, city.tile, league.rival_wonder.tile)
    allied = league.allied_wonder
    if allied.level and allied.tile != city.tile:
        insist_on(
            rules, world, own if allied.owner == city.owner else allies, city.tile, allied.tile
        )


@entry
def add_politics(rules: Rules, world: State, view: ViewRow) -> None:
    known, seat, row = view.politics, view.player, world.players[view.player].hand
    read_player(rules, world, seat, seat, known.own)
    read_league(rules, world, seat, known.league)
    known.loyalty = loyalty_of(rules, world, world.cities[row])
    known.idle_merchants = idle_merchants(rules, world, row)
    for resource in range(rules.resource_count * rules.politics.has_market):
        known.prices[resource] = price_at(rules, resource, pool_size(rules, world, resource))
    inviters = new_inviters().seats
    count = list_inviters(rules, world, seat, inviters)
    for slot in range(rules.politics.invitation_slots):
        read_player(
            rules, world, seat, inviters[slot] if slot < count else NONE, known.inviters[slot]
        )
    _add_slots(rules, world, row, view)


@kernel
def _add_slots(rules: Rules, world: State, row: int, view: ViewRow) -> None:
    near, nearby = world.surroundings[row], rules.rival_slots + rules.event_slots
    for slot in range(nearby + rules.hostile_slots):
        known = view.politics.targets[slot]
        clear(known)
        known.owner.seat = NONE
        if view.targets[slot].tile != NONE:
            first = near.first_contact
            target = (
                world.contacts[first + slot] if slot < nearby else world.hostiles[slot - nearby]
            )
            read_target(rules, world, view.player, target, known)
    for slot in range(rules.friend_slots):
        known = view.politics.friends[slot]
        clear(known)
        known.owner.seat = NONE
        if near.own_cities[slot] != NONE:
            read_friend(rules, world, view.player, world.cities[near.own_cities[slot]], known)
