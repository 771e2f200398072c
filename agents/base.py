"""What an agent is. The engine calls a `ScriptedBot`, and Python drives all others."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.engine.game.moves import Move
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.tables.rulebook import Rulebook

from .task import Task

Books = Sequence[Rulebook]  # by pair


class AgentError(InputError):
    """A user's agent raised, or answered with something that is no action."""


class Parameter(NamedTuple):
    """Weights in an agent's content. Stored tournaments have hashed them under this name."""

    values: NDArray[np.float64]


class Agent:
    """A recipe for a player. It holds no game's state, so one can fill any number of seats."""

    label: str  # what results call it
    name: str  # what it is: a versioned name or a path, with its parameters

    def content(self) -> object:
        """All that decides how it plays. Agents with the same content are the same entrant."""
        return type(self), {k: v for k, v in vars(self).items() if k not in ("label", "name")}

    def __repr__(self) -> str:
        return f"<Agent {self.label}>"


class Driver(ABC):
    """Plays one agent's seats in some worlds, and keeps what it remembers of each game."""

    @abstractmethod
    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        """These seats start new games, by these books, with these seeds for their own draws."""

    @abstractmethod
    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64] | list[Move]:
        """An action for each of these seats, which are all to move; or a vetted move for each."""


class DrivenAgent(Agent, ABC):
    """A policy, or a user's class."""

    @abstractmethod
    def driver(self, task: Task, worlds: int) -> Driver:
        """A driver for this many worlds. Raises `InputError` if the agent cannot play `task`."""
