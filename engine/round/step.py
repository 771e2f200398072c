"""The round: the one way in which a game moves on.

Each mover gives one action for their current city, or an exact order for any of theirs. Every
action is decoded before any is applied, and they are applied in an order drawn from the seed. When
no turns are left, the clock moves.
"""

from ..actions.dispatch import ORDERED, WAIT, carry_out, decode, is_legal, reads_aims
from ..jit.kernels import kernel
from ..jit.records import Array
from ..mechanics.cities import settle
from ..mechanics.clock import run_clock
from ..mechanics.seats.outcome import judge
from ..mechanics.seats.turns import begin_step, deal_turns, end_turns
from ..state.chance import deal
from ..state.codes import Ending
from ..state.layout import State
from ..state.rules import Rules
from ..view.aims import take_aim
from ..view.build import ViewRow, add_details, build_view
from ..view.survey import look_around
from .controllers import Controller, consult
from .prefetch import FEW_SEATS, prefetch_orders, prefetch_seats


@kernel
def play_round(
    rules: Rules, world: State, controllers: Array[Controller], actions: Array[int], view: ViewRow
) -> None:
    """Play one round. `actions` serves the seats that have no routine; `view` is working space."""
    orders = _take_orders(rules, world, controllers, actions, view)
    following = world.movers[0] + 1 if rules.sequential and world.mover_count else rules.players
    end_turns(world)
    for index in range(orders):
        if rules.players > FEW_SEATS:
            prefetch_orders(rules, world, index, orders)
        carry_out(rules, world, world.seats[world.shuffled[index]].order)
    if world.needs_judging:
        judge(rules, world)
    if world.mover_count == 0:
        deal_turns(rules, world, following)
    if world.mover_count == 0 or world.ending != Ending.NOT_YET:
        run_clock(rules, world, rules.step_seconds)
        begin_step(rules, world)


@kernel
def _take_orders(
    rules: Rules, world: State, controllers: Array[Controller], actions: Array[int], view: ViewRow
) -> int:
    """Shuffle the seats that do more than wait into `world.shuffled`, and return how many."""
    orders = 0
    for index in range(world.mover_count):
        if world.mover_count > FEW_SEATS:
            prefetch_seats(rules, world, world.movers, index, world.mover_count)
        seat = world.movers[index]
        action = int(actions[seat])
        if controllers[seat].routine:
            action = _ask(rules, world, seat, controllers[seat], view)
        if action != WAIT and (action == ORDERED or _decode(rules, world, seat, action)):
            deal(world, orders, seat)
            orders += 1
        if len(world.transcript):
            world.transcript[world.transcript_count] = WAIT if action == ORDERED else action
            world.transcript_count += 1
    return orders


@kernel
def _ask(rules: Rules, world: State, seat: int, controller: Controller, view: ViewRow) -> int:
    """The action of a seat's routine."""
    build_view(rules, world, seat, view)
    if controller.wants_details:
        add_details(rules, world, view)
    return consult(rules, view, controller)


@kernel
def _decode(rules: Rules, world: State, seat: int, action: int) -> bool:
    """Write the seat's order, or count its action as illegal."""
    row, order = world.players[seat].hand, world.seats[seat].order
    city, aims = world.cities[row], world.surroundings[row].aims
    settle(rules, world, city)
    if reads_aims(rules, action):
        take_aim(
            rules, world, city, look_around(rules, world, row).aims, rules.actions[action].verb
        )
    if not is_legal(rules, city, aims, action):
        world.seats[seat].illegal_actions += 1
        return False
    decode(rules, world, row, aims, action, order)
    return True
