"""An attack arrives: the fight, its dead, the loot, the reports, and what becomes of the city.

Ownership is tested on arrival, so an attack on what is now a friend's city, or on an event tile
that has gone, turns back. Each survivor of a won attack or of any raid, scouts apart, carries off
its capacity of each resource, unless the attack captures the city. A raid captures nothing.
"""

from ...jit.bitsets import each_bit, present_in
from ...jit.calls import call_at
from ...jit.kernels import kernel
from ...state.codes import NONE, Boost, Happening, Role
from ...state.journal import note
from ...state.layout import State
from ...state.rounding import round_down
from ...state.rows import ArmyRow, CityRow
from ...state.rules import Rules, Troops
from ...state.troops import add_troops, count_of, head_count
from ..cities import settle
from ..economy.construction import set_level
from ..economy.requirements import bonus
from ..economy.stock import change_stock, held
from ..reports import report_to_both
from ..seats.teams import is_friend
from .armies import dismiss, lose, owner_of, unlist_threat
from .capture import capture
from .casualties import remove_dead_defenders
from .combat import Battle, fight, new_battle, superiority
from .events import pay_bounty, remove_event
from .marches import head_home, note_army, target_stands


@kernel
def strike(rules: Rules, world: State, row: int) -> None:
    army = world.armies[row]
    target, city = army.target, world.cities[army.target]
    if army.target_owner != NONE:
        unlist_threat(world, row, city.owner)
    attacker = world.players[owner_of(world, army)]
    if not target_stands(world, army) or is_friend(world, attacker, city.owner):
        head_home(rules, world, row)
        return

    settle(rules, world, city)
    army.target_owner = city.owner
    battle = new_battle(rules)
    _line_up(rules, army, city, battle)
    if rules.morale_exponent and city.owner != NONE:
        battle.superiority = superiority(attacker.points, world.players[city.owner].points)
    if rules.technology_count:
        _apply_research(rules, world, army, battle)
    fight(rules, battle)
    _record(world, row, battle)
    for unit in each_bit(present_in(battle.attackers_lost)):
        lose(rules, world, army, unit, battle.attackers_lost[unit])
    kills = remove_dead_defenders(rules, world, army, battle)
    if battle.wall_level < battle.wall_before:
        set_level(rules, world, city, battle.wall, battle.wall_level)
        entry = note(world, Happening.WALL_BROKEN, city.owner, city.tile)
        entry.subject, entry.amount = battle.wall, battle.wall_level

    conquers = not army.raid and count_of(rules, army.troops, Role.CONQUEROR) > 0
    captured = conquers and city.owner != NONE
    if rules.politics.present and city.owner != NONE:
        captured = call_at(rules.politics.hooks.settle_battle, (rules, world, army, battle)) == 1
    if not captured and (battle.won or (army.raid and head_count(army.troops) > 0)):
        _loot(rules, world, army, city)
    report_to_both(rules, world, army, battle, captured)
    if city.owner == NONE and kills:
        settle(rules, world, world.cities[army.home])
        pay_bounty(rules, world, city, world.cities[army.home], kills)
        if head_count(city.garrison) == 0:
            remove_event(rules, world, target)

    if captured:
        capture(rules, world, row)
    elif head_count(army.troops):
        head_home(rules, world, row)
    else:
        dismiss(world, row)


@kernel
def _line_up(rules: Rules, army: ArmyRow, city: CityRow, battle: Battle) -> None:
    add_troops(battle.attackers, army.troops, 1)
    add_troops(battle.defenders, city.garrison, 1)
    add_troops(battle.defenders, city.guests, 1)
    battle.wall = NONE if city.owner == NONE else rules.nations[city.nation].wall
    battle.wall_level = 0 if battle.wall == NONE else city.levels[battle.wall]
    battle.raid = army.raid


@kernel
def _apply_research(rules: Rules, world: State, army: ArmyRow, battle: Battle) -> None:
    """Troops fight with what their home city knows, so a defending unit has the mean bonus."""
    city, known = world.cities[army.target], world.cities[army.home].technologies
    for unit in range(rules.unit_count):
        battle.attack_bonus[unit] = bonus(rules, known, Boost.ATTACK, unit)
    _add_defence_bonus(rules, city, city.garrison, battle)
    row = city.links.first_guest
    while row != NONE:
        guest = world.armies[row]
        _add_defence_bonus(rules, world.cities[guest.home], guest.troops, battle)
        row = guest.next


@kernel
def _add_defence_bonus(rules: Rules, home: CityRow, stack: Troops, battle: Battle) -> None:
    for unit in range(rules.unit_count):
        share = stack[unit] / max(1, battle.defenders[unit])
        battle.defence_bonus[unit] += share * bonus(rules, home.technologies, Boost.DEFENCE, unit)


@kernel
def _record(world: State, row: int, battle: Battle) -> None:
    """Write a battle into the journal and the counters."""
    army = world.armies[row]
    attacker, defender = owner_of(world, army), army.target_owner
    note_army(world, Happening.BATTLE, row).amount = battle.won
    entry = note(world, Happening.ATTACKERS_LOST, attacker, army.tile)
    add_troops(entry.troops, battle.attackers_lost, 1)
    entry = note(world, Happening.DEFENDERS_LOST, defender, army.tile)
    add_troops(entry.troops, battle.defenders_lost, 1)

    attacking, defending = world.players[attacker].counters, world.players[defender].counters
    attackers_dead = head_count(battle.attackers_lost)
    attacking.attacks_won += battle.won
    attacking.lost_attacking += attackers_dead
    attacking.killed_attacking += head_count(battle.defenders_lost)
    defending.attacks_received += 1
    defending.killed_defending += attackers_dead


@kernel
def _loot(rules: Rules, world: State, army: ArmyRow, city: CityRow) -> None:
    capacity, known = 0, world.cities[army.home].technologies
    for unit in each_bit(present_in(army.troops) & ~rules.roles[Role.SCOUT]):
        load = rules.units[unit].carry * army.troops[unit]
        capacity += load + round_down(load * bonus(rules, known, Boost.CARRY, unit))
    entry = note(world, Happening.LOOTED, city.owner, city.tile)
    entry.other_player = owner_of(world, army)
    raider, victim = world.players[entry.other_player].counters, world.players[city.owner].counters
    for resource in range(rules.resource_count):
        army.loot[resource] = taken = min(capacity, held(city, resource))
        change_stock(city, resource, -taken, entry)
        raider.looted[resource] += taken
        victim.lost_to_raids[resource] += taken
        entry.amount += taken
    raider.raids += entry.amount > 0
