"""The bot itself: troops move first, since that costs nothing; then the city spends.

It keeps no memory, so each action follows from the view and the seat's random stream alone.
"""

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..scripted import ScriptedBot
from .estimates import assess_city, new_outlook
from .settings import Veteran, VeteranParameters, VeteranV1Parameters, prepare_veteran
from .spending import spend
from .war import manoeuvre


@entry
def play_veteran(rules: Rules, view: ViewRow, controller: Controller, bot: Veteran) -> int:
    action = manoeuvre(rules, view, bot)
    if action == NONE:
        outlook = new_outlook(rules)
        assess_city(rules, view, bot, controller.stream, outlook)
        action = spend(rules, view, bot, outlook)
    return max(WAIT, action)


class VeteranBot(ScriptedBot):
    """Scouts, weighs each battle, dodges, counters and conquers."""

    Parameters = VeteranParameters
    wants_details = True
    play, prepare = play_veteran, prepare_veteran


class VeteranV1(VeteranBot):
    """`veteran` with no standing army: it grows first, and then arms all at once to win."""

    Parameters = VeteranV1Parameters
