"""What the shipped scripted bots share."""

from typing import Any, ClassVar

from fiefdom.configs.schema.base import Settings
from fiefdom.engine.game.view_values import look
from fiefdom.engine.game.world import World
from fiefdom.engine.jit.records import Record, table
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.seeds import seat_streams

from ..base import CompiledAgent


class NoSettings(Record):
    unused: int


class NoParameters(Settings):
    pass


class ScriptedBot(CompiledAgent):
    """A compiled bot with checked parameters. `fiefdom list` shows its docstring."""

    Parameters: ClassVar[type[Settings]] = NoParameters

    def __init__(self, parameters: Any) -> None:
        self.parameters = parameters

    def content(self) -> object:
        # A default of 50 and a given 50.0 are the same bot.
        values = {
            key: float(value) if type(value) is int else value for key, value in self.parameters
        }
        return type(self).__name__, values

    def choose(self, world: World, player: int) -> int:
        """The action that the bot takes for `player` now, as it would if it had just sat down."""
        worlds, index = world.location
        book = worlds.book_of(index)
        routine, settings = self.routine(book)
        controller, memory = table(Controller, 1), table(self.Memory or NoSettings, 1)
        controller["memory"] = memory.ctypes.data
        controller["stream"] = seat_streams(world.seed, world.scenario.players)[
            world.living(player)
        ]
        view, _ = look(worlds, index, player)
        return int(routine(book.rules, view[0], controller[0], settings[0]))
