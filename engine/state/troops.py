"""Sums over a body of troops."""

from ..jit.bitsets import each_bit, present_in
from ..jit.kernels import inlined, unchecked
from ..jit.records import Record, scratch
from ..jit.vectors import store, vector
from .rules import Rules, Troops


class Party(Record):
    troops: Troops


new_party = scratch(Party)


@inlined
def add_troops(total: Troops, part: Troops, factor: int) -> None:
    """Add `factor` times `part` to `total`."""
    store(total, 0, vector(total) + vector(part) * factor)


@unchecked
def head_count(troops: Troops) -> int:
    return _count(troops, present_in(troops))


@unchecked
def count_of(rules: Rules, troops: Troops, role: int) -> int:
    return _count(troops, present_in(troops) & rules.roles[role])


@inlined
def _count(troops: Troops, units: int) -> int:
    count = 0
    for unit in each_bit(units):
        count += int(troops[unit])
    return count


@unchecked
def population_of(rules: Rules, troops: Troops) -> int:
    population = 0
    for unit in each_bit(present_in(troops)):
        population += rules.units[unit].population * troops[unit]
    return population
