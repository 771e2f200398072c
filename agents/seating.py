"""Worlds with agents in their seats. Environments and matches all play through this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.agents.base import Agent, CompiledAgent, DrivenAgent
from fiefdom.agents.task import Task
from fiefdom.engine.minds import Mind, link
from fiefdom.engine.records import table
from fiefdom.engine.rules import NEVER
from fiefdom.engine.seeds import seat_streams
from fiefdom.engine.worlds import NO_PAIRS, Observations, Pairs, Worlds

LEARNER = -1  # in a cast: a seat whose actions the caller supplies


def cast_around(seats: int, seat: int, central: int, others: Sequence[int], turn: int) -> list[int]:
    """A cast with `central` in `seat`. The seats after it take `others` in a cycle, from `turn`."""
    rest = [others[(turn + step) % len(others)] for step in range(seats - 1)]
    return np.roll([central, *rest], seat).tolist()  # type: ignore[no-any-return]


class Seating:
    """A cast says, for each seat of a game, which of `agents` plays it, by index."""

    def __init__(self, worlds: Worlds, agents: Sequence[Agent]) -> None:
        self.worlds, self.agents = worlds, list(agents)
        shape = len(worlds), worlds.book.scenario.players
        self.cast = np.full(shape, LEARNER)
        self.minds = table(Mind, *shape)
        books = worlds.shelf.books
        # By agent and book. The book is None for a driver that serves them all.
        self._drivers = {
            (index, book): agent.driver(Task(books[book or 0]), len(worlds))
            for index, agent in enumerate(agents)
            if isinstance(agent, DrivenAgent)
            for book in (range(len(books)) if agent.reads_rules and len(books) > 1 else [None])
        }
        self._memories = {
            index: table(agent.Memory, *shape).view(np.uint8).reshape(*shape, -1)
            for index, agent in enumerate(agents)
            if isinstance(agent, CompiledAgent) and agent.Memory
        }
        self._link()

    def start(
        self,
        indices: ArrayLike,
        seeds: Sequence[int],
        casts: ArrayLike,
        *,
        nations: ArrayLike | None = None,
        watched: ArrayLike | None = None,
    ) -> None:
        """Begin new games, in worlds that are listed in ascending order.

        A game stops once none of its `watched` seats is alive. By default those are the learners,
        or all seats if it has none.
        """
        worlds, seats = np.array(indices, np.int64), self.cast.shape[1]
        self.worlds.start(worlds, seeds, nations)
        self.cast[worlds] = casts
        cast = self.cast[worlds]
        minds = self._blank_minds[self.worlds.drawn[worlds, None], cast]
        learners = cast == LEARNER
        everyone = ~learners.any(axis=1, keepdims=True)
        minds["watched"] = learners | everyone if watched is None else watched
        if self.agents:
            minds["stream"] = [seat_streams(seed, seats) for seed in seeds]
        self.minds[worlds] = minds
        for index, memories in self._memories.items():
            games, own_seats = np.nonzero(cast == index)
            memories[worlds[games], own_seats] = 0
        self._point_at_memories()
        for key, driver in self._drivers.items():
            games, own_seats = np.nonzero(self._driven_by(*key)[worlds])
            driver.begin((worlds[games], own_seats.copy()), minds["stream"][games, own_seats])

    def play(
        self,
        actions: NDArray[np.int64],
        pending: NDArray[np.bool_],
        until: int = NEVER,
        pairs: Pairs = NO_PAIRS,
    ) -> Observations:
        """Play a round in each pending world, and on until a learner is to move or it stops.

        `actions`, by world and seat, has the learners'. Both arrays are used up.
        """
        if not self._drivers:
            return self.worlds.play(self.minds, actions, pending, until, pairs)
        while pending.any():
            moving = self._moving() & pending[:, None]
            for key, driver in self._drivers.items():
                worlds, seats = np.nonzero(moving & self._driven_by(*key))
                if len(worlds):
                    actions[worlds, seats] = driver.choose(
                        self.worlds, (worlds.copy(), seats.copy())
                    )
            self.worlds.play(self.minds, actions, pending.copy(), until)
            pending &= self.running() & (self.worlds.headers["second"] < until)
            pending &= ~(self._moving() & (self.cast == LEARNER)).any(axis=1)
        return self.worlds.observe(pairs)

    def play_out(self, until: int = NEVER) -> None:
        """Play games that have no learner until each stops, or its clock reaches `until`."""
        pending = self.running() & (self.worlds.headers["second"] < until)
        self.play(np.zeros(self.cast.shape, np.int64), pending, until)

    def running(self) -> NDArray[np.bool_]:
        """By world: whether a watched seat is still playing."""
        playing = self.worlds.table("players")["rank"][:, :-1] == 0
        return np.asarray((playing & self.minds["watched"]).any(axis=1))

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_settings"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._link()
        # Addresses do not outlast a process, and an unpickled dtype makes calls slow.
        minds, self.minds = self.minds, self._blank_minds[self.worlds.drawn[:, None], self.cast]
        for field in ("watched", "stream", "notes"):
            self.minds[field] = minds[field]
        self._point_at_memories()

    def _point_at_memories(self) -> None:
        for index, memories in self._memories.items():
            seats = np.flatnonzero(self.cast == index)
            self.minds["memory"].flat[seats] = memories.ctypes.data + seats * memories.shape[-1]

    def _driven_by(self, agent: int, book: int | None) -> NDArray[np.bool_]:
        seats: NDArray[np.bool_] = self.cast == agent
        return seats if book is None else seats & (self.worlds.drawn[:, None] == book)

    def _moving(self) -> NDArray[np.bool_]:
        return np.asarray(self.worlds.table("players")["turns_left"][:, :-1] > 0)

    def _link(self) -> None:
        self._settings = []  # kept alive, since minds hold their addresses
        books = self.worlds.shelf.books
        self._blank_minds = table(Mind, len(books), len(self.agents) + 1)  # the last is LEARNER's
        for book, minds in zip(books, self._blank_minds, strict=True):
            for mind, agent in zip(minds, self.agents, strict=False):
                if isinstance(agent, CompiledAgent):
                    routine, settings = agent.routine(book)
                    self._settings.append(settings)
                    mind.routine, mind.settings = link(routine, settings)
                    mind.wants_details, mind.may_nap = agent.wants_details, agent.may_nap
