"""How the town in hand stands, worked out once a turn for all its modules."""

from typing import Annotated

import numpy as np

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, scratch
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import Role
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import NEVER, Rules, Troops
from fiefdom.engine.view.build import ViewRow

from ..rule.doctrine import ByUnit, Category
from ..rule.needs import can_rise, upgrade_price
from .character import Character
from .unlocks import unlock_price

ByRole = Annotated[Array[float], np.float64, len(Role)]
TRICKLE = 1e-9  # added to income, which upkeep can use up, so that it may divide
CLOSING = 0.12  # of a game: in this last part only points and survival count


class Situation(Record):
    key: int  # of this town's random numbers
    goal: int  # the slot of its goal, once `keep_a_goal` has found it
    income: float  # a step's, of all resources
    steps_left: float
    closing: bool
    worth: float  # the price of its buildings
    yardstick: float  # the price of the cheapest rise in production, or of the last
    troops: Troops  # at home, away and in training
    price: ByRole  # of those troops
    population: ByRole
    unlock_price: ByUnit


new_situation = scratch(Situation)


@kernel
def size_up_town(rules: Rules, view: ViewRow, character: Character, now: Situation) -> None:
    city = view.city
    now.income = TRICKLE
    for resource in range(rules.resource_count):
        now.income += city.income[resource] * rules.step_seconds / HOUR
    now.steps_left = (rules.end_second - view.second) / rules.step_seconds
    now.closing = view.second > (1 - CLOSING) * rules.end_second
    _value_buildings(rules, view, character, now)
    for unit in range(rules.unit_count):
        kind, count = rules.units[unit], city.garrison[unit] + city.away[unit] + city.training[unit]
        now.troops[unit] = count
        now.unlock_price[unit] = unlock_price(rules, city, character.tree, unit)
        now.price[kind.role] += count * character.doctrine.price[unit]
        now.population[kind.role] += count * kind.population


@kernel
def readiness(now: Situation, unit: int, wanted: float) -> float:
    """1 if the price that is `wanted` in troops exceeds that of unlocking them, and else less."""
    return 1.0 if now.unlock_price[unit] <= wanted else wanted / now.unlock_price[unit]


@kernel
def whim(character: Character, key: int, count: int) -> float:
    """A factor near 1, by which one NPC's judgement departs from another's."""
    return 1 + character.individuality * (2 * noise(key, count) / NOISE_RANGE - 1)


@kernel
def _value_buildings(rules: Rules, view: ViewRow, character: Character, now: Situation) -> None:
    city, cheapest, dearest = view.city, NEVER, 1
    for building in range(rules.building_count):
        now.worth += character.tree.invested[building, city.planned[building]]
        if can_rise(rules, city, building):
            price = upgrade_price(rules, city, building)
            dearest = max(dearest, price)
            if character.doctrine.category[building] == Category.PRODUCTION:
                cheapest = min(cheapest, price)
    now.yardstick = cheapest if cheapest < NEVER else max(float(dearest), now.worth / 10)
