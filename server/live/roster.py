"""The agents that may be given a seat, by name.

They are the shipped ones, and those that the command line names. A request or a data folder holds
only such a name, so neither can have code or a file loaded.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.base import Agent, Books, DrivenAgent, Driver
from fiefdom.agents.seating import Seating
from fiefdom.agents.shipped import shipped_names
from fiefdom.agents.spec_syntax import read_spec
from fiefdom.agents.specs import make_agent
from fiefdom.agents.task import Task
from fiefdom.agents.users.agent import SeatDriver
from fiefdom.configs.errors import InputError, unknown
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.moves import Move
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.tables.rulebook import Rulebook

MOST_FAULTS = 100  # of one agent, that are told of


class Roster:
    def __init__(self, book: Rulebook, on_fault: Callable[[str], None]) -> None:
        """`on_fault` is told of an agent that has raised. Its seats have then waited."""
        self._book, self._on_fault = book, on_fault
        self._specs = {name: name for name in shipped_names()}
        self._ready: dict[str, Agent] = {}

    @property
    def names(self) -> list[str]:
        return list(self._specs)

    def add(self, specs: Iterable[str]) -> list[str]:
        """Take in the command line's, and return their names."""
        names = []
        for spec in specs:
            parts, shipped = read_spec(spec)
            plain = make_agent(spec).name if shipped else parts.describe(Path(parts.source).name)
            name = parts.label or plain
            same = shipped and name == plain
            if self._specs.setdefault(name, spec) != spec and not same:
                raise InputError(f"two agents are called {name!r}; label one, as in NAME={spec}")
            self.prepare(name)
            names.append(name)
        return names

    def require(self, names: Iterable[str]) -> None:
        """Prepare those that a stored world names."""
        for name in names:
            if name not in self._specs:
                raise InputError(
                    f"this world uses the agent {name!r}, so give its spec again, with --agent"
                )
            self.prepare(name)

    def unwatched(self, name: str) -> Agent:
        agent = self.prepare(name)
        return agent.agent if isinstance(agent, _Watched) else agent

    def prepare(self, name: str) -> Agent:
        """The first call may compile for a minute. Any thread may make it."""
        if name not in self._specs:
            raise InputError(unknown("agent", name, self._specs))
        if name not in self._ready:
            agent = make_agent(self._specs[name])
            _try_out(agent, self._book)
            is_driven = isinstance(agent, DrivenAgent)
            self._ready.setdefault(name, _Watched(agent, self._on_fault) if is_driven else agent)
        return self._ready[name]


def _try_out(agent: Agent, book: Rulebook) -> None:
    """Play a round in a world of its own, so that it is compiled and is known to fit."""
    seating, seats = Seating(Worlds(book, 1), [agent]), book.scenario.players
    seating.start([0], [0], [[0, *[-1] * (seats - 1)]])
    seating.play(np.full((1, seats), WAIT), np.ones(1, bool), until=0)


class _Watched(DrivenAgent):
    """An agent whose faults do not stop the world."""

    def __init__(self, agent: Agent, on_fault: Callable[[str], None]) -> None:
        assert isinstance(agent, DrivenAgent)
        self.agent, self.label, self.name, self._on_fault = agent, agent.label, agent.name, on_fault

    def driver(self, task: Task, worlds: int) -> Driver:
        return _WatchedDriver(self.agent.driver(task, worlds), self._on_fault)


class _WatchedDriver(Driver):
    def __init__(self, driver: Driver, on_fault: Callable[[str], None]) -> None:
        self._driver, self._on_fault, self._faults = driver, on_fault, set[str]()

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        for part in self._parts(pairs):
            try:
                self._driver.begin((pairs[0][part], pairs[1][part]), streams[part], books[part])
            except InputError as error:
                self._report(error)

    def choose(self, worlds: Worlds, pairs: Pairs) -> list[Move]:
        moves: list[Move] = [WAIT] * len(pairs[0])
        for part in self._parts(pairs):
            try:
                chosen = self._driver.choose(worlds, (pairs[0][part], pairs[1][part]))
                moves[part] = chosen if isinstance(chosen, list) else chosen.tolist()
            except InputError as error:
                self._report(error)
        return moves

    def _parts(self, pairs: Pairs) -> list[slice]:
        """Where each seat has an instance of its own, one's fault need not cost the others."""
        if isinstance(self._driver, SeatDriver):
            return [slice(row, row + 1) for row in range(len(pairs[0]))]
        return [slice(None)]

    def _report(self, error: InputError) -> None:
        if str(error) not in self._faults and len(self._faults) < MOST_FAULTS:
            self._faults.add(str(error))
            self._on_fault(f"{error}; the seat waits")
