"""Guessing what a rival has researched: all that its troops imply, and some of what it could."""

from fiefdom.configs.limits import MAX_BUILDINGS

from ...jit.kernels import kernel
from ...mechanics.cities import share_research
from ...mechanics.economy.requirements import check_requirement
from ...mechanics.economy.stock import reckon_output
from ...state.codes import Refusal
from ...state.layout import State
from ...state.rows import HOUR, CityRow
from ...state.rules import Rules
from .buildings import price_of
from .draws import habit

FIRST_HABIT = 2 * MAX_BUILDINGS
MOST_SPENT = 0.1  # on one technology, of all that the city would have earned at today's income


@kernel
def educate(rules: Rules, world: State, city: CityRow) -> None:
    known, earned = city.technologies, price_of(rules, city.income) * world.second / HOUR
    for unit in range(rules.unit_count):
        city.technologies |= rules.units[unit].requirement.technologies * (city.garrison[unit] > 0)
    for _ in range(rules.technology_count):  # enough passes for the longest chain
        before = city.technologies
        for technology in range(rules.technology_count):
            if city.technologies >> technology & 1:
                city.technologies |= rules.technologies[technology].requirement.technologies
            elif _is_likely(rules, world, city, technology, earned):
                city.technologies |= 1 << technology
        if city.technologies == before:
            break
    if city.technologies != known:
        world.players[city.owner].technologies |= city.technologies * (not rules.research_by_city)
        reckon_output(rules, world, city)
        share_research(rules, world, city.owner)


@kernel
def _is_likely(rules: Rules, world: State, city: CityRow, technology: int, earned: float) -> bool:
    kind = rules.technologies[technology]
    if not rules.nations[city.nation].technologies >> technology & 1 or kind.seconds > world.second:
        return False
    spare = MOST_SPENT * earned * habit(world, city.owner, FIRST_HABIT + technology)
    return (
        price_of(rules, kind.cost) <= spare
        and check_requirement(kind.requirement, city) == Refusal.NONE
    )
