"""Asking an agent what it would do in seats that it does not hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.jit.records import table
from fiefdom.engine.round.controllers import Controller, consult
from fiefdom.engine.state.layout import Buffers, open_world
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import add_details, build_view, new_view

from .base import Agent, Books, DrivenAgent, Driver
from .bots.scripted import NoSettings, ScriptedBot
from .task import Task
from .users.agent import each_pair


def adviser(agent: Agent, task: Task, worlds: int) -> Driver:
    """A driver for an agent of either kind. Its choices need not be the ones that are played."""
    if isinstance(agent, DrivenAgent):
        return agent.driver(task, worlds)
    assert isinstance(agent, ScriptedBot)
    return _BotDriver(agent, task, worlds)


class _BotDriver(Driver):
    def __init__(self, bot: ScriptedBot, task: Task, worlds: int) -> None:
        self._bot, self._settings = bot, list[NDArray[Any]]()
        self._blanks: dict[Rulebook, NDArray[Any]] = {}
        self._controllers = table(Controller, worlds, task.seats)
        memories = table(bot.Memory or NoSettings, worlds, task.seats, sizes=task.book.sizes)
        self._memories = memories.view(np.uint8).reshape(worlds, task.seats, -1)
        offsets = np.arange(0, memories.nbytes, memories.itemsize).reshape(memories.shape)
        self._addresses = memories.ctypes.data + offsets

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        for pair, book in zip(each_pair(pairs), books, strict=True):
            if book not in self._blanks:
                self._blanks[book] = self._bot.controller(book, self._settings)
            self._controllers[pair] = self._blanks[book][0]
        self._controllers["stream"][pairs] = streams
        self._controllers["memory"][pairs] = self._addresses[pairs]
        self._memories[pairs] = 0

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        actions = np.empty(len(pairs[0]), np.int64)
        games = worlds.rulebooks.table, worlds.drawn, worlds.buffers
        _advise(*games, self._controllers, *pairs, actions)
        return actions


@entry
def _advise(
    rules: NDArray[Any],
    drawn: NDArray[np.int64],
    buffers: Buffers,
    controllers: NDArray[Any],
    worlds: NDArray[np.int64],
    seats: NDArray[np.int64],
    actions: NDArray[np.int64],
) -> None:
    view = new_view(rules[0])
    for row in range(len(worlds)):
        own, controller = rules[drawn[worlds[row]]], controllers[worlds[row], seats[row]]
        world = open_world(own, buffers[worlds[row]])
        build_view(own, world, seats[row], view)
        if controller.wants_details:
            add_details(own, world, view)
        actions[row] = consult(own, view, controller)
