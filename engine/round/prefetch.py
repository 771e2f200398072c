"""Loading what later seats will use, since a batch or a large world outgrows a processor's caches.

A seat is fetched in three stages, each of which follows the links in what the one before brought.
A processor stalls when it gets many such requests at once, so they are spread between the seats.
"""

from ..jit.bitsets import each_bit, present_in
from ..jit.kernels import inlined, unchecked
from ..jit.prefetching import prefetch, prefetch_first, prefetcher
from ..jit.records import Array, Table
from ..mechanics.clock import prefetch_timers
from ..mechanics.reports import report_row
from ..state.codes import Verb
from ..state.layout import Buffers, State, open_world
from ..state.rows import FIRST_SUPPORT
from ..state.rules import Rules
from ..state.tiles import city_at

STAGE_SEATS = 4  # how far each stage runs ahead of the next
FEW_SEATS = 256  # as many as stay in the caches, in a world or in a batch
MOST_TIMERS = 32
MOST_RELATIONS = 7

_fetch_header = prefetcher(last="changed_tiles")
_fetch_traffic = prefetcher("threat", "defenders")
_fetch_standing = prefetcher("points", "troop_population")
_fetch_start = prefetcher(last="tile")
_fetch_dealings = prefetcher(last="topics")
_fetch_summary = prefetcher(last="details")


@unchecked
def prefetch_worlds(
    rules: Rules, buffers: Buffers, controllers: Table, index: int, seat: int
) -> None:
    """One seat's part of the small worlds that follow the one at `index`."""
    stage, last = max(1, STAGE_SEATS // rules.players), len(buffers) - 1
    far = open_world(rules, buffers[min(index + 2 * stage + 1, last)])
    middle = open_world(rules, buffers[min(index + 2 * stage, last)])
    near = open_world(rules, buffers[min(index + stage, last)])
    if seat == 0:
        _fetch_header(open_world(rules, buffers[min(index + 3 * stage + 1, last)]))
        prefetch_first(middle.movers, 1)
        prefetch_first(middle.shuffled, 1)
        prefetch_first(middle.timers, min(middle.timer_count, MOST_TIMERS))
        prefetch(near.armies[max(0, near.free_army)])
        prefetch_timers(rules, near)
    _fetch_seat(far, seat)
    if controllers.shape[1]:
        prefetch(controllers[min(index + stage, last)][seat])
    _fetch_intel(rules, near, seat)
    _fetch_city(rules, middle, seat)


@unchecked
def prefetch_seats(rules: Rules, world: State, seats: Array[int], index: int, count: int) -> None:
    """Of a large world, for some of the `seats` that follow the one at `index`, up to `count`."""
    _fetch_seat(world, seats[min(index + 3 * STAGE_SEATS, count - 1)])
    _fetch_city(rules, world, seats[min(index + 2 * STAGE_SEATS, count - 1)])
    _fetch_intel(rules, world, seats[min(index + STAGE_SEATS, count - 1)])
    _fetch_news(rules, world, seats[min(index + STAGE_SEATS, count - 1)])


@unchecked
def prefetch_orders(rules: Rules, world: State, index: int, count: int) -> None:
    """Of a large world, for the orders that are carried out after the one at `index`."""
    _fetch_seat(world, world.shuffled[min(index + 2 * STAGE_SEATS, count - 1)])
    order = world.seats[world.shuffled[min(index + STAGE_SEATS, count - 1)]].order
    prefetch(world.cities[order.city])
    prefetch(world.armies[max(0, world.free_army)])
    order = world.seats[world.shuffled[min(index + 2, count - 1)]].order
    if order.verb == Verb.ATTACK or order.verb == Verb.SUPPORT:
        prefetch(world.cities[city_at(rules, world, order.tile)].links)


@inlined
def _fetch_seat(world: State, seat: int) -> None:
    prefetch(world.players[seat])
    prefetch(world.seats[seat])


@inlined
def _fetch_city(rules: Rules, world: State, seat: int) -> None:
    row, slots = max(0, world.players[seat].hand), rules.rival_slots + rules.event_slots
    if rules.politics.present:
        _fetch_dealings(world.diplomacy[seat])
        first, cap = seat * rules.politics.relation_rows, rules.politics.shipment_cap
        for relation in range(first, first + min(rules.politics.relation_rows, MOST_RELATIONS)):
            prefetch(world.relations[relation])
        for shipment in range(row * cap, (row + 1) * cap):
            prefetch(world.shipments[shipment])
    prefetch(world.cities[row])
    prefetch(world.surroundings[row])
    for contact in range(row * slots, (row + 1) * slots):
        _fetch_start(world.contacts[contact])


@inlined
def _fetch_intel(rules: Rules, world: State, seat: int) -> None:
    near = world.surroundings[max(0, world.players[seat].hand)]
    prefetch(world.reports[near.last_raid].intel)
    for slot in range(rules.rival_slots + rules.event_slots):
        prefetch(world.reports[world.contacts[near.first_contact + slot].last_intel].intel)


@inlined
def _fetch_news(rules: Rules, world: State, seat: int) -> None:
    player = world.players[seat]
    near = world.surroundings[max(0, player.hand)]
    for slot in range(rules.rival_slots):
        _fetch_neighbour(world, world.contacts[near.first_contact + slot].city)
    for slot in range(rules.friend_slots):
        _fetch_neighbour(world, near.own_cities[slot])
    for number in range(max(near.report_count, player.report_count - 2, 0), player.report_count):
        _fetch_summary(world.reports[report_row(rules, seat, number)])
    city = world.cities[max(0, player.hand)]
    for slot in each_bit(present_in(city.missions) >> FIRST_SUPPORT):
        prefetch(world.armies[city.links.armies[FIRST_SUPPORT + slot]])


@inlined
def _fetch_neighbour(world: State, row: int) -> None:
    _fetch_traffic(world.cities[max(0, row)].links.traffic)
    _fetch_standing(world.cities[max(0, row)])
