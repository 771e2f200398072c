"""Research that pays. `needs.py` sees to what a unit or building needs, once that is wanted.

A technology is worth what it would add to the city as it stands, counted in resources.
"""

from fiefdom.engine.jit.bitsets import take_bit
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.state.codes import NONE, Boost, Role
from fiefdom.engine.state.rows import HOUR, CityRow, SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..sleep import wake_by
from .doctrine import Doctrine
from .goals import STUDY, first_step
from .needs import study, total, upgrade_price
from .picks import best_unit

PAYBACK = 100  # steps in which more production must pay. Nothing is begun in the game's last ones
TURNOVER = 2.0  # a bonus serves the troops that there are, and those that replace them
SIDE_BENEFIT = 0.25  # of more speed, carry or pace of training, beside more strength


@kernel
def research(rules: Rules, view: ViewRow, doctrine: Doctrine, sleep: SleepRequest) -> int:
    """Work towards the technology that is worth most for its price, if any is worth it."""
    city, best, best_return = view.city, NONE, 1.0
    left = rules.nations[city.nation].technologies & ~(city.technologies | city.under_way)
    last_second = rules.end_second - PAYBACK * rules.step_seconds
    if not left or city.studying != NONE or view.second >= last_second:
        return NONE
    wake_by(sleep, last_second)
    while left:
        technology, left = take_bit(left)
        step = first_step(rules, city, STUDY + technology)
        if step != NONE:
            price = total(rules, rules.technologies[technology].cost)
            price += upgrade_price(rules, city, step) if step < STUDY else 0
            worth = _to_economy(rules, city, technology)
            worth += _to_army(rules, view, doctrine, technology)
            if worth / price > best_return:
                best, best_return = technology, worth / price
    return study(rules, view, best, sleep)


@kernel
def _to_economy(rules: Rules, city: CityRow, technology: int) -> float:
    boosts, worth = rules.technologies[technology].boosts, 0.0
    for resource in range(rules.resource_count):
        earned = float(city.income[resource]) * PAYBACK * rules.step_seconds / HOUR
        worth += boosts[Boost.PRODUCTION.value, resource] * earned
        worth += boosts[Boost.STORAGE.value, resource] * city.storage[resource]
    return worth


@kernel
def _to_army(rules: Rules, view: ViewRow, doctrine: Doctrine, technology: int) -> float:
    city, boosts, worth = view.city, rules.technologies[technology].boosts, 0.0
    for unit in range(rules.unit_count):
        count = city.garrison[unit] + city.away[unit] + city.training[unit]
        if count:
            role = rules.units[unit].role
            strength = Boost.DEFENCE if role == Role.DEFENDER else Boost.ATTACK
            sundry = boosts[Boost.SPEED.value, unit] + boosts[Boost.CARRY.value, unit]
            gain = boosts[strength.value, unit]
            gain += SIDE_BENEFIT * (sundry + boosts[Boost.TRAINING.value, unit])
            gain += _better_unit(rules, view, doctrine, technology, role)
            worth += TURNOVER * gain * count * doctrine.price[unit]
    return worth


@kernel
def _better_unit(
    rules: Rules, view: ViewRow, doctrine: Doctrine, technology: int, role: int
) -> float:
    """The share of the best unit's merit that the city forgoes, if this technology unlocks it."""
    unit, merit = best_unit(rules, view, doctrine, role, False)
    if (
        unit == NONE
        or not merit
        or not rules.units[unit].requirement.technologies >> technology & 1
    ):
        return 0.0
    return 1 - max(0.0, best_unit(rules, view, doctrine, role, True)[1]) / merit
