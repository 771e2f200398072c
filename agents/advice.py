"""Asking an agent what it would do in seats that it does not hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.jit.records import table
from fiefdom.engine.round.controllers import consult
from fiefdom.engine.state.layout import Buffers, open_world
from fiefdom.engine.view.build import add_details, build_view, new_view

from .base import Agent, DrivenAgent, Driver
from .bots.scripted import NoSettings, ScriptedBot
from .task import Task


def adviser(agent: Agent, task: Task, worlds: int) -> Driver:
    """A driver for an agent of either kind. Its choices need not be the ones that are played."""
    if isinstance(agent, DrivenAgent):
        return agent.driver(task, worlds)
    assert isinstance(agent, ScriptedBot)
    return _BotDriver(agent, task, worlds)


class _BotDriver(Driver):
    def __init__(self, bot: ScriptedBot, task: Task, worlds: int) -> None:
        self._rules, self._settings = task.book.table, list[NDArray[Any]]()
        self._controllers = np.tile(bot.controller(task.book, self._settings), (worlds, task.seats))
        memories = table(bot.Memory or NoSettings, worlds, task.seats, sizes=task.book.sizes)
        self._memories = memories.view(np.uint8).reshape(worlds, task.seats, -1)
        offsets = np.arange(0, memories.nbytes, memories.itemsize).reshape(memories.shape)
        self._controllers["memory"] = memories.ctypes.data + offsets

    def begin(self, pairs: Pairs, streams: NDArray[np.int64]) -> None:
        self._controllers["stream"][pairs] = streams
        self._memories[pairs] = 0

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        actions = np.empty(len(pairs[0]), np.int64)
        _advise(self._rules, worlds.buffers, self._controllers, *pairs, actions)
        return actions


@entry
def _advise(
    rules: NDArray[Any],
    buffers: Buffers,
    controllers: NDArray[Any],
    worlds: NDArray[np.int64],
    seats: NDArray[np.int64],
    actions: NDArray[np.int64],
) -> None:
    view = new_view(rules[0])
    for row in range(len(worlds)):
        world, controller = (
            open_world(rules[0], buffers[worlds[row]]),
            controllers[worlds[row], seats[row]],
        )
        build_view(rules[0], world, seats[row], view)
        if controller.wants_details:
            add_details(rules[0], world, view)
        actions[row] = consult(rules[0], view, controller)
