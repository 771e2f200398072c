"""Running totals of the attacks on each city and player, so that no view has to walk their list.

They follow from the armies, and are not saved. An attack does not count while a capture or an
alliance leaves it aimed at a friend.
"""

from ...jit.kernels import inlined, kernel
from ...jit.records import clear
from ...state.codes import NONE, Mission
from ...state.layout import State
from ...state.rows import FIRST_SUPPORT, ArmyRow, ThreatRow
from ..seats.teams import is_friend


@inlined
def track_march(world: State, army: ArmyRow) -> None:
    """Tell an army's home where it is going, and when it arrives."""
    if army.slot < FIRST_SUPPORT:
        traffic = world.cities[army.home].links.traffic
        traffic.targets[army.slot], traffic.arrivals[army.slot] = army.tile, army.arrival_second


@kernel
def weigh_threat(world: State, army: ArmyRow, defender: int) -> None:
    """Count an attack that is listed under `defender` if it is hostile, and otherwise not."""
    hostile = not is_friend(world, world.players[defender], world.cities[army.home].owner)
    count_threat(world, army, defender, hostile)


@kernel
def count_threat(world: State, army: ArmyRow, defender: int, counts: bool) -> None:
    change = counts - _is_counted(world, army)
    if change:
        world.cities[army.home].links.traffic.defenders[army.slot] = (defender + 1) * counts
        player, target = world.players[defender], world.cities[army.target]
        _add(world, player.threat, army, change, player.first_threat, NONE)
        _add(world, target.links.traffic.threat, army, change, player.first_threat, army.tile)


@kernel
def recount_traffic(world: State) -> None:
    """Work them all out afresh, and the backward links of the lists of threats."""
    for row in range(world.city_rows):
        clear(world.cities[row].links.traffic)
    for row in range(world.army_rows):
        if world.armies[row].mission not in (Mission.UNUSED.value, Mission.DISBANDED.value):
            track_march(world, world.armies[row])
    for seat in range(len(world.seats)):
        player = world.players[seat]
        clear(player.threat)
        row, player.last_threat = player.first_threat, NONE
        while row != NONE:
            army = world.armies[row]
            weigh_threat(world, army, seat)
            army.previous, player.last_threat, row = player.last_threat, row, army.next


@inlined
def _is_counted(world: State, army: ArmyRow) -> int:
    return int(world.cities[army.home].links.traffic.defenders[army.slot] != 0)


@kernel
def _add(world: State, threat: ThreatRow, army: ArmyRow, change: int, row: int, tile: int) -> None:
    """`threat` sums up the attacks on `tile`, or on any, in the list that begins at `row`."""
    threat.count += change
    if threat.count == 0:
        clear(threat)
    elif threat.count == change or army.arrival_second < threat.arrival_second:
        _lead(world, threat, army)
    elif army.arrival_second <= threat.arrival_second:
        first = world.armies[row]
        while (tile != NONE and first.tile != tile) or not _is_counted(world, first):
            first = world.armies[first.next]
        _lead(world, threat, first)


@inlined
def _lead(world: State, threat: ThreatRow, army: ArmyRow) -> None:
    threat.source, threat.tile = world.cities[army.home].tile, army.tile
    threat.arrival_second = army.arrival_second
