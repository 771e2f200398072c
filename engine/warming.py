"""Loading the next worlds while this one is played, since a large batch outgrows the caches.

Each stage follows the links in what the stage before it fetched, one world earlier. A processor
drops such requests when it gets many at once, so the largest are spread between the seats.
"""

from typing import Any

from numpy.typing import NDArray

from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import inlined, unchecked
from fiefdom.engine.layout import Buffers, Header, State, open_world
from fiefdom.engine.minds import Mind
from fiefdom.engine.records import CACHE_LINE, Array, offset_of, prefetcher
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import City, Contact, Counters, Nap, Player, Surroundings

MOST_SEATS = 16  # a larger world would push itself out again
MOST_ROWS = 64

fetch_start = prefetcher(CACHE_LINE)
_fetch_header = prefetcher(offset_of(Header, "changed_tiles"))
fetch_player = prefetcher(offset_of(Player, "counters") + offset_of(Counters, "looted"))
fetch_mind = prefetcher(offset_of(Mind, "notes"))
fetch_nap = prefetcher(Nap.dtype.itemsize)
_fetch_links = prefetcher(offset_of(City, "stock"))
fetch_city = prefetcher(City.dtype.itemsize)
fetch_surroundings = prefetcher(Surroundings.dtype.itemsize)
_fetch_contact = prefetcher(Contact.dtype.itemsize)


@unchecked
def warm_up(rules: Rules, buffers: Buffers, minds: NDArray[Any], index: int) -> None:
    seats = min(rules.players, MOST_SEATS)
    if index + 4 < len(buffers):
        _fetch_header(open_world(buffers[index + 4]))
    if index + 3 < len(buffers):
        _warm_seats(open_world(buffers[index + 3]), minds[index + 3], seats)
    if index + 2 < len(buffers):
        _warm_hands(open_world(buffers[index + 2]), seats)
    if index + 1 < len(buffers):
        _warm_cities(rules, open_world(buffers[index + 1]), minds[index + 1], seats)


@inlined
def _warm_seats(world: State, minds: Array[Mind], seats: int) -> None:
    fetch_start(world.movers)
    fetch_start(world.shuffled)
    for seat in range(seats):
        fetch_player(world.players[seat])
        fetch_start(world.seats[seat])
    for seat in range(min(seats, len(minds))):
        fetch_mind(minds[seat])


@inlined
def _warm_hands(world: State, seats: int) -> None:
    for seat in range(seats):
        hand = world.players[seat].hand
        if hand != NONE:
            _fetch_links(world.cities[hand])
            fetch_surroundings(world.surroundings[hand])
            fetch_nap(world.naps[hand])


@inlined
def _warm_cities(rules: Rules, world: State, minds: Array[Mind], seats: int) -> None:
    for seat in range(min(seats, len(minds))):
        hand = world.players[seat].hand
        if minds[seat].routine and hand != NONE and world.second >= world.naps[hand].wish.until:
            fetch_city(world.cities[hand])
            warm_contacts(rules, world, hand)
    for row in range(min(world.city_rows, MOST_ROWS)):
        fetch_start(world.cities[row])
    for row in range(min(world.army_rows, MOST_ROWS)):
        fetch_start(world.armies[row])
    for row in range(min(world.timer_count, MOST_ROWS) // 4):
        fetch_start(world.timers[4 * row])


@inlined
def warm_city(buffers: Buffers, index: int, seat: int) -> None:
    """The city that a learner will act for in the next world."""
    if index + 1 < len(buffers) and seat < MOST_SEATS:
        world = open_world(buffers[index + 1])
        hand = world.players[seat].hand
        if hand != NONE:
            fetch_city(world.cities[hand])


@inlined
def warm_view(rules: Rules, buffers: Buffers, index: int, seat: int) -> None:
    """And what it will then see."""
    if index + 1 < len(buffers) and seat < MOST_SEATS:
        world = open_world(buffers[index + 1])
        hand = world.players[seat].hand
        if hand != NONE:
            following = world.cities[hand].links.next_turn
            warm_contacts(rules, world, following)
            if following != hand:
                fetch_surroundings(world.surroundings[following])
                fetch_city(world.cities[following])


@inlined
def warm_contacts(rules: Rules, world: State, row: int) -> None:
    slots = rules.rival_slots + rules.event_slots
    for contact in range(row * slots, (row + 1) * slots):
        _fetch_contact(world.contacts[contact])
