"""A quick guess at a battle, from what a player has seen. `combat.py` has the exact arithmetic."""

from ..jit.bitsets import each_bit, present_in
from ..jit.kernels import unchecked
from ..jit.records import Record, scratch
from ..mechanics.economy.requirements import bonus
from ..state.codes import Boost, Role
from ..state.rows import IntelRow
from ..state.rules import Rules, Strengths, Troops

NO_RESEARCH = 0  # as `technologies`: `rule` and `npc` go by their troops' bare strength


class Force(Record):
    """The attack of some troops' attackers and rams."""

    attack: float
    by_type: Strengths


new_force = scratch(Force)


@unchecked
def size_up(rules: Rules, troops: Troops, technologies: int, force: Force) -> None:
    for unit in each_bit(present_in(troops) & (rules.roles[Role.ATTACKER] | rules.roles[Role.RAM])):
        kind = rules.units[unit]
        attack = troops[unit] * kind.attack * (1 + bonus(rules, technologies, Boost.ATTACK, unit))
        force.attack += attack
        force.by_type[kind.unit_type] += attack


@unchecked
def odds(rules: Rules, force: Force, intel: IntelRow) -> float:
    """Attack / (attack + defence), with defences weighted by each type's share of the attack."""
    defence = rules.base_defence * force.attack
    for unit_type in range(rules.type_count):
        defence += force.by_type[unit_type] * intel.defence[unit_type]
    attack = force.attack * force.attack
    return attack / max(1e-9, attack + defence * intel.wall_factor)
