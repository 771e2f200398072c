"""Loading what one large world will need next, in stages, as `warming.py` does for a batch.

Nothing here changes a game, so it does no harm to fetch the wrong row, or row NONE.
"""

from typing import Annotated

import numpy as np

from fiefdom.engine.codes import NONE, Alarm, Verb
from fiefdom.engine.kernels import inlined, unchecked
from fiefdom.engine.lanes import present_in, take_bit
from fiefdom.engine.layout import State
from fiefdom.engine.minds import Mind
from fiefdom.engine.records import Array, Record, offset_of, prefetcher, scratch
from fiefdom.engine.reports import oldest_report, report_row
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import Army, Report, Seat, Timer
from fiefdom.engine.tiles import city_at
from fiefdom.engine.warming import (
    fetch_city,
    fetch_mind,
    fetch_nap,
    fetch_player,
    fetch_start,
    fetch_surroundings,
    warm_contacts,
)

LARGE = 512  # cities, which then fill the cache that a core has to itself
ABREAST = 16


class Walkers(Record):
    rows: Annotated[Array[int], np.int64, ABREAST]


new_walkers = scratch(Walkers)
_fetch_seat = prefetcher(Seat.dtype.itemsize)
_fetch_army = prefetcher(Army.dtype.itemsize)
_fetch_march = prefetcher(offset_of(Army, "troops"))
_fetch_intel = prefetcher(offset_of(Report, "details"))


@inlined
def is_large(world: State) -> bool:
    return world.city_rows > LARGE


@unchecked
def warm_movers(rules: Rules, world: State, minds: Array[Mind], index: int) -> None:
    """What the views of the movers after `index` will be built from."""
    if index % ABREAST == 0:
        _warm_threats(world, index)
    if index + 1 < world.mover_count:
        _warm_neighbours(rules, world, world.movers[index + 1])
    if index + 2 < world.mover_count:
        seat = world.movers[index + 2]
        hand = world.players[seat].hand
        fetch_surroundings(world.surroundings[hand])
        warm_contacts(rules, world, hand)
        fetch_nap(world.naps[hand])
        fetch_mind(minds[seat])
    if index + 2 * ABREAST < world.mover_count:
        fetch_player(world.players[world.movers[index + 2 * ABREAST]])


@inlined
def warm_hand(world: State, index: int) -> None:
    """The largest part, apart from the rest so that fewer requests are dropped."""
    if index + 2 < world.mover_count:
        seat = world.movers[index + 2]
        fetch_city(world.cities[world.players[seat].hand])
        _fetch_seat(world.seats[seat])


@unchecked
def warm_orders(rules: Rules, world: State, index: int, orders: int) -> None:
    """What the shuffled orders after `index` will change."""
    if index + 1 < orders:
        order = world.seats[world.shuffled[index + 1]].order
        if order.verb == Verb.ATTACK:
            fetch_player(world.players[world.cities[city_at(rules, world, order.tile)].owner])
    if index + 2 < orders:
        order = world.seats[world.shuffled[index + 2]].order
        if order.verb == Verb.ATTACK:
            _warm_summary(world, city_at(rules, world, order.tile))
        _warm_whole(world, order.city)
    if index + 4 < orders:
        _fetch_seat(world.seats[world.shuffled[index + 4]])
        fetch_player(world.players[world.shuffled[index + 4]])


@unchecked
def warm_timers(world: State) -> None:
    """What the next timer is about. One of the two below it in the heap comes after it."""
    for place in range(1, min(3, world.timer_count)):
        if _is_for_an_army(world.timers[place]):
            _fetch_army(world.armies[world.timers[place].subject])
    timer = world.timers[0]
    if _is_for_an_army(timer):
        army = world.armies[timer.subject]
        _warm_whole(world, army.home)
        if timer.alarm == Alarm.ATTACK:
            fetch_player(world.players[army.target_owner])
            _warm_whole(world, army.target)
    elif world.timer_count and timer.alarm == Alarm.CONSTRUCTION:
        _warm_whole(world, timer.subject)


@inlined
def _warm_threats(world: State, first: int) -> None:
    """Walk several movers' lists abreast, so that the waits for their links overlap."""
    rows, left = new_walkers().rows, min(ABREAST, world.mover_count - first)
    for index in range(left):
        rows[index] = world.players[world.movers[first + index]].first_threat
        _fetch_march(world.armies[rows[index]])
    while left:
        walking, left = left, 0
        for index in range(walking):
            if rows[index] != NONE:
                army = world.armies[rows[index]]
                fetch_start(world.cities[army.home])
                _fetch_march(world.armies[army.next])
                rows[left], left = army.next, left + 1


@inlined
def _warm_neighbours(rules: Rules, world: State, seat: int) -> None:
    """The other cities, the armies and the reports that a player's city in hand will look at."""
    player = world.players[seat]
    city, near = world.cities[player.hand], world.surroundings[player.hand]
    for slot in range(rules.rival_slots + rules.event_slots):
        fetch_start(world.cities[world.contacts[near.first_contact + slot].city])
    for slot in range(rules.friend_slots):
        _warm_summary(world, near.own_cities[slot])
    used = present_in(city.missions)
    while used:
        slot, used = take_bit(used)
        _fetch_march(world.armies[city.links.armies[slot]])
    unread = max(near.report_count, oldest_report(rules, world, seat))
    for number in range(unread, player.report_count):
        _fetch_intel(world.reports[report_row(rules, seat, number)])


@inlined
def _warm_summary(world: State, row: int) -> None:
    fetch_start(world.cities[row])
    fetch_start(world.naps[row])


@inlined
def _warm_whole(world: State, row: int) -> None:
    fetch_start(world.naps[row])
    fetch_city(world.cities[row])


@inlined
def _is_for_an_army(timer: Timer) -> bool:
    return timer.alarm == Alarm.ATTACK or timer.alarm == Alarm.ARRIVAL
