"""Guessing the attacks that are on their way, the player's guests, and allies' troops.

Armies set out on a step, so an attack's second of arrival hints at the pace of its slowest unit.
"""

from ...jit.kernels import kernel
from ...jit.records import Array
from ...mechanics.seats.teams import is_friend
from ...mechanics.war.armies import form_army, free_slot
from ...mechanics.war.marches import find_route, walk_seconds
from ...state.codes import NONE, Mission, Role
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import NEVER, Rules, Troops
from ...state.tiles import city_at
from ...state.troops import add_troops, head_count, new_party
from .draws import between
from .information_set import Facts, SeenAttack, SeenCity
from .own import dispatch
from .troops import enlist, fill_population

LEAST_SENT = 0.6  # of the attackers in a city


@kernel
def explain_attacks(rules: Rules, world: State, attacks: Array[SeenAttack]) -> None:
    for index in range(len(attacks)):
        attack, troops = attacks[index], new_party(rules).troops
        home = city_at(rules, world, attack.source)
        _draw_army(rules, world, world.cities[home], attack, troops)
        row = _send(rules, world, home, Mission.ATTACK, troops, city_at(rules, world, attack.tile))
        world.armies[row].arrival_second = attack.arrival_second
        dispatch(world, row, Mission.ATTACK)


@kernel
def _send(rules: Rules, world: State, home: int, mission: int, troops: Troops, target: int) -> int:
    """The row of an army from `home`, which gains whatever troops it lacks for that."""
    city = world.cities[home]
    for unit in range(rules.unit_count):
        enlist(rules, world, city, unit, max(0, troops[unit] - city.garrison[unit]))
    return form_army(rules, world, home, mission, troops, target)


@kernel
def _draw_army(
    rules: Rules, world: State, city: CityRow, attack: SeenAttack, troops: Troops
) -> None:
    """Scouts go alone. Any other unit brings most of the attackers that can keep up with it."""
    slowest = _draw_slowest(rules, world, city, attack)
    kind, share = rules.units[slowest], between(world, LEAST_SENT, 1.0)
    for unit in range(rules.unit_count):
        other = rules.units[unit]
        joins = other.role == Role.ATTACKER or other.role == Role.RAM
        if unit == slowest or (joins and kind.role != Role.SCOUT and other.speed >= kind.speed):
            troops[unit] = int(city.garrison[unit] * share + 0.5)
    troops[slowest] = max(1, troops[slowest])


@kernel
def _draw_slowest(rules: Rules, world: State, city: CityRow, attack: SeenAttack) -> int:
    """A unit whose pace fits the arrival if any does. One that the city has is the likelier."""
    chosen, best = 0, 0.0
    length = find_route(rules, world, city_at(rules, world, attack.source), attack.tile)
    for unit in range(rules.unit_count):
        if rules.nations[city.nation].trains_in[unit] != NONE or city.garrison[unit]:
            alone = new_party(rules).troops
            alone[unit] = 1
            seconds = walk_seconds(rules, city.technologies, alone, length)
            start = attack.arrival_second - seconds
            possible = 0 <= start <= world.second
            fit = 4 * possible + 2 * (possible and start % rules.step_seconds == 0)
            weight = 0.5 if rules.units[unit].role == Role.DEFENDER else 1.0
            lot = fit + between(world, 0.01, weight * (2.0 if city.garrison[unit] else 1.0))
            if lot > best:
                chosen, best = unit, lot
    return chosen


@kernel
def explain_guests(
    rules: Rules, world: State, facts: Facts, cities: Array[CityRow], others: Array[SeenCity]
) -> None:
    """Those that are not the player's own come from allies, or else from anyone."""
    for host in range(len(cities)):
        guests = new_party(rules).troops
        add_troops(guests, cities[host].guests, 1)
        add_troops(guests, world.cities[host].guests, -1)
        for index in range(len(others) if head_count(guests) else 0):
            if is_friend(world, facts.player, others[index].owner):
                home = city_at(rules, world, others[index].tile)
                population = others[index].troop_population - world.cities[home].troop_population
                _lend(rules, world, home, host, guests, population)
        for home in range(world.city_rows if head_count(guests) else 0):
            owner = world.cities[home].owner
            if owner != NONE and not is_friend(world, facts.player, owner):
                _lend(rules, world, home, host, guests, NEVER)


@kernel
def arm_allies(rules: Rules, world: State, facts: Facts, others: Array[SeenCity]) -> None:
    for index in range(len(others)):
        if is_friend(world, facts.player, others[index].owner):
            city = world.cities[city_at(rules, world, others[index].tile)]
            fill_population(rules, world, city, others[index].troop_population)


@kernel
def _lend(
    rules: Rules, world: State, home: int, host: int, guests: Troops, population: int
) -> None:
    """Let `home` account for as many of `guests` as have this population."""
    troops = new_party(rules).troops
    for unit in range(rules.unit_count):
        troops[unit] = min(guests[unit], population // rules.units[unit].population)
        population -= troops[unit] * rules.units[unit].population
    if head_count(troops) and free_slot(rules, world.cities[home], Mission.SUPPORT) != NONE:
        add_troops(guests, troops, -1)
        row = _send(rules, world, home, Mission.SUPPORT, troops, host)
        dispatch(world, row, Mission.STATIONED)
