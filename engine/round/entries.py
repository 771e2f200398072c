"""Where Python calls the engine. Each entry is compiled with all that it calls, so they are few.

Those for one world take its rules as a table of one row. Those for many take a table of rules, and
in `drawn` the row that each world plays by.
"""

from ..actions.dispatch import carry_out, check_order, decode, is_legal, write_mask
from ..features.critic_state import write_overview
from ..features.observation import observe
from ..jit.feature_writer import squash
from ..jit.kernels import entry, kernel
from ..jit.prefetching import prefetch_first
from ..jit.records import Array, Table
from ..mechanics.cities import settle
from ..mechanics.clock import run_clock
from ..mechanics.fog import mark_known
from ..mechanics.seats.outcome import judge
from ..mechanics.seats.placement import start_game
from ..mechanics.seats.teams import link_allies
from ..mechanics.seats.turns import begin_step, is_inactive
from ..mechanics.war.traffic import recount_traffic
from ..state.capacity import has_capacity
from ..state.codes import NONE, Ending, Refusal
from ..state.layout import Buffers, State, open_world
from ..view.build import add_details, build_view, new_view
from .controllers import Controller
from .prefetch import FEW_SEATS, prefetch_seats, prefetch_worlds
from .step import play_round


@entry
def start(
    rules: Table, drawn: Table, buffers: Buffers, worlds: Table, seeds: Table, nations: Table
) -> None:
    for index in range(len(worlds)):
        own = rules[drawn[worlds[index]]]
        start_game(own, open_world(own, buffers[worlds[index]]), seeds[index], nations[index])


@entry
def play(
    rules: Table,
    curves: Table,
    until: int,
    drawn: Table,
    buffers: Buffers,
    controllers: Table,
    actions: Table,
    pending: Table,
    first_world: int,
    worlds: Table,
    seats: Table,
    observations: Table,
    masks: Table,
    statuses: Table,
) -> int:
    """Play each pending world until Python is needed or the clock reaches `until`. Then, while it
    is still in the processor's cache, observe it for the pairs in `worlds` and `seats`.

    Return how many worlds have a full table. One that had further to go is still pending.
    `buffers` may go on past the last of `pending`, to show what will be played next.
    """
    view, full, row = new_view(rules[0]), 0, 0
    share = -(-rules[0].players * len(pending) // max(1, len(worlds)))  # of seats, for each pair
    for index in range(len(pending)):
        world, own = open_world(rules[0], buffers[index]), rules[drawn[index]]
        pending[index] &= world.ending == Ending.NOT_YET
        while pending[index]:
            play_round(own, world, controllers[index], actions[index], view)
            pending[index] = world.second < until and _plays_itself(world, controllers[index])
            if not has_capacity(own, world):
                full += 1
                break
        ahead = 0
        while row < len(worlds) and worlds[row] == first_world + index:
            if own.players > FEW_SEATS:
                prefetch_seats(own, world, seats, row, len(seats))
            elif own.players * len(pending) > FEW_SEATS:
                for seat in range(ahead, min(ahead + share, own.players)):
                    prefetch_worlds(own, buffers, controllers, index, seat)
                ahead += share
            observe(own, world, seats[row], observations[row], masks[row], statuses[row])
            prefetch_first(observations[min(row + 2, len(worlds) - 1)], observations.shape[1])
            squash(observations[row], curves[drawn[index]])
            row += 1
    return full


@kernel
def _plays_itself(world: State, controllers: Array[Controller]) -> bool:
    for index in range(world.mover_count):
        seat = world.movers[index]
        if not controllers[seat].routine:
            return False
        if is_inactive(world, world.players[seat]) and not controllers[seat].caretaker:
            return False
    for seat in range(len(controllers)):
        if controllers[seat].watched and world.players[seat].rank == 0:
            return True
    return False


@entry
def look(rules: Table, buffer: Buffers, seat: int, view: Table, mask: Table) -> None:
    build_view(rules[0], open_world(rules[0], buffer), seat, view[0])
    add_details(rules[0], open_world(rules[0], buffer), view[0])
    write_mask(rules[0], view[0].city, view[0].aims, mask)


@entry
def interpret(rules: Table, buffer: Buffers, view: Table, action: int, order: Table) -> bool:
    """Write the order that `action` stands for in a fresh view, if it is legal."""
    world, aims = open_world(rules[0], buffer), view[0].aims
    legal = is_legal(rules[0], view[0].city, aims, action)
    if legal:
        decode(rules[0], world, world.players[view[0].player].hand, aims, action, order[0])
    return legal


@entry
def oversee(rules: Table, curves: Table, drawn: Table, buffers: Buffers, overviews: Table) -> None:
    for index in range(len(buffers)):
        own = rules[drawn[index]]
        for seat in range(own.players):
            write_overview(own, open_world(own, buffers[index]), seat, overviews[index, seat])
            squash(overviews[index, seat], curves[drawn[index]])


@entry
def give_order(rules: Table, buffer: Buffers, player: int, order: Table, apply: bool) -> int:
    """Check an exact order, and carry it out if `apply`. Return its `Refusal`."""
    world = open_world(rules[0], buffer)
    refusal = check_order(rules[0], world, player, order[0])
    if refusal == Refusal.NONE and apply:
        carry_out(rules[0], world, order[0])
        judge(rules[0], world)
        if world.ending != Ending.NOT_YET:
            begin_step(rules[0], world)
    return refusal


@entry
def pass_time(rules: Table, buffer: Buffers, seconds: int) -> None:
    """Run the clock for at most one step, and deal the turns anew."""
    run_clock(rules[0], open_world(rules[0], buffer), seconds)
    begin_step(rules[0], open_world(rules[0], buffer))


@entry
def settle_all(rules: Table, buffers: Buffers) -> None:
    for index in range(len(buffers)):
        world = open_world(rules[0], buffers[index])
        for row in range(world.city_rows):
            if world.cities[row].tile != NONE:
                settle(rules[0], world, world.cities[row])


@entry
def recount(rules: Table, buffer: Buffers) -> None:
    """Work out the lists of allies and the running totals, which are not saved."""
    link_allies(rules[0], open_world(rules[0], buffer))
    recount_traffic(open_world(rules[0], buffer))


@entry
def find_known(rules: Table, buffer: Buffers, player: int, known: Table) -> None:
    """Mark the rows of the cities and event tiles that `player` knows of, and settle them."""
    world = open_world(rules[0], buffer)
    mark_known(rules[0], world, player, known)
    for row in range(world.city_rows):
        if known[row]:
            settle(rules[0], world, world.cities[row])
