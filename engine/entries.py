"""Where Python calls the engine. Each entry is compiled with all that it calls, so they are few.

Those for one world take its rules as a table of one row. Those for many take a table of rules, and
in `drawn` the row that each world plays by.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.actions import decode, is_legal, write_mask
from fiefdom.engine.cities import settle
from fiefdom.engine.clock import run_clock
from fiefdom.engine.codes import NONE, Ending, Refusal
from fiefdom.engine.execution import carry_out, check_order
from fiefdom.engine.fog import in_sight, nearest_rival
from fiefdom.engine.kernels import entry, kernel
from fiefdom.engine.layout import Buffers, State, open_world
from fiefdom.engine.minds import Mind
from fiefdom.engine.observation import observe
from fiefdom.engine.outcome import judge
from fiefdom.engine.overview import write_overview
from fiefdom.engine.placement import start_game
from fiefdom.engine.records import Array
from fiefdom.engine.room import has_room
from fiefdom.engine.sheet import squash
from fiefdom.engine.step import play_round
from fiefdom.engine.turns import begin_step, is_inactive
from fiefdom.engine.view import add_details, build_view, new_view
from fiefdom.engine.warming import warm_city, warm_up, warm_view

Table = NDArray[Any]


@entry
def start(
    rules: Table, drawn: Table, buffers: Buffers, worlds: Table, seeds: Table, nations: Table
) -> None:
    for index in range(len(worlds)):
        world = open_world(buffers[worlds[index]])
        start_game(rules[drawn[worlds[index]]], world, seeds[index], nations[index])


@entry
def play(
    rules: Table,
    curves: Table,
    until: int,
    drawn: Table,
    buffers: Buffers,
    minds: Table,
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

    Return how many worlds ran short of room. One that had further to go is still pending.
    `buffers` may go on past the last of `pending`, to show what will be played next.
    """
    view, cramped, row = new_view(), 0, 0
    for index in range(len(pending)):
        world, own = open_world(buffers[index]), rules[drawn[index]]
        if row < len(worlds):
            warm_up(own, buffers, minds, index)
        pending[index] &= world.ending == Ending.NOT_YET
        while pending[index]:
            play_round(own, world, minds[index], actions[index], view)
            pending[index] = world.second < until and _plays_itself(world, minds[index])
            if not has_room(own, world):
                cramped += 1
                break
        while row < len(worlds) and worlds[row] == first_world + index:
            warm_city(buffers, index, seats[row])
            observe(own, world, seats[row], view, observations[row], masks[row], statuses[row])
            warm_view(own, buffers, index, seats[row])
            squash(observations[row], curves[drawn[index]])
            row += 1
    return cramped


@kernel
def _plays_itself(world: State, minds: Array[Mind]) -> bool:
    for index in range(world.mover_count):
        seat = world.movers[index]
        if not minds[seat].routine:
            return False
        if is_inactive(world, world.players[seat]) and not minds[seat].caretaker:
            return False
    for seat in range(len(minds)):
        if minds[seat].watched and world.players[seat].rank == 0:
            return True
    return False


@entry
def look(rules: Table, buffer: Buffers, seat: int, view: Table, mask: Table) -> None:
    build_view(rules[0], open_world(buffer), seat, view[0])
    add_details(rules[0], open_world(buffer), view[0])
    write_mask(rules[0], view[0].city, view[0].aims, mask)


@entry
def interpret(rules: Table, view: Table, action: int, order: Table) -> bool:
    """Write the order that `action` stands for in a view, if it is legal."""
    legal = is_legal(rules[0], view[0].city, view[0].aims, action)
    if legal:
        decode(rules[0], view[0].city, view[0].aims, action, order[0])
    return legal


@entry
def oversee(rules: Table, curves: Table, drawn: Table, buffers: Buffers, overviews: Table) -> None:
    for index in range(len(buffers)):
        own = rules[drawn[index]]
        for seat in range(own.players):
            write_overview(own, open_world(buffers[index]), seat, overviews[index, seat])
            squash(overviews[index, seat], curves[drawn[index]])


@entry
def give_order(rules: Table, buffer: Buffers, player: int, order: Table, apply: bool) -> int:
    """Check an exact order, and carry it out if `apply`. Return its `Refusal`."""
    world = open_world(buffer)
    refusal = check_order(rules[0], world, player, order[0])
    if refusal == Refusal.NONE and apply:
        carry_out(rules[0], world, order[0])
        judge(rules[0], world)
        if world.ending != Ending.NOT_YET:
            begin_step(rules[0], world)
    return int(refusal)


@entry
def pass_time(rules: Table, buffer: Buffers, seconds: int) -> None:
    """Run the clock for at most one step, and deal the turns anew."""
    run_clock(rules[0], open_world(buffer), seconds)
    begin_step(rules[0], open_world(buffer))


@entry
def settle_all(rules: Table, buffers: Buffers) -> None:
    for index in range(len(buffers)):
        world = open_world(buffers[index])
        for row in range(world.city_rows):
            if world.cities[row].tile != NONE:
                settle(rules[0], world, world.cities[row])


@entry
def find_known(rules: Table, buffer: Buffers, player: int, known: NDArray[np.bool_]) -> None:
    """Mark the rows of the cities and event tiles that `player` knows of."""
    world = open_world(buffer)
    nearest = nearest_rival(rules[0], world, player)
    for row in range(world.city_rows):
        tile = world.cities[row].tile
        known[row] = tile != NONE and (row == nearest or in_sight(rules[0], world, player, tile))
