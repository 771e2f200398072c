"""Players who join a game that has begun, in order of seat. They act when turns are next dealt.

When a scheduled joiner finds no room on the map, the seats that are left are out.
"""

from ...jit.calls import call_at
from ...jit.kernels import entry, kernel
from ...jit.records import Table
from ...state.codes import NONE
from ...state.layout import Buffers, State, open_world
from ...state.rules import Rules
from .placement import await_joiners, find_start, sit_down


@entry
def admit(rules: Rules, world: State, nation: int, direction: int) -> int:
    """Seat the next player, as `nation` unless that is NONE. With no room, NONE, and no change."""
    seat, draws = world.joined, world.draws
    nation = world.players[seat].nation if nation == NONE else nation
    tile = find_start(rules, world, seat, nation, direction)
    if tile == NONE:
        world.draws = draws
        return NONE
    world.players[seat].nation = nation
    world.joined += 1
    sit_down(rules, world, seat, tile)
    return seat


@entry
def admit_now(rules: Table, buffer: Buffers, nation: int, direction: int) -> int:
    world = open_world(rules[0], buffer)
    return call_at(rules[0].attendance.admit, (rules[0], world, nation, direction))


@kernel
def admit_on_schedule(rules: Rules, world: State) -> None:
    for _ in range(min(rules.attendance.at_once, rules.players - world.joined)):
        if call_at(rules.attendance.admit, (rules, world, NONE, NONE)) == NONE:
            world.joined, world.needs_judging = rules.players, True
            break
    await_joiners(rules, world)
