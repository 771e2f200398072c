"""The base class of the scripted bots."""

from typing import Any, ClassVar

from numpy.typing import NDArray

from fiefdom.configs.schema.base import Settings
from fiefdom.engine.game.view_values import look
from fiefdom.engine.game.world import World
from fiefdom.engine.jit.records import Record, table
from fiefdom.engine.round.controllers import Controller, Routine, link
from fiefdom.engine.state.seeds import seat_streams
from fiefdom.engine.tables.rulebook import Rulebook

from ..base import Agent


class NoSettings(Record):
    unused: int


class ScriptedBot(Agent):
    """A compiled bot, which plays inside the engine's round. `fiefdom list` shows its docstring."""

    Parameters: ClassVar[type[Settings]] = Settings
    play: ClassVar[Any]  # the `Routine` that picks its actions
    prepare: ClassVar[Any] = None  # makes its settings, from a rulebook and the parameters
    # Those that it gained after its release. At their defaults, it is the bot of stored results.
    later_parameters: ClassVar[tuple[str, ...]] = ()
    wants_details = False  # see `Controller`
    Memory: type[Record] | None = None  # each seat has one, zeroed when the bot sits down

    def __init__(self, parameters: Any) -> None:
        self.parameters = parameters

    def content(self) -> object:
        # A default of 50 and a given 50.0 are the same bot.
        values = {
            key: float(value) if type(value) is int else value for key, value in self.parameters
        }
        for key in self.later_parameters:
            if values[key] == self.Parameters.model_fields[key].default:
                del values[key]
        return type(self).__name__, values

    def routine(self, book: Rulebook) -> tuple[Routine, NDArray[Any]]:
        """The entry that picks its actions, and a table of one record of settings for it."""
        play, prepare = type(self).play, type(self).prepare
        return play, prepare(book, self.parameters) if prepare else table(NoSettings, 1)

    def controller(self, book: Rulebook, keep: list[NDArray[Any]]) -> NDArray[Any]:
        """A table of one controller. It points to settings, which are added to `keep`."""
        (routine, settings), controller = self.routine(book), table(Controller, 1)
        keep.append(settings)
        controller["routine"], controller["settings"] = link(routine, book.sizes, settings)
        controller["wants_details"] = self.wants_details
        # Without fog, what is known of the targets changes all the time.
        return controller

    def choose(self, world: World, player: int) -> int:
        """The action that the bot takes for `player` now, as it would if it had just sat down."""
        worlds, index = world.location
        book = worlds.book_of(index)
        routine, settings = self.routine(book)
        controller, memory = (
            table(Controller, 1),
            table(self.Memory or NoSettings, 1, sizes=book.sizes),
        )
        controller["memory"] = memory.ctypes.data
        streams = seat_streams(world.seed, world.scenario.players)
        controller["stream"] = streams[world.living(player)]
        view, _ = look(worlds, index, player)
        return int(routine(book.rules, view[0], controller[0], settings[0]))
