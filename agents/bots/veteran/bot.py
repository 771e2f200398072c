"""The bot itself: troops move first, since that costs nothing; then the city spends.

It keeps no memory, so each action follows from the view and the seat's random stream alone.
"""

import math

from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..choices import research
from ..scripted import ScriptedBot
from ..sleep import no_sleep
from .estimates import Outlook, assess_city, is_conquest, is_serious, new_outlook
from .settings import Veteran, VeteranParameters, prepare_veteran
from .spending import (
    buy_points,
    expand,
    invest,
    meet_needs,
    raise_army,
    raise_conqueror,
    raise_defence,
    raise_scouts,
)
from .war import dodge, recall, scout, strike, support


@entry
def play_veteran(rules: Rules, view: ViewRow, controller: Controller, bot: Veteran) -> int:
    action = _manoeuvre(rules, view, bot)
    if action == NONE:
        outlook = new_outlook()
        assess_city(rules, view, bot, controller.stream, outlook)
        action = _spend(rules, view, bot, outlook)
    return max(WAIT, action)


class VeteranBot(ScriptedBot):
    """The top of the ladder: scouts, weighs each battle, dodges, counters and conquers."""

    Parameters = VeteranParameters
    wants_details = True
    may_sleep = False
    play, prepare = play_veteran, prepare_veteran


@kernel
def _manoeuvre(rules: Rules, view: ViewRow, bot: Veteran) -> int:
    action = recall(rules, view, bot)
    if action != NONE or is_conquest(rules, view, view.city_threat):
        return action
    if is_serious(rules, view, view.city_threat):
        action = dodge(rules, view, bot)
    if action == NONE and (view.threat.count or rules.ally_slots):
        action = support(rules, view, bot)
    if action == NONE:
        action = strike(rules, view, bot, 0.0)
    return action if action != NONE else scout(rules, view, bot)


@kernel
def _spend(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    action = meet_needs(rules, view, bot)
    sprinting = outlook.steps_left < bot.params.sprint
    if action == NONE and (view.city_threat.count or not sprinting):
        action = raise_defence(rules, view, bot, outlook)
    if action == NONE:
        action = raise_conqueror(rules, view, bot, outlook)
    if action == NONE and not sprinting:
        action = _grow(rules, view, bot, outlook)
    return action if action != NONE else buy_points(rules, view, math.inf)


@kernel
def _grow(rules: Rules, view: ViewRow, bot: Veteran, outlook: Outlook) -> int:
    action = raise_scouts(rules, view, bot, outlook)
    if action == NONE:
        standing = bot.params.army * outlook.jitter * outlook.age * outlook.income
        action = raise_army(rules, view, bot, outlook, standing)
    if action == NONE and not is_serious(rules, view, view.city_threat):
        action = expand(rules, view, bot, outlook)
    if action == NONE and rules.technology_count:
        action = research(rules, view, bot.facts, no_sleep())
    if action == NONE:
        action = invest(rules, view, bot, outlook)
    if action == NONE:
        action = buy_points(rules, view, bot.params.bargain * outlook.income)
    return action if action != NONE else raise_army(rules, view, bot, outlook, math.inf)
