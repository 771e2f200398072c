"""The bot itself: troops move first, since that costs nothing; then the city spends."""

from typing import Any

from numpy.typing import NDArray

from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.round.controllers import Controller, Routine
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import ViewRow

from ..scripted import ScriptedBot
from .doctrine import Doctrine, RuleParameters, make_doctrine
from .growth import spend
from .rest import begin_wish
from .war import manoeuvre


class RuleBot(ScriptedBot):
    """Fibich's rule-directed player: keeps each city to set ratios, and attacks the weak."""

    Parameters = RuleParameters

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_rule, make_doctrine(book, self.parameters)


@entry
def play_rule(rules: Rules, view: ViewRow, controller: Controller, doctrine: Doctrine) -> int:
    begin_wish(view, doctrine, controller.sleep)
    action = manoeuvre(rules, view, doctrine, controller)
    return action if action != NONE else spend(rules, view, doctrine, controller.sleep)
