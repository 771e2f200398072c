"""What a city's buildings and technologies allow, and what its technologies add."""

from ...jit.bitsets import each_bit
from ...jit.kernels import inlined, unchecked
from ...jit.vectors import bits, vector
from ...state.codes import NONE, Refusal
from ...state.refusals import Verdict, refuse
from ...state.rows import CityRow
from ...state.rules import Requirement, Requirements, Rules


@inlined
def meet_requirements(verdict: Verdict, requirements: Requirements, city: CityRow) -> Verdict:
    """`check_requirement` for all the buildings, or all the units."""
    low = unlearned = 0
    for building in each_bit(requirements.keys):
        low |= bits(vector(requirements.needs[building].levels) > city.levels[building])
    for technology in each_bit(requirements.studies & ~city.technologies):
        unlearned |= requirements.technologies[technology]
    verdict = refuse(verdict, low, Refusal.BUILDINGS_TOO_LOW)
    return refuse(verdict, unlearned, Refusal.NOT_RESEARCHED)


@unchecked
def check_requirement(requirement: Requirement, city: CityRow) -> Refusal:
    if too_low(requirement, city) != NONE:
        return Refusal.BUILDINGS_TOO_LOW
    return Refusal.NOT_RESEARCHED if requirement.technologies & ~city.technologies else Refusal.NONE


@unchecked
def too_low(requirement: Requirement, city: CityRow) -> int:
    """A building that must rise before `city` meets the requirement, or NONE."""
    for index in range(requirement.count):
        if city.levels[requirement.buildings[index]] < requirement.levels[index]:
            return int(requirement.buildings[index])
    return NONE


@unchecked
def bonus(rules: Rules, technologies: int, boost: int, subject: int) -> float:
    """What these technologies add to one number of a unit or resource: 0.1 is a tenth more."""
    total = 0.0
    for technology in each_bit(technologies):
        total += rules.technologies[technology].boosts[boost, subject]
    return total
