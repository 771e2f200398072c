"""Sending troops out, and their coming back.

An army walks at its slowest unit's speed, and always for longer than one step. It goes in a
straight line, or over terrain by the route that is shortest for its home city's nation.
Support turns back if its target has changed owner or gone.
"""

import math

from ...jit.bitsets import each_bit, present_in
from ...jit.calls import call_at
from ...jit.kernels import kernel
from ...state.codes import NONE, Alarm, Boost, Happening, Mission, Refusal, Role
from ...state.journal import note
from ...state.layout import State
from ...state.rounding import duration
from ...state.rows import HOUR, ArmyRow, CityRow, JournalRow, OrderRow
from ...state.rules import Rules, Troops
from ...state.terrain import PLAIN_STEP
from ...state.tiles import city_at, distance
from ...state.timers import set_timer
from ...state.troops import add_troops, count_of, head_count
from ..cities import settle
from ..economy.requirements import bonus
from ..economy.stock import receive
from ..seats.turns import take_in_hand
from .armies import dismiss, form_army, free_slot, list_threat, owner_of, set_mission, station


@kernel
def check_march(rules: Rules, city: CityRow, mission: int) -> Refusal:
    """Say why `city` may send out no attack, or no support, now."""
    if not city.commands:
        return Refusal.NO_COMMAND
    if free_slot(rules, city, mission) == NONE:
        return Refusal.TOO_MANY_ARMIES
    return Refusal.NONE


@kernel
def walk_seconds(rules: Rules, technologies: int, troops: Troops, length: float) -> int:
    """Over a route of this length, for troops whose home city knows these technologies."""
    speed = math.inf
    for unit in each_bit(present_in(troops)):
        faster = bonus(rules, technologies, Boost.SPEED, unit)
        speed = min(speed, rules.units[unit].speed * (1 + faster))
    return max(rules.step_seconds + 1, duration(length * HOUR / speed))


@kernel
def find_route(rules: Rules, world: State, row: int, end: int) -> float:
    """The length of the shortest route from the city in `row`, in tiles of travel cost 1."""
    if rules.land.kind_count and end != world.cities[row].tile:
        return call_at(rules.land.route_hook, (rules, world, row, end)) / PLAIN_STEP
    return distance(rules, world.cities[row].tile, end)


@kernel
def send(rules: Rules, world: State, order: OrderRow, mission: int) -> None:
    troops, target = order.troops, city_at(rules, world, order.tile)
    row, goal = form_army(rules, world, order.city, mission, troops, target), world.cities[target]
    world.armies[row].raid = order.raid
    counters = world.players[world.cities[order.city].owner].counters
    if mission == Mission.SUPPORT:
        _set_off(rules, world, row, mission, Happening.SUPPORT_SENT)
        counters.supports_sent += 1
        return
    _set_off(rules, world, row, mission, Happening.ATTACK_SENT)
    counters.attacks_sent += 1
    counters.scoutings += count_of(rules, troops, Role.SCOUT) == head_count(troops)
    if goal.owner != NONE:
        list_threat(world, row, goal.owner)
        take_in_hand(rules, world, target)
        if rules.politics.present:
            call_at(rules.politics.hooks.open_hostilities, (rules, world, world.armies[row]))


@kernel
def head_home(rules: Rules, world: State, row: int) -> None:
    _set_off(rules, world, row, Mission.RETURN, Happening.HEADING_HOME)


@kernel
def target_stands(world: State, army: ArmyRow) -> bool:
    """Whether what the army set out for is still on the map."""
    return world.cities[army.target].links.serial == army.target_serial


@kernel
def arrive(rules: Rules, world: State, row: int) -> None:
    """Support reaches its target, or an army its home."""
    army = world.armies[row]
    if army.mission == Mission.RETURN:
        _come_home(rules, world, army)
        dismiss(world, row)
    elif target_stands(world, army) and world.cities[army.target].owner == army.target_owner:
        take_post(world, row)
    else:
        head_home(rules, world, row)


@kernel
def take_post(world: State, row: int) -> None:
    station(world, row)
    note_army(world, Happening.SUPPORT_ARRIVED, row)


@kernel
def note_army(world: State, happening: int, row: int) -> JournalRow:
    army = world.armies[row]
    entry = note(world, happening, owner_of(world, army), world.cities[army.home].tile)
    entry.other_player, entry.other_tile = army.target_owner, army.tile
    entry.subject, entry.amount = army.slot, army.arrival_second
    add_troops(entry.troops, army.troops, 1)
    return entry


@kernel
def _set_off(rules: Rules, world: State, row: int, mission: int, happening: int) -> None:
    army = world.armies[row]
    home = world.cities[army.home]
    length = find_route(rules, world, army.home, army.tile)
    army.arrival_second = world.second + walk_seconds(rules, home.technologies, army.troops, length)
    set_mission(world, army, mission)
    alarm = Alarm.ATTACK if mission == Mission.ATTACK else Alarm.ARRIVAL
    set_timer(world, army.arrival_second, alarm, row)
    note_army(world, happening, row)


@kernel
def _come_home(rules: Rules, world: State, army: ArmyRow) -> None:
    city = world.cities[army.home]
    settle(rules, world, city)
    entry = note_army(world, Happening.RETURNED, city.links.armies[army.slot])
    add_troops(city.away, army.troops, -1)
    add_troops(city.garrison, army.troops, 1)
    for resource in range(rules.resource_count):
        receive(city, resource, army.loot[resource], entry)
