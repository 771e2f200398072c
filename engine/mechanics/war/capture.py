"""Capture. A won attack with a living conqueror takes the city and spends that conqueror.

The city keeps its nation, buildings, queues and stock. Its troops that are away serve the captor,
and those on support walk home, unless the game disbands them. The victors stay as support if their
home has a slot for that, and walk home otherwise.
"""

from ...jit.kernels import kernel
from ...state.codes import NONE, Happening, Mission, Role
from ...state.journal import note
from ...state.layout import State
from ...state.rows import ARMY_SLOTS, CityRow
from ...state.rules import NEVER, Rules
from ..cities import change_owner
from ..seats.teams import is_friend
from . import armies
from .marches import head_home, note_army, take_post
from .traffic import count_threat, weigh_threat


@kernel
def capture(rules: Rules, world: State, row: int) -> None:
    """Let the army in `row` take its target, where no defender is left."""
    army = world.armies[row]
    city = world.cities[army.target]
    captor, loser = armies.owner_of(world, army), city.owner
    entry = note(world, Happening.CAPTURED, captor, city.tile)
    entry.other_player = loser
    for unit in range(rules.unit_count):
        if army.troops[unit] and rules.units[unit].role == Role.CONQUEROR:
            armies.lose(rules, world, army, unit, 1)
            entry.troops[unit] = 1
            break
    change_owner(rules, world, army.target, captor)
    world.players[captor].counters.cities_captured += 1
    world.players[loser].counters.cities_lost += 1
    _hand_over_threats(world, army.target, loser, captor)
    _warn_of_turned_attacks(rules, world, city, loser)
    _deal_with_armies_away(rules, world, city)
    _hold_the_city(rules, world, row)


@kernel
def _hand_over_threats(world: State, city: int, loser: int, captor: int) -> None:
    row = world.players[loser].first_threat
    while row != NONE:  # first, since the city's total cannot follow two lists at once
        if world.armies[row].target == city:
            count_threat(world, world.armies[row], loser, False)
        row = world.armies[row].next
    row = world.players[loser].first_threat
    while row != NONE:
        following = world.armies[row].next
        if world.armies[row].target == city:
            armies.unlist_threat(world, row, loser)
            armies.list_threat(world, row, captor)
        row = following


@kernel
def _warn_of_turned_attacks(rules: Rules, world: State, city: CityRow, loser: int) -> None:
    """The city's attacks on its captor's side are now harmless; those on its old one are not."""
    new, old = world.players[city.owner], world.players[loser]
    for slot in range(rules.march_cap):
        if city.missions[slot] == Mission.ATTACK:
            army = world.armies[city.links.armies[slot]]
            owner = world.cities[army.target].owner
            if army.target_owner != NONE and (
                is_friend(world, new, owner) or is_friend(world, old, owner)
            ):
                weigh_threat(world, army, owner)


@kernel
def _deal_with_armies_away(rules: Rules, world: State, city: CityRow) -> None:
    for slot in range(ARMY_SLOTS):
        mission, row = city.missions[slot], city.links.armies[slot]
        if mission == Mission.UNUSED:
            continue
        if rules.disband_on_capture:
            _disband(rules, world, row)
        elif mission == Mission.STATIONED:
            armies.unstation(world, row)
            head_home(rules, world, row)
        elif mission == Mission.SUPPORT:
            world.armies[row].target_serial = NEVER  # no city has it, so the army turns back


@kernel
def _disband(rules: Rules, world: State, row: int) -> None:
    army = world.armies[row]
    note_army(world, Happening.DISBANDED, row)
    for unit in range(rules.unit_count):
        armies.lose(rules, world, army, unit, army.troops[unit])
    if army.mission == Mission.STATIONED:
        armies.unstation(world, row)
        armies.dismiss(world, row)
        return
    if army.mission == Mission.ATTACK and army.target_owner != NONE:
        armies.unlist_threat(world, row, world.cities[army.target].owner)
    armies.leave_slot(world, army)
    army.mission = Mission.DISBANDED


@kernel
def _hold_the_city(rules: Rules, world: State, row: int) -> None:
    army = world.armies[row]
    home = world.cities[army.home]
    slot = armies.free_slot(rules, home, Mission.SUPPORT)
    if slot == NONE:
        head_home(rules, world, row)
        return
    armies.leave_slot(world, army)
    army.slot, army.target_owner = slot, home.owner
    home.links.armies[slot] = row
    take_post(world, row)
