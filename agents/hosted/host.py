"""The program that a user's agent runs in. It is sent what the agent may see, and never a world.

Requests come as pickles. Each reply is a line of JSON: a list with a result for each of the next
seats, which is an action, an exact order, or as text the cause of a forfeit.
"""

import faulthandler
import json
import os
import pickle
import random
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.moves import read_move
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.tables.rulebook import CACHED_RULEBOOKS, Rulebook
from fiefdom.orders import Upgrade

from ..base import AgentError
from ..rollouts import roll_out
from ..task import Task
from ..users.agent import SeatDriver, UserAgent, describe_fault, each_pair
from ..users.modules import ImportedAgent

READY = b"fiefdom is ready\n"  # whatever comes before this line is no reply
GRACE_SECONDS = 3  # past its deadline, a process that nobody has ended ends itself
MAX_CAUSE_LENGTH = 200
BROKEN = "broken"  # its code does not run
MISNAMED = "misnamed"  # it runs, and has no such class or parameter

Result = int | dict[str, Any] | str


@dataclass(frozen=True)
class UserCode:
    """Where to find a user's agent."""

    source: Path | str | bytes  # a file in `home`, a module, or a pickled object with its options
    class_name: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)  # more options: files in `home`
    vetted: bool = False  # whether a class that is missing is the organiser's slip, not a forfeit
    home: Path | None = None  # the folder that its files are unpacked in

    def load(self) -> UserAgent:
        """Run the code in this process."""
        if isinstance(self.source, bytes):
            return UserAgent(*pickle.loads(self.source))
        home = self.home or Path()
        options = self.options | {key: str(home / path) for key, path in self.paths.items()}
        if isinstance(self.source, Path):
            return ImportedAgent(home / self.source, self.class_name, options)
        if self.home:
            sys.path.insert(0, str(home))
        return ImportedAgent(self.source, self.class_name, options)


def serve() -> None:
    """Answer requests until the parent is gone."""
    incoming, outgoing = _take_pipes()
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    try:
        outgoing.write(b"\n" + READY)
        outgoing.flush()
        host = _Host()
        while True:
            seconds, method, arguments = pickle.loads(requests.get())
            for results in _watched(getattr(host, method)(*arguments), seconds):
                outgoing.write(json.dumps(results).encode() + b"\n")
                outgoing.flush()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)  # without waiting for threads that the agent has started


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes from the agent: its input is empty, and its output goes to the log."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _listen(incoming: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it ends."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        os._exit(0)


def _watched(replies: Iterator[list[Any]], seconds: float) -> Iterator[list[Any]]:
    """A loop in C stops `_listen` from running, but not faulthandler's timer.

    The timer is slow to set, so it is set at most once a second.
    """
    set_at = -np.inf
    while True:
        if time.monotonic() > set_at + 1:
            set_at = time.monotonic()
            faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True, file=2)
        if (results := next(replies, None)) is None:
            faulthandler.cancel_dump_traceback_later()
            return
        yield results


class _Host:
    """Its public methods are the requests."""

    home: Path | None
    agent: UserAgent
    driver: Any

    def load(self, code: UserCode) -> Iterator[list[Any]]:
        """The reply is its form and map radius, or else `BROKEN` or `MISNAMED` and the cause."""
        self.home = code.home
        os.chdir(code.home or ".")
        _seed_libraries(0)
        try:
            self.agent = code.load()
        except (Exception, SystemExit) as error:
            ran = isinstance(error, InputError) and not isinstance(error, AgentError)
            yield [MISNAMED if ran else BROKEN, self._cause(error)]
        else:
            yield [self.agent.form, self.agent.map_radius]

    def open(self, task: Task, worlds: int) -> Iterator[list[Any]]:
        precompile(self.agent.form, task)
        self.driver = self.agent.driver(task, worlds)
        yield []

    def begin(self, call: bytes, rows: list[int]) -> Iterator[list[Result]]:
        pairs, [streams, books] = _select(call, rows)
        _seed_libraries(int(streams[0]))
        for row in range(len(rows)):
            one = slice(row, row + 1)
            own = (pairs[0][one], pairs[1][one]), streams[one], books[one]
            yield [self._attempt(self.driver.begin, *own)]

    def choose(self, call: bytes, rows: list[int]) -> Iterator[list[Result]]:
        pairs, seen = _select(call, rows)
        if isinstance(self.driver, SeatDriver):
            for row in zip(each_pair(pairs), *seen, strict=True):
                yield [self._attempt(self._move_of, *row)]
            return
        try:
            answers = self.driver.answers(pairs, *seen)
        except (Exception, SystemExit) as error:
            yield [self._cause(error)] * len(rows)
        else:
            yield [self._attempt(self._move, one) for one in answers]

    def _move_of(self, *row: Any) -> Result:
        return self._move(self.driver.answer(*row))

    def _move(self, answer: object) -> Result:
        move = read_move(self.driver.task.book, answer)
        return move if isinstance(move, int) else move.model_dump(mode="json")

    def _attempt(self, function: Callable[..., Result | None], *arguments: Any) -> Result:
        try:
            return function(*arguments) or WAIT
        except (Exception, SystemExit) as error:
            return self._cause(error)

    def _cause(self, error: BaseException) -> str:
        """One short line, which reads the same on every machine. The log gets the traceback."""
        traceback.print_exception(error, file=sys.__stderr__)
        text = describe_fault(error)
        if hasattr(self, "agent"):
            text = text.removeprefix(f"agent {self.agent.label}: ")
        if self.home:
            text = text.replace(f"{self.home}{os.sep}", "")
        text = re.sub(r" at 0x[0-9a-fA-F]+|fiefdom_agent_\w+\.", "", text)
        text, half = " ".join(text.split()), MAX_CAUSE_LENGTH // 2  # its end has the line's number
        return text if len(text) <= MAX_CAUSE_LENGTH else f"{text[:half]} ... {text[-half:]}"


def precompile(form: str, task: Task) -> None:
    """Compile what a planning agent calls, so that none of it counts against a timed move.

    A referee does this first, with no limit. The agent's own process then finds it cached.
    """
    if form == "act_knowledge":
        _plan_once(task.book)


@lru_cache(maxsize=CACHED_RULEBOOKS)
def _plan_once(book: Rulebook) -> None:
    """In the game itself, since each size class is compiled apart."""
    worlds = Worlds(book.for_game(0), 1)
    worlds.start([0], [0])
    world = World.within(worlds, 0).knowledge(0).imagine(0)
    world.refusal(0, Upgrade(city=world.view(0).city.place, building=book.buildings[0]))
    world.clone().advance(1)
    world.clone().step()
    roll_out(world, steps=1)


def _select(call: bytes, rows: list[int]) -> tuple[Pairs, list[Any]]:
    """The seats of a call that are still to be played, and their rows of each of its columns."""
    worlds, seats, *columns = (
        column[rows] if isinstance(column, np.ndarray) else [column[row] for row in rows]
        for column in pickle.loads(call)
    )
    return (np.asarray(worlds), np.asarray(seats)), columns


def _seed_libraries(seed: int) -> None:
    """So that an agent which ignores its own seed still plays the same on every worker."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
