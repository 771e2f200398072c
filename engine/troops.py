"""Sums over a body of troops."""

from fiefdom.engine.codes import Role
from fiefdom.engine.kernels import kernel
from fiefdom.engine.rules import Rules, Troops
from fiefdom.engine.state import Intel


@kernel
def add_troops(rules: Rules, total: Troops, troops: Troops, sign: int) -> None:
    for unit in range(rules.unit_count):
        total[unit] += sign * troops[unit]


@kernel
def head_count(rules: Rules, troops: Troops) -> int:
    count = 0
    for unit in range(rules.unit_count):
        count += int(troops[unit])
    return count


@kernel
def count_of(rules: Rules, troops: Troops, role: int) -> int:
    count = 0
    for unit in range(rules.unit_count):
        if rules.units[unit].role == role:
            count += int(troops[unit])
    return count


@kernel
def population_of(rules: Rules, troops: Troops) -> int:
    population = 0
    for unit in range(rules.unit_count):
        population += rules.units[unit].population * troops[unit]
    return population


@kernel
def weigh(rules: Rules, intel: Intel) -> None:
    """Add up the attack and defence of `intel.troops`, by unit type."""
    for unit in range(rules.unit_count):
        if count := intel.troops[unit]:
            kind = rules.units[unit]
            if kind.role != Role.CONQUEROR:
                intel.attack[kind.unit_type] += count * kind.attack
            for unit_type in range(rules.type_count):
                intel.defence[unit_type] += count * kind.defence[unit_type]
