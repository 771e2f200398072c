"""A user's agent in a process of its own, where its accidents cost it games and nothing more.

A seat whose agent raises, answers nonsense, hangs or dies forfeits, and waits from then on. A hang
or a death also takes the agent's memory of its other games, so a new process is shown those again
from their start. This guards against accidents: it is no sandbox.
"""

import pickle
import threading
import time
import weakref
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.configs.text import printable
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.moves import Move, read_move, vet
from fiefdom.engine.game.waits import Pair
from fiefdom.engine.game.worlds import Pairs, Worlds

from ..base import Books, DrivenAgent, Driver
from ..task import Task
from ..users.agent import each_pair, inputs_for
from .host import BROKEN, MAX_CAUSE_LENGTH, MISNAMED, Result, UserCode, precompile
from .processes import HungError, LostError, Process

# An agent forfeits the rest of a chunk once it has lost its process this many times in it.
LOSSES_IN_A_ROW = 3
LOSSES_IN_A_CHUNK = 16
HANGS_WITHOUT_A_MOVE = 6  # or all its games, if it has never answered a move
MAX_HISTORY_BYTES = 256 * 2**20  # compressed, for one agent in one chunk
MAX_SECONDS = 86_400

_running: dict["weakref.ref[IsolatedAgent]", None] = {}  # the longest unused comes first
_lock = threading.Lock()


class _MisnamedError(LostError):
    pass


@dataclass(frozen=True)
class Isolation:
    """The terms on which a user's agent runs."""

    move_seconds: float  # for one call of the agent's `act` method, of any form
    log: Path  # a file, to which its output is added
    start_seconds: float = 60  # for importing it, and for making each instance
    processes: int = 16  # beyond this many in one program, idle ones are closed

    def __post_init__(self) -> None:
        for name in ("move_seconds", "start_seconds"):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not 0 < value <= MAX_SECONDS:
                raise InputError(f"{name} must be over 0 and at most {MAX_SECONDS}, not {value!r}")


class IsolatedAgent(DrivenAgent):
    """It plays one chunk of games at a time, and keeps its process from one to the next."""

    def __init__(self, code: UserCode, isolation: Isolation) -> None:
        self.code, self.isolation = code, isolation
        self.form = ""  # known once it has loaded, as is the next
        self.map_radius: int | None = None
        self.forfeits: dict[Pair, str] = {}
        self.has_moved, self.hangs = False, 0
        self.slowest_move = 0.0  # in seconds, of those that it answered
        self.hopeless = ""  # why it is never started again
        self._process: Process | None = None
        self._drivers: weakref.WeakSet[Driver] = weakref.WeakSet()

    def driver(self, task: Task, worlds: int) -> Driver:
        return _IsolatedDriver(self, task, worlds)

    def vet(self) -> None:
        """Refuse a spec that names no agent. Code that is merely broken is left to forfeit."""
        try:
            if self.code.vetted:
                self._load().close()
        except _MisnamedError as error:
            raise InputError(printable(f"unknown entrant {self.name}: {error}")) from None
        except LostError:
            pass

    def take_forfeits(self) -> dict[Pair, str]:
        """The causes of the forfeits since the last call, by world and seat."""
        forfeits, self.forfeits = self.forfeits, {}
        return forfeits

    def close(self) -> None:
        """End the process. Another starts if the agent plays again."""
        process, self._process = self._process, None
        if process:
            process.close()

    def process_for(self, driver: Driver) -> Process:
        """A process with the agent loaded. Raises `LostError` if it will not load."""
        if self.hopeless:
            raise LostError(self.hopeless)
        self._close_idle_processes(driver)
        if self._process is None or not self._process.alive:
            try:
                self._process = self._load()
            except LostError as error:
                self.hopeless = self.hopeless if self.form else str(error)
                raise
        if self.hopeless:  # another thread has ended its run while it loaded
            self.close()
            raise LostError(self.hopeless)
        return self._process

    def _load(self) -> Process:
        process = Process(self.isolation.log)
        process.request(self.isolation.start_seconds, "load", self.code)
        form, detail = process.reply("to load")
        if form in (BROKEN, MISNAMED):
            process.close()
            raise _MisnamedError(detail) if form == MISNAMED else LostError(detail)
        self.form, self.map_radius = form, detail
        return process

    def _close_idle_processes(self, driver: Driver) -> None:
        """An agent is idle once nothing holds a driver that it has played for."""
        with _lock:
            self._drivers.add(driver)
            for reference in [one for one in _running if one() in (None, self)]:
                del _running[reference]
            others = [agent for one in _running if (agent := one()) and agent._process]
            idle = [agent for agent in others if not agent._drivers]
            for agent in idle[: max(0, len(others) + 1 - self.isolation.processes)]:
                agent.close()
            _running[weakref.ref(self)] = None


class _Call(NamedTuple):
    number: int
    method: str  # "begin" or "choose"
    pairs: Pairs
    data: bytes  # the pairs and what they were given, pickled


