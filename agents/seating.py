"""Worlds with agents in their seats. Environments and matches all play through this."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.moves import Move, submit
from fiefdom.engine.game.positions import Position
from fiefdom.engine.game.waits import Pair, Waits
from fiefdom.engine.game.worlds import NO_PAIRS, Observations, Pairs, Worlds
from fiefdom.engine.jit.formats import format_of
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.jit.records import copy_record, table
from fiefdom.engine.round.controllers import Controller
from fiefdom.engine.state.rules import NEVER
from fiefdom.engine.state.seed_sequence import fill, new_pool, next_stream
from fiefdom.engine.state.seeds import seat_streams

from .base import Agent, DrivenAgent, Driver
from .bots.scripted import ScriptedBot
from .specs import caretaker_of
from .task import Task
from .users.agent import each_pair

LEARNER = -1  # in an assignment: a seat whose actions the caller supplies
STRETCH_STEPS = 256  # compiled code cannot be interrupted, so it plays only this far at a time


def assign_around(
    seats: int, seat: int, central: int, others: Sequence[int], turn: int
) -> list[int]:
    """`central` takes `seat`. The seats after it take `others` in a cycle, from `turn`."""
    rest = [others[(turn + step) % len(others)] for step in range(seats - 1)]
    cut = len(rest) - seat % seats
    return [*rest[cut:], central, *rest[:cut]]


class Seating:
    """An assignment says, for each seat of a game, which of `agents` plays it, by index."""

    def __init__(self, worlds: Worlds, agents: Sequence[Agent]) -> None:
        self.worlds, shape = worlds, (len(worlds), worlds.book.scenario.players)
        self.agents: list[Agent] = []
        self.assignment = np.full(shape, LEARNER)  # as each game began
        self.sitting = self.assignment.copy()  # and now that seats have changed hands
        self.controllers = table(Controller, *shape)
        self.waits = Waits(worlds)
        self._drivers: dict[int, Driver] = {}  # by agent
        self._memories: dict[int, NDArray[np.uint8]] = {}  # by agent, then world and seat
        self._link(())
        for agent in agents:
            self.enrol(agent)
        caretakers = enumerate(caretaker_of(book.scenario) for book in worlds.rulebooks.books)
        self._caretakers = {book: self.enrol(agent) for book, agent in caretakers if agent}

    @property
    def plays_unaided(self) -> bool:
        """Whether every seat is a learner's or a compiled routine's, and stays so."""
        return not self._drivers and not self._caretakers

    def enrol(self, agent: Agent) -> int:
        """Add to `agents`. If the agent cannot play this scenario, nothing changes."""
        index = len(self.agents)
        if isinstance(agent, DrivenAgent):
            self._drivers[index] = agent.driver(Task(self.worlds.book.origin), len(self.worlds))
        self._add_blank_controllers(agent)
        if isinstance(agent, ScriptedBot) and agent.Memory:
            size = format_of(agent.Memory, self.worlds.book.sizes).itemsize
            self._memories[index] = np.zeros((*self.assignment.shape, size), np.uint8)
        self.agents.append(agent)
        return index

    def dismiss(self, agents: Iterable[int]) -> None:
        """Let go of those of these driven agents that have no part in a game. Their names stay."""
        seated = np.union1d(self.assignment, self.sitting).tolist()
        for index in {*agents}.difference(seated):
            if isinstance(agent := self.agents[index], DrivenAgent):
                del self._drivers[index]
                self.agents[index] = gone = Agent()
                gone.label, gone.name = agent.label, agent.name

    def start(
        self,
        indices: ArrayLike,
        seeds: ArrayLike,
        assignments: ArrayLike,
        positions: Mapping[int, Position] = {},
    ) -> None:
        """Begin new games, or by world go on from `positions`. Worlds are in ascending order.

        A game stops once none of its learners is alive or, if it has none, once it is over.
        """
        worlds, seeds = np.array(indices, np.int64), np.array(seeds, np.int64)
        self.worlds.start(worlds, seeds)
        for world, position in positions.items():
            self.worlds.resume(world, position.worlds)
            seeds[worlds.searchsorted(world)] = position.seed
        self.assignment[worlds], seats = assignments, self.assignment.shape[1]
        drawn, blanks = self.worlds.drawn, self._blank_controllers
        _assign_seats(worlds, seeds, self.assignment, drawn, blanks, self.sitting, self.controllers)
        if self.waits:
            self.waits.end_in({*worlds.tolist()})
        if self._drivers or self._memories:
            self._begin_seats(np.repeat(worlds, seats), np.tile(np.arange(seats), len(worlds)))

    def hand_over(self, world: int, seat: int, agent: Agent | None) -> None:
        """Until its game ends, let `agent` play a seat, or with None the caller.

        The agent starts with no memory. An inactive player's seat stays with its caretaker.
        """
        if not self.controllers["caretaker"][world, seat]:
            known = [index for index, one in enumerate(self.agents) if one is agent]
            index = LEARNER if agent is None else known[0] if known else self.enrol(agent)
            self._seat(world, [seat], [index])

    def fill(self, world: int, assignment: Sequence[int]) -> None:
        """Give all the seats of a game that is under way to `agents`, until it is over."""
        self._seat(world, range(len(assignment)), assignment)
        self.controllers["watched"][world] = True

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
        for pair in self.waits.waiting() if self.waits else ():
            actions[pair] = WAIT
        if self.plays_unaided:
            return self.worlds.play(self.controllers, actions, pending, until, pairs)
        self._call_caretakers()
        while pending.any():
            self._ask_drivers(actions, self._moving() & pending[:, None])
            self.worlds.play(self.controllers, actions, pending.copy(), until)
            self._call_caretakers()
            pending &= self.running() & (self.worlds.headers["second"] < until)
            pending &= ~(self._moving() & (self.sitting == LEARNER)).any(axis=1)
        return self.worlds.observe(pairs)

    def submit(self, actions: NDArray[np.int64], moves: Iterable[tuple[Pair, Move]]) -> None:
        """Put vetted moves among the `actions` of the round that is played next."""
        for pair, move in moves:
            actions[pair] = submit(self.worlds, *pair, move)
            if isinstance(move, Wait):
                self.waits.begin(pair, move)

    def play_out(self, until: int = NEVER) -> None:
        """Play games that have no learner until each stops, or its clock reaches `until`."""
        pending = self.running() & (self.worlds.headers["second"] < until)
        self.play(np.zeros(self.assignment.shape, np.int64), pending, until)

    def memory_of(self, world: int, seat: int) -> Any:
        """The record in which the scripted bot that has a seat keeps its `Memory`."""
        agent = self.agents[index := self.sitting[world, seat]]
        assert isinstance(agent, ScriptedBot)
        dtype = format_of(agent.Memory, self.worlds.book.sizes)
        return self._memories[index][world, seat].view(dtype)[0]

    def running(self) -> NDArray[np.bool_]:
        """By world: whether a watched seat is still playing."""
        playing = self.worlds.table("players")["rank"][:, :-1] == 0
        return np.asarray((playing & self.controllers["watched"]).any(axis=1))

    def held(self) -> NDArray[np.bool_]:
        """By world and seat: the caller has no say, since a bot has the seat or it is waiting."""
        held: NDArray[np.bool_] = self.sitting != LEARNER
        for pair in self.waits.waiting():
            held[pair] = True
        return held

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_settings"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._link(self.agents)
        # Addresses do not outlast a process, and an unpickled dtype makes calls slow.
        controllers = self.controllers
        self.controllers = self._blank_controllers[self.worlds.drawn[:, None], self.sitting]
        for field in ("watched", "caretaker", "stream"):
            self.controllers[field] = controllers[field]
        for agent in self._memories:
            self._point_at_memories(agent, *np.nonzero(self.sitting == agent))

    def _ask_drivers(self, actions: NDArray[np.int64], asked: NDArray[np.bool_]) -> None:
        """No move is submitted until all have been chosen, so one agent's fault changes nothing."""
        for pair in self.waits.waiting() if self.waits else ():
            asked[pair], actions[pair] = False, WAIT
        moves: list[tuple[Pair, Move]] = []
        for agent, driver in self._drivers.items():
            worlds, seats = np.nonzero(asked & (self.sitting == agent))
            if len(worlds):
                movers = worlds.copy(), seats.copy()
                if isinstance(chosen := driver.choose(self.worlds, movers), list):
                    moves += zip(each_pair(movers), chosen, strict=True)
                else:
                    actions[movers] = chosen
        self.submit(actions, moves)

    def _link(self, agents: Sequence[Agent]) -> None:
        self._settings: list[NDArray[Any]] = []  # kept alive for the controllers
        # By book and agent. The last is LEARNER's.
        self._blank_controllers = table(Controller, len(self.worlds.rulebooks.books), 1)
        for agent in agents:
            self._add_blank_controllers(agent)

    def _add_blank_controllers(self, agent: Agent) -> None:
        books, count = self._blank_controllers.shape
        controllers = table(Controller, books, count + 1)
        controllers[:, :count] = self._blank_controllers
        if isinstance(agent, ScriptedBot):
            for index, book in enumerate(self.worlds.rulebooks.books):
                controllers[index, -2] = agent.controller(book, self._settings)[0]
        self._blank_controllers = controllers

    def _seat(self, world: int, listed: Sequence[int], agents: Sequence[int]) -> None:
        state: Any = self.worlds.open(world)
        seats, controllers = np.array(listed), self.controllers[world]
        watched = controllers["watched"][seats]
        self.sitting[world, seats] = agents
        controllers[seats] = self._blank_controllers[self.worlds.drawn[world], agents]
        controllers["watched"][seats] = watched
        controllers["stream"][seats] = seat_streams(int(state.seed), seats.max() + 1)[seats]
        for seat in listed if self.waits else ():
            self.waits.end((world, seat))
        self._begin_seats(np.full(len(seats), world), seats)

    def _begin_seats(self, worlds: NDArray[np.int64], seats: NDArray[np.int64]) -> None:
        """Tell the agents that now sit in these seats, and wipe their memory of them."""
        for agent, memories in self._memories.items():
            own = self.sitting[worlds, seats] == agent
            memories[worlds[own], seats[own]] = 0
            self._point_at_memories(agent, worlds[own], seats[own])
        for agent, driver in self._drivers.items():
            own = self.sitting[worlds, seats] == agent
            pairs = worlds[own], seats[own]
            driver.begin(pairs, self.controllers["stream"][pairs], self.worlds.books_of(pairs))

    def _point_at_memories(self, agent: int, worlds: NDArray[Any], seats: NDArray[Any]) -> None:
        memories = self._memories[agent]
        offsets = worlds * memories.strides[0] + seats * memories.strides[1]
        self.controllers["memory"][worlds, seats] = memories.ctypes.data + offsets

    def _call_caretakers(self) -> None:
        if not self._caretakers:
            return
        since = self.worlds.table("players")["inactive_second"][:, :-1]
        lapsed = (since <= self.worlds.headers["second"][:, None]) & ~self.controllers["caretaker"]
        for world, seat in np.argwhere(lapsed & self._moving()).tolist():
            self._seat(world, [seat], [self._caretakers[self.worlds.drawn[world]]])
            self.controllers["caretaker"][world, seat] = True

    def _moving(self) -> NDArray[np.bool_]:
        return np.asarray(self.worlds.table("players")["turns_left"][:, :-1] > 0)


@entry
def _assign_seats(
    worlds: NDArray[np.int64],
    seeds: NDArray[np.int64],
    assignment: NDArray[np.int64],
    drawn: NDArray[np.int64],
    blank_controllers: NDArray[Any],
    sitting: NDArray[np.int64],
    controllers: NDArray[Any],
) -> None:
    pool = new_pool()
    for index in range(len(worlds)):
        world, learners = worlds[index], False
        for seat in range(assignment.shape[1]):
            learners |= assignment[world, seat] == LEARNER
        fill(pool, seeds[index])
        for seat in range(assignment.shape[1]):
            agent, controller = assignment[world, seat], controllers[world, seat]
            copy_record(controller, blank_controllers[drawn[world], agent])
            controller.watched = agent == LEARNER or not learners
            controller.stream = next_stream(pool)
            sitting[world, seat] = agent
