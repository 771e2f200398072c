"""Whose turn it is.

A player's cities form a ring. The current one has waited longest, unless another has newly come
under attack. Before the clock moves, each player acts for up to `cities_per_step` cities, one a
round: all in the same rounds or, in sequential turns, one player after another in order of seat.
An inactive player has no turns, unless a caretaker is to take them.
"""

from ...jit.kernels import inlined, kernel
from ...state.codes import NONE, Ending
from ...state.layout import State
from ...state.rows import Player
from ...state.rules import NEVER, Rules


@kernel
def join_ring(world: State, city: int) -> None:
    """Put `city` last in its owner's ring."""
    links, player = world.cities[city].links, world.players[world.cities[city].owner]
    if player.hand == NONE:
        player.hand = links.next_turn = links.previous_turn = city
        return
    first = world.cities[player.hand].links
    links.next_turn, links.previous_turn = player.hand, first.previous_turn
    world.cities[first.previous_turn].links.next_turn = city
    first.previous_turn = city


@kernel
def leave_ring(world: State, city: int) -> None:
    links, player = world.cities[city].links, world.players[world.cities[city].owner]
    world.cities[links.previous_turn].links.next_turn = links.next_turn
    world.cities[links.next_turn].links.previous_turn = links.previous_turn
    if player.hand == city:
        player.hand = NONE if links.next_turn == city else links.next_turn


@kernel
def take_in_hand(rules: Rules, world: State, city: int) -> None:
    """Give `city` the next turn, unless every city gets one anyway."""
    if rules.cities_per_step != NEVER:
        leave_ring(world, city)
        join_ring(world, city)
        world.players[world.cities[city].owner].hand = city


@kernel
def begin_step(rules: Rules, world: State) -> None:
    """Deal out the turns that come before the clock next moves."""
    for index in range(world.mover_count):
        world.players[world.movers[index]].turns_left = 0
    deal_turns(rules, world, 0)
    world.rounds_played, world.step_rounds = 0, count_rounds(rules, world)


@kernel
def count_rounds(rules: Rules, world: State) -> int:
    """How many a step would have if it began now. One in which nobody moves counts too."""
    most = total = 0
    for seat in range(world.joined if rules.sequential or rules.cities_per_step > 1 else 0):
        turns = _turns_due(rules, world, world.players[seat])
        most, total = max(most, turns), total + turns
    return max(1, total if rules.sequential else most)


@kernel
def deal_turns(rules: Rules, world: State, first: int) -> None:
    """Deal to the seats from `first` on: to all, or in sequential turns to one that can act."""
    world.mover_count = 0
    for seat in range(first, world.joined if world.ending == Ending.NOT_YET else 0):
        player = world.players[seat]
        turns = _turns_due(rules, world, player)
        if turns:
            player.turns_left = turns
            world.movers[world.mover_count] = seat
            world.mover_count += 1
            if rules.sequential:
                return


@inlined
def _turns_due(rules: Rules, world: State, player: Player) -> int:
    attends = rules.attendance.caretaker or not is_inactive(world, player)
    return min(rules.cities_per_step, player.city_count) if attends else 0


@inlined
def is_inactive(world: State, player: Player) -> bool:
    return world.second >= player.inactive_second


@kernel
def end_turns(world: State) -> None:
    """Move each mover on to their next city, and keep those who have turns left."""
    world.rounds_played += 1
    movers, world.mover_count = world.mover_count, 0
    for index in range(movers):
        player = world.players[world.movers[index]]
        player.hand = world.cities[player.hand].links.next_turn
        player.turns_left -= 1
        if player.turns_left:
            world.movers[world.mover_count] = world.movers[index]
            world.mover_count += 1
