"""Guessing the troops that a rival city has raised unseen.

It has spent some share of its income on units that it can train, as far as its housing allows.
"""

import math

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_POPULATION

from ...jit.kernels import kernel
from ...mechanics.economy.recruitment import missing_building, most_kept
from ...mechanics.economy.stock import count_troops, free_population
from ...mechanics.war.combat import wall_factor
from ...state.chance import draw, roll
from ...state.codes import NONE, Role
from ...state.layout import State
from ...state.rows import HOUR, CityRow
from ...state.rules import Rules, Troops
from .buildings import price_of
from .draws import between, trait

MILITARY, OFFENSIVE = MAX_BUILDINGS, MAX_BUILDINGS + 1  # traits, after those for each building
MOST_SPENT = 0.7  # of a city's income
SCOUTING = 0.05  # of what it spends on troops
CONQUEST = 0.2  # the chance that a city which can afford a conqueror has one


@kernel
def enlist(rules: Rules, world: State, city: CityRow, unit: int, count: int) -> None:
    city.garrison[unit] += count
    count_troops(rules, world, city, unit, count)


@kernel
def sample_troops(rules: Rules, world: State, city: CityRow, seconds: int) -> None:
    """Add what the city may have trained in `seconds`."""
    military = trait(world, city.owner, MILITARY) * between(world, 0.5, 1.0)
    budget = MOST_SPENT * military * price_of(rules, city.income) * seconds / HOUR
    housing = max(0, free_population(city)) * between(world, 0.1, 1.0)
    conqueror = _draw_unit(rules, world, city, Role.CONQUEROR)
    if conqueror != NONE and roll(world, CONQUEST):
        count = min(1, _affordable(rules, city, conqueror, budget, housing))
        enlist(rules, world, city, conqueror, count)
    offensive = (1 - SCOUTING) * trait(world, city.owner, OFFENSIVE)
    _train(rules, world, city, Role.ATTACKER, budget * offensive, housing * offensive)
    defensive = 1 - SCOUTING - offensive
    _train(rules, world, city, Role.DEFENDER, budget * defensive, housing * defensive)
    _train(rules, world, city, Role.SCOUT, budget * SCOUTING, housing * SCOUTING)


@kernel
def fill_population(rules: Rules, world: State, city: CityRow, population: int) -> None:
    """Bring a city's troops up to a known population. A remainder stays without units."""
    offensive = trait(world, city.owner, OFFENSIVE) * (population - city.troop_population)
    _train(rules, world, city, Role.ATTACKER, math.inf, offensive)
    _train(rules, world, city, Role.DEFENDER, math.inf, float(population - city.troop_population))
    _train(rules, world, city, Role.ATTACKER, math.inf, float(population - city.troop_population))
    world.players[city.owner].troop_population += population - city.troop_population
    city.troop_population = population


@kernel
def explain_repulse(rules: Rules, world: State, city: CityRow, attackers: Troops) -> None:
    """Add defenders, if it takes more to explain why none of `attackers` came back."""
    attack, most, unit_type = 0.0, 0.0, 0
    for unit in range(rules.unit_count):
        part = attackers[unit] * rules.units[unit].attack
        attack += part
        if part > most:
            most, unit_type = part, rules.units[unit].unit_type
    wall = rules.nations[city.nation].wall
    short = attack / wall_factor(rules, wall, 0 if wall == NONE else city.levels[wall])
    short *= between(world, 0.5, 1.5)  # they had losses too, and may have had plenty to spare
    best, best_merit = NONE, 0.0
    for unit in range(rules.unit_count):
        kind = rules.units[unit]
        short -= city.garrison[unit] * kind.defence[unit_type]
        merit = kind.defence[unit_type] / price_of(rules, kind.cost)
        if rules.nations[city.nation].trains_in[unit] != NONE and merit > best_merit:
            best, best_merit = unit, merit
    if best != NONE and short > 0:
        needed = short / rules.units[best].defence[unit_type] + 1
        enlist(rules, world, city, best, int(min(needed, MAX_POPULATION)))


@kernel
def _train(
    rules: Rules, world: State, city: CityRow, role: int, budget: float, housing: float
) -> None:
    unit = _draw_unit(rules, world, city, role)
    if unit != NONE:
        enlist(rules, world, city, unit, _affordable(rules, city, unit, budget, housing))


@kernel
def _affordable(rules: Rules, city: CityRow, unit: int, budget: float, housing: float) -> int:
    kind = rules.units[unit]
    count = int(min(budget / price_of(rules, kind.cost), housing / kind.population))
    return min(count, most_kept(rules, city, unit))


@kernel
def _draw_unit(rules: Rules, world: State, city: CityRow, role: int) -> int:
    """One that the city can train for `role`, or NONE."""
    chosen, seen = NONE, 0
    for unit in range(rules.unit_count):
        own = rules.units[unit].role == role and rules.nations[city.nation].trains_in[unit] != NONE
        known = not rules.units[unit].requirement.technologies & ~city.technologies
        if own and known and missing_building(rules, city, unit) == NONE:
            seen += 1
            chosen = unit if draw(world, seen) == 0 else chosen
    return chosen
