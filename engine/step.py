"""The round: the one way in which a game moves on.

Each mover gives one action for their city in hand. Every action is decoded before any is applied,
and they are applied in an order drawn from the seed. When no turns are left, the clock moves.
"""

from fiefdom.engine.actions import WAIT, decode, is_legal, new_aims, take_aim
from fiefdom.engine.chance import deal
from fiefdom.engine.cities import settle
from fiefdom.engine.clock import run_clock
from fiefdom.engine.codes import Ending, Verb
from fiefdom.engine.execution import carry_out
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.minds import Mind, consult
from fiefdom.engine.naps import lie_down, sleeps_on
from fiefdom.engine.outcome import judge
from fiefdom.engine.records import Array, clear
from fiefdom.engine.rules import Rules
from fiefdom.engine.survey import look_around
from fiefdom.engine.turns import begin_step, deal_turns, end_turns
from fiefdom.engine.view import View, add_details, build_view
from fiefdom.engine.warming_within import is_large, warm_hand, warm_movers, warm_orders


@kernel
def play_round(
    rules: Rules, world: State, minds: Array[Mind], actions: Array[int], view: View
) -> None:
    """Play one round. `actions` serves the seats that have no routine; `view` is working space."""
    orders = _take_orders(rules, world, minds, actions, view)
    following = world.movers[0] + 1 if rules.sequential and world.mover_count else rules.players
    end_turns(world)
    for index in range(orders):
        if is_large(world):
            warm_orders(rules, world, index, orders)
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
    rules: Rules, world: State, minds: Array[Mind], actions: Array[int], view: View
) -> int:
    """Shuffle the seats that do more than wait into `world.shuffled`, and return how many."""
    orders = 0
    for index in range(world.mover_count):
        if is_large(world):
            warm_movers(rules, world, minds, index)
        seat = world.movers[index]
        action = int(actions[seat])
        if minds[seat].routine:
            action = _ask(rules, world, seat, minds[seat], view)
        if is_large(world):
            warm_hand(world, index)
        if action != WAIT and _decode(rules, world, seat, action):
            deal(world, orders, seat)
            orders += 1
        if len(world.transcript):
            world.transcript[world.transcript_count] = action
            world.transcript_count += 1
    return orders


@kernel
def _ask(rules: Rules, world: State, seat: int, mind: Mind, view: View) -> int:
    """The action of a seat's routine. For a city that is napping, it has said that it waits."""
    player = world.players[seat]
    if sleeps_on(rules, world, player, look_around(rules, world, player.hand)):
        return WAIT
    build_view(rules, world, seat, view)
    if mind.wants_details:
        add_details(rules, world, view)
    clear(mind.wish)
    action = consult(rules, view, mind)
    if action == WAIT and mind.may_nap:
        lie_down(rules, world, player, mind.wish)
    return action


@kernel
def _decode(rules: Rules, world: State, seat: int, action: int) -> bool:
    """Write the seat's order, or count its action as illegal."""
    row, aims, order = world.players[seat].hand, new_aims(), world.seats[seat].order
    city = world.cities[row]
    settle(rules, world, city)
    if rules.actions[action].verb >= Verb.ATTACK:  # the verbs before it aim at nothing
        take_aim(rules, world, city, look_around(rules, world, row), aims)
    if not is_legal(rules, city, aims, action):
        world.seats[seat].illegal_actions += 1
        return False
    order.city = row
    decode(rules, city, aims, action, order)
    return True
