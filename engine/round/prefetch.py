"""Loading the next worlds while this one is played, since a large batch outgrows the caches.

Each stage follows the links in what the stage before it fetched, one world earlier. A processor
drops such requests when it gets many at once, so the largest are spread between the seats.
"""

from ..jit.kernels import inlined, unchecked
from ..jit.records import CACHE_LINE, Array, Table, offset_of, prefetcher
from ..state.codes import NONE
from ..state.layout import Buffers, State, open_world
from ..state.rows import CityRow, Contact, Counters, Player, Sleep, Surroundings
from ..state.rules import Rules
from .controllers import Controller

MOST_SEATS = 16  # a larger world would push itself out again
MOST_ROWS = 64

fetch_start = prefetcher(CACHE_LINE)
_fetch_header = prefetcher(offset_of(State, "changed_tiles"))
fetch_player = prefetcher(offset_of(Player, "counters") + offset_of(Counters, "looted"))
_fetch_controller = prefetcher(Controller.dtype.itemsize)
_fetch_sleep = prefetcher(Sleep.dtype.itemsize)
_fetch_links = prefetcher(offset_of(CityRow, "stock"))
fetch_city = prefetcher(CityRow.dtype.itemsize)
fetch_surroundings = prefetcher(Surroundings.dtype.itemsize)
_fetch_contact = prefetcher(Contact.dtype.itemsize)


@unchecked
def prefetch_worlds(rules: Rules, buffers: Buffers, controllers: Table, index: int) -> None:
    seats = min(rules.players, MOST_SEATS)
    if index + 4 < len(buffers):
        _fetch_header(open_world(buffers[index + 4]))
    if index + 3 < len(buffers):
        _prefetch_seats(open_world(buffers[index + 3]), controllers[index + 3], seats)
    if index + 2 < len(buffers):
        _prefetch_hands(open_world(buffers[index + 2]), seats)
    if index + 1 < len(buffers):
        _prefetch_cities(rules, open_world(buffers[index + 1]), controllers[index + 1], seats)


@inlined
def _prefetch_seats(world: State, controllers: Array[Controller], seats: int) -> None:
    fetch_start(world.movers)
    fetch_start(world.shuffled)
    for seat in range(seats):
        fetch_player(world.players[seat])
        fetch_start(world.seats[seat])
    for seat in range(min(seats, len(controllers))):
        _fetch_controller(controllers[seat])


@inlined
def _prefetch_hands(world: State, seats: int) -> None:
    for seat in range(seats):
        hand = world.players[seat].hand
        if hand != NONE:
            _fetch_links(world.cities[hand])
            fetch_surroundings(world.surroundings[hand])
            _fetch_sleep(world.sleeps[hand])


@inlined
def _prefetch_cities(
    rules: Rules, world: State, controllers: Array[Controller], seats: int
) -> None:
    for seat in range(min(seats, len(controllers))):
        hand = world.players[seat].hand
        if (
            controllers[seat].routine
            and hand != NONE
            and world.second >= world.sleeps[hand].request.until
        ):
            fetch_city(world.cities[hand])
            prefetch_contacts(rules, world, hand)
    for row in range(min(world.city_rows, MOST_ROWS)):
        fetch_start(world.cities[row])
    for row in range(min(world.army_rows, MOST_ROWS)):
        fetch_start(world.armies[row])
    for row in range(min(world.timer_count, MOST_ROWS) // 4):
        fetch_start(world.timers[4 * row])


@inlined
def prefetch_city(buffers: Buffers, index: int, seat: int) -> None:
    """The city that a learner will act for in the next world."""
    if index + 1 < len(buffers) and seat < MOST_SEATS:
        world = open_world(buffers[index + 1])
        hand = world.players[seat].hand
        if hand != NONE:
            fetch_city(world.cities[hand])


@inlined
def prefetch_view(rules: Rules, buffers: Buffers, index: int, seat: int) -> None:
    """And what it will then see."""
    if index + 1 < len(buffers) and seat < MOST_SEATS:
        world = open_world(buffers[index + 1])
        hand = world.players[seat].hand
        if hand != NONE:
            following = world.cities[hand].links.next_turn
            prefetch_contacts(rules, world, following)
            if following != hand:
                fetch_surroundings(world.surroundings[following])
                fetch_city(world.cities[following])


@inlined
def prefetch_contacts(rules: Rules, world: State, row: int) -> None:
    slots = rules.rival_slots + rules.event_slots
    for contact in range(row * slots, (row + 1) * slots):
        _fetch_contact(world.contacts[contact])
