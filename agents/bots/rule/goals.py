"""Goals, and the way to them through what they require.

A goal is the next level of a building, which goes by the building's index, or a technology, which
goes by `STUDY` plus its own.
"""

from fiefdom.configs.limits import MAX_BUILDINGS
from fiefdom.engine.jit.bitsets import take_bit
from fiefdom.engine.jit.kernels import unchecked
from fiefdom.engine.mechanics.economy.recruitment import missing_building
from fiefdom.engine.mechanics.economy.requirements import too_low
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rows import CityRow
from fiefdom.engine.state.rules import Requirement, Rules

STUDY = MAX_BUILDINGS


@unchecked
def action_towards(rules: Rules, goal: int) -> int:
    verb = Verb.RESEARCH if goal >= STUDY else Verb.UPGRADE
    return int(rules.action_index[verb.value, goal % STUDY, 0])


@unchecked
def is_under_way(city: CityRow, goal: int) -> bool:
    if goal >= STUDY:
        return city.under_way >> goal - STUDY & 1 == 1
    return city.planned[goal] > city.levels[goal]


@unchecked
def first_step(rules: Rules, city: CityRow, goal: int) -> int:
    """The goal itself if nothing bars it, else the first thing that it needs.

    It is NONE while that is under way, and if downgrades have left two things barring each other.
    """
    for _ in range(rules.building_count + rules.technology_count):
        if goal == NONE:
            break
        requirement = (
            rules.technologies[goal - STUDY].requirement
            if goal >= STUDY
            else rules.buildings[goal].requirement
        )
        need = _lacking(requirement, city)
        if need == NONE:
            return goal
        goal = NONE if is_under_way(city, need) else need
    return NONE


@unchecked
def unit_needs(rules: Rules, city: CityRow, unit: int) -> int:
    """A goal to reach before `city` can train one of its nation's units, or NONE."""
    building = missing_building(rules, city, unit)
    return building if building != NONE else _lacking(rules.units[unit].requirement, city)


@unchecked
def _lacking(requirement: Requirement, city: CityRow) -> int:
    building, unknown = too_low(requirement, city), requirement.technologies & ~city.technologies
    return building if building != NONE or not unknown else STUDY + take_bit(unknown)[0]
