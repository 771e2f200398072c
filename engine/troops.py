"""Sums over a body of troops."""

from fiefdom.engine.kernels import unchecked
from fiefdom.engine.records import Record, scratch
from fiefdom.engine.rules import Rules, Troops


class Party(Record):
    troops: Troops


new_party = scratch(Party)


@unchecked
def add_troops(rules: Rules, total: Troops, troops: Troops, sign: int) -> None:
    for unit in range(rules.unit_count):
        total[unit] += sign * troops[unit]


@unchecked
def head_count(rules: Rules, troops: Troops) -> int:
    count = 0
    for unit in range(rules.unit_count):
        count += int(troops[unit])
    return count


@unchecked
def count_of(rules: Rules, troops: Troops, role: int) -> int:
    count = 0
    for unit in range(rules.unit_count):
        if rules.units[unit].role == role:
            count += int(troops[unit])
    return count


@unchecked
def population_of(rules: Rules, troops: Troops) -> int:
    population = 0
    for unit in range(rules.unit_count):
        population += rules.units[unit].population * troops[unit]
    return population
