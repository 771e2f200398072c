"""The bot itself: troops move first, since that costs nothing; then the city spends."""

from typing import Any

from numpy.typing import NDArray

from fiefdom.agents.rule.doctrine import Doctrine, RuleParameters, make_doctrine
from fiefdom.agents.rule.growth import spend
from fiefdom.agents.rule.rest import begin_wish
from fiefdom.agents.rule.war import manoeuvre
from fiefdom.agents.scripted import ScriptedBot
from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import entry
from fiefdom.engine.minds import Mind, Routine
from fiefdom.engine.rulebook import Rulebook
from fiefdom.engine.rules import Rules
from fiefdom.engine.view import View


class RuleBot(ScriptedBot):
    """Fibich's rule-directed player: keeps each city to set ratios, and attacks the weak."""

    Parameters = RuleParameters

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_rule, make_doctrine(book, self.parameters)


@entry
def play_rule(rules: Rules, view: View, mind: Mind, doctrine: Doctrine) -> int:
    begin_wish(view, doctrine, mind.wish)
    action = manoeuvre(rules, view, doctrine, mind)
    return action if action != NONE else spend(rules, view, doctrine, mind.wish)
