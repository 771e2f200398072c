"""The bot that does nothing."""

from typing import Any

from numpy.typing import NDArray

from fiefdom.agents.scripted import NoSettings, ScriptedBot
from fiefdom.engine.actions import WAIT
from fiefdom.engine.kernels import entry
from fiefdom.engine.minds import Mind, Routine
from fiefdom.engine.records import table
from fiefdom.engine.rulebook import Rulebook
from fiefdom.engine.rules import NEVER, Rules
from fiefdom.engine.view import View


class IdleBot(ScriptedBot):
    """Always waits."""

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_idle, table(NoSettings, 1)


@entry
def play_idle(rules: Rules, view: View, mind: Mind, settings: NoSettings) -> int:
    mind.wish.until = NEVER
    return WAIT
