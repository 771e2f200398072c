"""Loading the next worlds while this one is played, since a large batch outgrows the caches."""

from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import Buffers, State, open_world
from fiefdom.engine.records import prefetch, prefetch_start
from fiefdom.engine.rules import Rules

MOST_SEATS = 16  # a larger world would push itself out again
MOST_ROWS = 64


@kernel
def warm_up(rules: Rules, buffers: Buffers, index: int) -> None:
    """Each stage follows the links in what the stage before it fetched, one world earlier."""
    seats = min(rules.players, MOST_SEATS)
    if index + 3 < len(buffers):
        prefetch(open_world(buffers[index + 3]))
    if index + 2 < len(buffers):
        world = open_world(buffers[index + 2])
        for seat in range(seats):
            prefetch(world.players[seat])
            prefetch_start(world.seats[seat])
    if index + 1 < len(buffers):
        world = open_world(buffers[index + 1])
        for seat in range(seats):
            if world.players[seat].hand != NONE:
                _warm_city(rules, world, world.players[seat].hand)
        for row in range(min(world.city_rows, MOST_ROWS)):
            prefetch_start(world.cities[row])
        for row in range(min(world.army_rows, MOST_ROWS)):
            prefetch_start(world.armies[row])
        for row in range(min(world.timer_count, MOST_ROWS) // 4):
            prefetch_start(world.timers[4 * row])


@kernel
def _warm_city(rules: Rules, world: State, row: int) -> None:
    prefetch(world.cities[row])
    prefetch(world.surroundings[row])
    slots = rules.rival_slots + rules.event_slots
    for contact in range(row * slots, (row + 1) * slots):
        prefetch(world.contacts[contact])
