"""How the city in hand stands, worked out once a turn."""

from typing import Annotated

import numpy as np

from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array, Record, scratch
from fiefdom.engine.state.chance import NOISE_RANGE, noise
from fiefdom.engine.state.codes import Role
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import Rules, Troops
from fiefdom.engine.view.build import ViewRow

from .settings import Plan

ROLES = len(Role)
HORIZON = 1000.0  # steps: the bot looks no further ahead, or back


class Outlook(Record):
    income: float  # a step's, of all resources
    age: float  # in steps since the player joined
    steps_left: float
    temper: float  # from 0.7 to 1.3, drawn for each game, so that its timing cannot be learned
    troops: Troops  # at home, away and in training
    price: Annotated[Array[float], np.float64, ROLES]  # of those troops, by role


new_outlook = scratch(Outlook)


@kernel
def take_stock(rules: Rules, view: ViewRow, plan: Plan, stream: int, outlook: Outlook) -> None:
    city = view.city
    for resource in range(rules.resource_count):
        outlook.income += city.income[resource] * rules.step_seconds / HOUR
    outlook.age = min(HORIZON, (view.second - view.joined_second) / rules.step_seconds)
    outlook.steps_left = min(HORIZON, (rules.end_second - view.second) / rules.step_seconds)
    outlook.temper = 0.7 + 0.6 * noise(stream, 0) / NOISE_RANGE
    for unit in range(rules.unit_count):
        outlook.troops[unit] = city.garrison[unit] + city.away[unit] + city.training[unit]
        outlook.price[rules.units[unit].role] += outlook.troops[unit] * plan.doctrine.price[unit]
