"""The bot that does nothing."""

from typing import Any

from numpy.typing import NDArray

from fiefdom.engine.actions.masks import WAIT
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.jit.records import table
from fiefdom.engine.round.controllers import Controller, Routine
from fiefdom.engine.state.rules import NEVER, Rules
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import ViewRow

from .scripted import NoSettings, ScriptedBot


class IdleBot(ScriptedBot):
    """Always waits."""

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        return play_idle, table(NoSettings, 1)


@entry
def play_idle(rules: Rules, view: ViewRow, controller: Controller, settings: NoSettings) -> int:
    controller.sleep.until = NEVER
    return WAIT
