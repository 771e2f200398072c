"""Sums over a body of troops."""

from fiefdom.engine.kernels import unchecked
from fiefdom.engine.lanes import add_troops as add_troops
from fiefdom.engine.lanes import present_in, take_bit
from fiefdom.engine.records import Record, scratch
from fiefdom.engine.rules import Rules, Troops


class Party(Record):
    troops: Troops


new_party = scratch(Party)


@unchecked
def head_count(troops: Troops) -> int:
    count, left = 0, present_in(troops)
    while left:
        unit, left = take_bit(left)
        count += int(troops[unit])
    return count


@unchecked
def count_of(rules: Rules, troops: Troops, role: int) -> int:
    count, left = 0, present_in(troops)
    while left:
        unit, left = take_bit(left)
        count += int(troops[unit]) * (rules.units[unit].role == role)
    return count


@unchecked
def population_of(rules: Rules, troops: Troops) -> int:
    population, left = 0, present_in(troops)
    while left:
        unit, left = take_bit(left)
        population += rules.units[unit].population * troops[unit]
    return population