class _IsolatedDriver(Driver):
    def __init__(self, agent: IsolatedAgent, task: Task, worlds: int) -> None:
        self.agent, self.task, self.world_count = agent, task, worlds
        self.process: Process | None = None  # one that has seen all of `history`
        self.history: list[_Call] = []  # with compressed data
        self.history_bytes = self.calls = self.losses = self.losses_in_a_row = 0
        self.playing: dict[Pair, int] = {}  # the number of the call that began each seat's game
        self.worlds: Worlds | None = None

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        self.playing |= dict.fromkeys(each_pair(pairs), self.calls)
        self._ask("begin", pairs, streams, books)

    def choose(self, worlds: Worlds, pairs: Pairs) -> list[Move]:
        self.worlds, answers = worlds, {}
        rows = [row for row, pair in enumerate(each_pair(pairs)) if pair in self.playing]
        if rows:
            asked = pairs[0][rows], pairs[1][rows]
            seen = inputs_for(self.agent.form, self.agent.map_radius, worlds, asked)
            answers = self._ask("choose", asked, *seen)
        return [self._vetted(worlds, pair, answers.get(pair, WAIT)) for pair in each_pair(pairs)]

    def _vetted(self, worlds: Worlds, pair: Pair, answer: Result) -> Move:
        try:
            vet(worlds, *pair, move := read_move(self.task.book, answer))
        except InputError as error:
            self._forfeit([pair], str(error)[:MAX_CAUSE_LENGTH])
            return WAIT
        return move

    def _ask(self, method: str, pairs: Pairs, *columns: Any) -> dict[Pair, Result]:
        """An answer for each seat that does not forfeit, however many processes it takes."""
        call = _Call(self.calls, method, pairs, pickle.dumps((*pairs, *columns)))
        self.calls += 1
        seats, actions = list(each_pair(pairs)), dict[Pair, Result]()
        while any(pair in self.playing and pair not in actions for pair in seats):
            self._try(call, actions)
        self._remember(call)
        return {pair: actions[pair] for pair in seats if pair in self.playing}

    def _try(self, call: _Call, actions: dict[Pair, Result]) -> None:
        """Add to `actions`, until all have one or the process is lost."""
        try:
            if self.process is None:
                self._open()
                for past in self.history:
                    list(self._run(past._replace(data=zlib.decompress(past.data))))
            for pair, action in self._run(call):
                if pair not in actions:
                    actions[pair], self.losses_in_a_row = action, 0
                    self.agent.has_moved |= call.method == "choose"
        except LostError as error:
            self._count_loss(error)

    def _open(self) -> None:
        self._drop_finished_games()
        process = self.agent.process_for(self)
        precompile(self.agent.form, self.task)
        process.request(self.agent.isolation.start_seconds, "open", self.task, self.world_count)
        process.reply("to start")
        self.process = process

    def _run(self, call: _Call) -> Iterator[tuple[Pair, Result]]:
        """Put a call to the process, for those of its seats that are still in the same game."""
        seats, terms = list(each_pair(call.pairs)), self.agent.isolation
        moves = call.method == "choose"
        rows = [n for n, pair in enumerate(seats) if self.playing.get(pair, np.inf) <= call.number]
        if not rows:
            return
        assert self.process is not None
        seconds = terms.move_seconds if moves else terms.start_seconds
        self.process.request(seconds, call.method, call.data, rows)
        waiting = [seats[row] for row in reversed(rows)]
        while waiting:
            began = time.perf_counter()
            try:
                results: list[Result] = self.process.reply("for a move" if moves else "to start")
            except LostError as error:
                together = moves and self.agent.form == "act_batch"
                self._forfeit(waiting if together else waiting[-1:], str(error))
                raise
            if moves:
                self.agent.slowest_move = max(self.agent.slowest_move, time.perf_counter() - began)
            for result in results:
                pair = waiting.pop()
                if isinstance(result, str):
                    self._forfeit([pair], result)
                yield pair, WAIT if isinstance(result, str) else result

    def _count_loss(self, error: LostError) -> None:
        agent, opened, self.process = self.agent, self.process is not None, None
        self.losses += 1
        self.losses_in_a_row += 1
        agent.hangs += isinstance(error, HungError)
        if not agent.has_moved and agent.hangs >= HANGS_WITHOUT_A_MOVE:
            agent.hopeless = str(error)
        spent = self.losses_in_a_row >= LOSSES_IN_A_ROW or self.losses >= LOSSES_IN_A_CHUNK
        if spent or not opened or agent.hopeless or self.history_bytes > MAX_HISTORY_BYTES:
            self._drop_finished_games()
            self._forfeit(list(self.playing), str(error))

    def _forfeit(self, pairs: list[Pair], cause: str) -> None:
        for pair in pairs:
            del self.playing[pair]
            self.agent.forfeits[pair] = cause

    def _drop_finished_games(self) -> None:
        """A seat that has its rank has nothing left to forfeit."""
        if self.worlds is not None:
            ranks = self.worlds.table("players")["rank"]
            self.playing = {pair: call for pair, call in self.playing.items() if not ranks[pair]}

    def _remember(self, call: _Call) -> None:
        if self.history_bytes > MAX_HISTORY_BYTES:
            self.history.clear()
        else:
            self.history.append(call._replace(data=zlib.compress(call.data, 1)))
            self.history_bytes += len(self.history[-1].data)
