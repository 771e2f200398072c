"""Guessing a rival city's buildings, stock and research.

Its points say how many levels it has built. Players mostly build what is cheap, so the levels are
added cheapest first, by prices that each sampled player weighs in their own way.
"""

import math

from fiefdom.configs.limits import MAX_BUILDINGS

from ...jit.kernels import kernel
from ...mechanics.cities import rebuild, share_research
from ...mechanics.economy.recruitment import missing_building
from ...mechanics.economy.requirements import check_requirement
from ...mechanics.economy.stock import free_population, update_output
from ...state.codes import NONE, Refusal
from ...state.layout import State
from ...state.rows import HOUR, CityRow
from ...state.rules import Amounts, Rules
from .draws import between, trait

BIAS = 4.0  # the most by which a player's traits multiply a price
# What else multiplies a price.
USEFUL = 0.4  # production, and the first level of a recruiting building
URGENT = 1e-3  # what the city's troops imply
UNLIKELY = 1e3  # a wall that has been seen, and a building whose requirements are not met
MEMORY_STEPS = 30  # after this long, the stock that was seen says nothing
FIRST_TRAIT = 2 * MAX_BUILDINGS
MOST_ON_RESEARCH = 0.1  # on each, of all that the city would have earned at today's income


@kernel
def price_of(rules: Rules, cost: Amounts) -> float:
    """All resources count alike, and nothing is quite free."""
    price = 0.0
    for resource in range(rules.resource_count):
        price += cost[resource]
    return max(1.0, price)


@kernel
def sample_buildings(
    rules: Rules, world: State, city: CityRow, points: int, wall_seen: bool
) -> None:
    """Add levels until the city has `points`, or can have no more."""
    while city.points < points:
        chosen, least = NONE, math.inf
        for building in range(rules.building_count):
            price = _weighted_price(rules, world, city, building)
            if wall_seen and building == rules.nations[city.nation].wall:
                price *= UNLIKELY
            if price < least:
                chosen, least = building, price
        if chosen == NONE:
            return
        rebuild(rules, world, city, chosen, city.levels[chosen] + 1, city.levels[chosen] + 1)


@kernel
def _weighted_price(rules: Rules, world: State, city: CityRow, building: int) -> float:
    kind, level = rules.buildings[building], city.levels[building]
    if not rules.nations[city.nation].builds[building] or level >= kind.max_level:
        return math.inf
    if building == rules.politics.wonder:  # its level is known
        return math.inf
    following = kind.levels[level + 1]
    price = price_of(rules, following.cost) * (1 + (BIAS - 1) * trait(world, city.owner, building))
    if kind.has_requirement and check_requirement(kind.requirement, city) != Refusal.NONE:
        return price * UNLIKELY
    if (following.housing and free_population(city) < 0) or _is_implied(rules, city, building):
        return price * URGENT
    first_barracks = level == 0 and following.training_speed > 0
    return price * USEFUL if first_barracks or price_of(rules, following.production) > 1 else price


@kernel
def _is_implied(rules: Rules, city: CityRow, building: int) -> bool:
    """Whether the city has troops that it could not have trained without more of `building`."""
    for unit in range(rules.unit_count):
        own = city.garrison[unit] and rules.nations[city.nation].trains_in[unit] != NONE
        if own and missing_building(rules, city, unit) == building:
            return True
    return False


@kernel
def sample_stock(rules: Rules, world: State, city: CityRow, seconds: int, has_built: bool) -> None:
    """Move on by `seconds` a stock that was known, or was the starting one."""
    forgotten = min(1.0, seconds / (MEMORY_STEPS * rules.step_seconds)) * has_built
    for resource in range(rules.resource_count):
        known, limit = float(city.stock[resource]), float(city.storage[resource] * HOUR)
        saved = min(float(city.income[resource]) * seconds, limit)
        share = between(world, 0.0, 1.0)
        stock = known * (1 - forgotten) + saved * (share * share / 2 if has_built else share)
        city.stock[resource] = int(min(stock, max(limit, known * (1 - forgotten))))


@kernel
def sample_research(rules: Rules, world: State, city: CityRow) -> None:
    """All that its troops imply, and some of what it could afford."""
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
        update_output(rules, world, city)
        share_research(rules, world, city.owner)


@kernel
def _is_likely(rules: Rules, world: State, city: CityRow, technology: int, earned: float) -> bool:
    kind = rules.technologies[technology]
    if not rules.nations[city.nation].technologies >> technology & 1 or kind.seconds > world.second:
        return False
    spare = MOST_ON_RESEARCH * earned * trait(world, city.owner, FIRST_TRAIT + technology)
    return (
        price_of(rules, kind.cost) <= spare
        and check_requirement(kind.requirement, city) == Refusal.NONE
    )
