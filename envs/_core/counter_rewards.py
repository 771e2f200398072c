"""The part of a reward that weighs counters."""

from fiefdom.engine.game.counters import new_counter_row, settle_player, write_counters
from fiefdom.engine.jit.kernels import entry, inlined
from fiefdom.engine.jit.prefetching import prefetch, prefetcher
from fiefdom.engine.jit.records import Table
from fiefdom.engine.state.layout import Buffers, State, open_world

from ..rewards import Integers

STAGE_ROWS = 8  # how far each stage of prefetching runs ahead of the next
_fetch_stock = prefetcher(last="storage")


@entry
def pay_counters(
    rules: Table,
    drawn: Integers,
    weights: Table,
    settles: bool,
    worlds: Integers,
    seats: Integers,
    results: Table,
    buffers: Buffers,
    rows: Integers,
) -> None:
    """`settles` if a counter with a weight is among those that accrue."""
    counted = new_counter_row()
    for index in range(len(rows)):
        for stage in range(4 if settles else 1):
            later = rows[min(index + (4 - stage) * STAGE_ROWS, len(rows) - 1)]
            _prefetch(open_world(rules[0], buffers[worlds[later]]), seats[later], stage)
        row = rows[index]
        own, result, tally = rules[drawn[worlds[row]]], results[row], 0.0
        world = open_world(own, buffers[worlds[row]])
        if settles:
            settle_player(own, world, world.players[seats[row]])
        write_counters(own, world, seats[row], counted.values)
        for column in range(len(weights)):
            tally += weights[column] * counted.values[column]
        if result.earning:
            result.reward += tally - result.tally
        result.tally = tally


@inlined
def _prefetch(world: State, seat: int, stage: int) -> None:
    """A large batch has left the caches by now. Fetch the player, and then city after city."""
    player = world.players[seat]
    if stage == 0:
        prefetch(player)
    elif stage <= player.city_count:
        row = player.hand
        for _ in range(stage - 1):
            row = world.cities[row].links.next_turn
        _fetch_stock(world.cities[row])
