"""The rows of armies, and the two lists that they stand in.

Attacks on a player's cities are listed under that player, soonest first. Support that has
arrived is listed under its host.
"""

from ...jit.bitsets import first_bits, lowest_bit
from ...jit.kernels import inlined, kernel
from ...jit.records import clear
from ...jit.vectors import bits, vector
from ...state.codes import NONE, Mission
from ...state.layout import State
from ...state.rows import FIRST_SUPPORT, ArmyRow, CityRow, Player
from ...state.rules import Rules, Troops
from ...state.troops import add_troops, population_of
from ..cities import settle
from ..economy.stock import count_troops
from .traffic import count_threat, track_march, weigh_threat


@kernel
def free_slot(rules: Rules, city: CityRow, mission: int) -> int:
    """A slot of `city` for one more attack or support, or NONE."""
    first = 0 if mission == Mission.ATTACK else FIRST_SUPPORT
    cap = rules.march_cap if mission == Mission.ATTACK else rules.support_cap
    free = bits(vector(city.missions) == Mission.UNUSED) & first_bits(cap) << first
    return lowest_bit(free) if free else NONE


@kernel
def create_army(world: State, home: int, slot: int) -> int:
    """A new, empty army in a slot of the city `home`."""
    row = world.free_army
    if row == NONE:
        row = world.army_rows
        world.army_rows += 1
    else:
        world.free_army = world.armies[row].next
    army = world.armies[row]
    army.home, army.slot, army.next = home, slot, NONE
    world.cities[home].links.armies[slot] = row
    return row


@kernel
def form_army(rules: Rules, world: State, home: int, mission: int, troops: Troops, aim: int) -> int:
    """The row of an army that is taken from the garrison of `home`, to go to the city `aim`."""
    city, goal = world.cities[home], world.cities[aim]
    row = create_army(world, home, free_slot(rules, city, mission))
    army = world.armies[row]
    army.target, army.tile, army.population = aim, goal.tile, population_of(rules, troops)
    army.target_serial, army.target_owner = goal.links.serial, goal.owner
    add_troops(army.troops, troops, 1)
    add_troops(city.garrison, troops, -1)
    add_troops(city.away, troops, 1)
    return row


@kernel
def set_mission(world: State, army: ArmyRow, mission: int) -> None:
    army.mission = world.cities[army.home].missions[army.slot] = mission
    track_march(world, army)


@kernel
def leave_slot(world: State, army: ArmyRow) -> None:
    set_mission(world, army, Mission.UNUSED)
    world.cities[army.home].links.armies[army.slot] = 0


@kernel
def dismiss(world: State, row: int) -> None:
    """Free the row, and the slot, of an army that is in no list and has no timer."""
    army = world.armies[row]
    if army.mission != Mission.DISBANDED:
        leave_slot(world, army)
    clear(army)
    army.next, world.free_army = world.free_army, row


@kernel
def owner_of(world: State, army: ArmyRow) -> int:
    return world.cities[army.home].owner


@kernel
def lose(rules: Rules, world: State, army: ArmyRow, unit: int, count: int) -> None:
    """Take the dead from an army, and free their population at home."""
    if not count:
        return
    home = world.cities[army.home]
    settle(rules, world, home)
    army.troops[unit] -= count
    army.population -= rules.units[unit].population * count
    home.away[unit] -= count
    if army.mission == Mission.STATIONED:
        world.cities[army.target].guests[unit] -= count
    count_troops(rules, world, home, unit, -count)


@kernel
def list_threat(world: State, row: int, defender: int) -> None:
    army, player = world.armies[row], world.players[defender]
    before, after = NONE if player.first_threat == NONE else player.last_threat, NONE
    while before != NONE and world.armies[before].arrival_second > army.arrival_second:
        before, after = _previous(world, player, before), before  # most go near the end
    _join(world, player, before, row)
    _join(world, player, row, after)
    weigh_threat(world, army, defender)


@kernel
def unlist_threat(world: State, row: int, defender: int) -> None:
    army, player = world.armies[row], world.players[defender]
    _join(world, player, _previous(world, player, row), army.next)
    army.next, army.previous = NONE, 0
    count_threat(world, army, defender, False)


@inlined
def _previous(world: State, player: Player, row: int) -> int:
    return NONE if row == player.first_threat else world.armies[row].previous


@kernel
def _join(world: State, player: Player, before: int, after: int) -> None:
    """Make neighbours of two of a player's threats. NONE stands for an end of the list."""
    if before == NONE:
        player.first_threat = after
    else:
        world.armies[before].next = after
    if after == NONE:
        player.last_threat = before
    else:
        world.armies[after].previous = before


@kernel
def station(world: State, row: int) -> None:
    """Make an army a guest of its target."""
    army = world.armies[row]
    host = world.cities[army.target]
    set_mission(world, army, Mission.STATIONED)
    army.next, host.links.first_guest = host.links.first_guest, row
    add_troops(host.guests, army.troops, 1)


@kernel
def unstation(world: State, row: int) -> None:
    army, host = world.armies[row], world.cities[world.armies[row].target]
    if host.links.first_guest == row:
        host.links.first_guest = army.next
    else:
        before = world.armies[host.links.first_guest]
        while before.next != row:
            before = world.armies[before.next]
        before.next = army.next
    army.next = NONE
    add_troops(host.guests, army.troops, -1)
