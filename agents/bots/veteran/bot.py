"""The bot itself: troops move first, since that costs nothing; then the city spends.

It keeps no memory, so each action follows from the view and the seat's random stream alone.
"""

import math
from typing import Any

from numpy.typing import NDArray

from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.round.controllers import Controller, Routine
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rows import SleepRequest
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import ViewRow

from ..rule.learning import research
from ..scripted import ScriptedBot
from .defence import dodge, recall, support
from .economy import buy_points, expand, invest, meet_needs
from .guesses import is_conquest, is_serious
from .levies import raise_army, raise_conqueror, raise_defence, raise_scouts
from .offence import scout, strike
from .outlook import Outlook, new_outlook, take_stock
from .settings import Plan, VeteranParameters, make_plan


class VeteranBot(ScriptedBot):
    """The top of the ladder: scouts, weighs each battle, dodges, counters and conquers."""

    Parameters = VeteranParameters
    wants_details = True
    may_sleep = False

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_veteran, make_plan(book, self.parameters)


@entry
def play_veteran(rules: Rules, view: ViewRow, controller: Controller, plan: Plan) -> int:
    action = _manoeuvre(rules, view, plan)
    if action == NONE:
        outlook = new_outlook()
        take_stock(rules, view, plan, controller.stream, outlook)
        action = _spend(rules, view, plan, outlook, controller.sleep)
    return max(WAIT, action)


@kernel
def _manoeuvre(rules: Rules, view: ViewRow, plan: Plan) -> int:
    action = recall(rules, view, plan)
    if action != NONE or is_conquest(rules, view, view.city_threat):
        return action
    if is_serious(rules, view, view.city_threat):
        action = dodge(rules, view, plan)
    if action == NONE and (view.threat.count or rules.ally_slots):
        action = support(rules, view, plan)
    if action == NONE:
        action = strike(rules, view, plan, 0.0)
    return action if action != NONE else scout(rules, view, plan)


@kernel
def _spend(rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest) -> int:
    action = meet_needs(rules, view, plan, sleep)
    sprinting = outlook.steps_left < plan.sprint
    if action == NONE and (view.city_threat.count or not sprinting):
        action = raise_defence(rules, view, plan, outlook, sleep)
    if action == NONE:
        action = raise_conqueror(rules, view, plan, outlook, sleep)
    if action == NONE and not sprinting:
        action = _grow(rules, view, plan, outlook, sleep)
    return action if action != NONE else buy_points(rules, view, math.inf, sleep)


@kernel
def _grow(rules: Rules, view: ViewRow, plan: Plan, outlook: Outlook, sleep: SleepRequest) -> int:
    action = raise_scouts(rules, view, plan, outlook, sleep)
    if action == NONE:
        standing = plan.army * outlook.temper * outlook.age * outlook.income
        action = raise_army(rules, view, plan, outlook, standing, sleep)
    if action == NONE and not is_serious(rules, view, view.city_threat):
        action = expand(rules, view, plan, outlook, sleep)
    if action == NONE and rules.technology_count:
        action = research(rules, view, plan.doctrine, sleep)
    if action == NONE:
        action = invest(rules, view, plan, outlook, sleep)
    if action == NONE:
        action = buy_points(rules, view, plan.bargain * outlook.income, sleep)
    return action if action != NONE else raise_army(rules, view, plan, outlook, math.inf, sleep)
