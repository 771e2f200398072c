"""Users' own agents, in their four forms: `act`, `act_view`, `act_knowledge` and `act_batch`."""

import copy
import gc
import io
import sys
import sysconfig
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.engine.features.planes import RADIUS, plane_shape
from fiefdom.engine.game.moves import Move, read_move, vet
from fiefdom.engine.game.view_values import view_of
from fiefdom.engine.game.waits import Pair
from fiefdom.engine.game.world import Knowledge
from fiefdom.engine.game.worlds import Pairs, Worlds
from fiefdom.engine.tables.rulebook import Rulebook

from ..base import AgentError, Books, DrivenAgent, Driver
from ..task import Task

FORMS = ("act_batch", "act_knowledge", "act_view", "act")  # an agent's first is the one used
_READERS: dict[str, tuple[Callable[[Worlds, int, int], object], ...]] = {
    "act_knowledge": (Knowledge.of, view_of),
    "act_view": (view_of,),
}


def form_of(candidate: object) -> str | None:
    return next((form for form in FORMS if callable(getattr(candidate, form, None))), None)


def map_radius_of(agent: object) -> int | None:
    """How far the planes reach that a user's class or instance asks for, if it asks for any."""
    wanted = getattr(agent, "observation", None)
    asks = isinstance(wanted, str) and wanted == "map"
    return getattr(agent, "map_radius", RADIUS) if asks else None


class UserAgent(DrivenAgent):
    """A class, which is made with `options`; or an instance, which is copied and never played."""

    def __init__(self, source: Any, options: dict[str, Any]) -> None:
        self.source, self.options = source, options
        self.label = self.name = (source if isinstance(source, type) else type(source)).__name__
        form = form_of(source)
        if form is None:
            raise InputError(f"{source!r:.80} is no agent: it has none of {', '.join(FORMS)}")
        self.form = form

    @property
    def map_radius(self) -> int | None:
        return map_radius_of(self.source)

    def driver(self, task: Task, worlds: int) -> Driver:
        if self.map_radius is not None:
            try:
                plane_shape(task.scenario, self.map_radius)
            except InputError as error:  # not an `AgentError`, since no game has been touched
                raise InputError(f"agent {self.label}: {error}") from None
        if self.form == "act_batch":
            return BatchDriver(self, task, worlds)
        return SeatDriver(self, task)

    def make(self, task: Task, seed: int) -> Any:
        """An instance that is ready to play."""
        fresh: Callable[[], Any] = partial(copy_agent, self.source)
        if isinstance(self.source, type):
            fresh = partial(self.source, **self.options)
        with self.blamed():
            instance = fresh()
            if hasattr(instance, "setup"):
                instance.setup(task)
            if hasattr(instance, "reset"):
                instance.reset(seed)
            if map_radius_of(instance) != self.map_radius:
                raise InputError("set `observation` and `map_radius` on the class, not in a method")
        return instance

    def call(self, instance: Any, seen: Sequence[Any], *more: Any) -> Any:
        """Call its method with what `inputs_for` gave. Planes join the features, if it has any."""
        if self.map_radius is not None and self.form not in _READERS:
            features, masks, planes = seen
            seen = {"observation": features, "map": planes}, masks
        return getattr(instance, self.form)(*seen, *more)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name the agent, and the line of its own code, in whatever goes wrong."""
        try:
            yield
        except (Exception, SystemExit) as error:
            raise AgentError(f"agent {self.label}: {describe_fault(error)}") from error


def copy_agent(agent: Any) -> Any:
    """A deep copy, which shares the agent's Stable-Baselines3 models and open files.

    Each seat gets one, so that no game leaves a trace in another. Playing does not change such a
    model, and it holds its environments, buffers and logs.
    """
    try:
        return copy.deepcopy(agent, _stand_ins(agent))
    except (TypeError, RuntimeError, copy.Error) as error:
        raise InputError(
            f"it cannot be copied for each seat ({error!s:.120}); give its class in its place, "
            "or a __deepcopy__ that shares that part"
        ) from error


def _stand_ins(agent: Any) -> dict[int, Any]:
    """By id: what takes the place of the parts that `deepcopy` would refuse, or need not copy."""
    algorithm = _loaded("stable_baselines3.common.base_class", "BaseAlgorithm")
    tensor, stand_ins, seen, parts = _loaded("torch", "Tensor"), {}, {id(agent)}, [agent]
    for part in parts:
        if isinstance(part, (*algorithm, io.TextIOWrapper, io.BufferedWriter)):
            stand_ins[id(part)] = part
        elif isinstance(part, tensor):
            if not part.is_leaf:  # left by a forward pass, with its graph
                stand_ins[id(part)] = part.detach().clone()
        elif not isinstance(part, type | ModuleType | FunctionType):
            inner = {id(one): one for one in gc.get_referents(part) if gc.is_tracked(one)}
            parts += [one for key, one in inner.items() if key not in seen]
            seen.update(inner)
    return stand_ins


def _loaded(module: str, name: str) -> tuple[Any, ...]:
    """A class, for `isinstance`. If its module was never imported, nothing is one."""
    return (getattr(sys.modules[module], name),) if module in sys.modules else ()


def describe_fault(error: BaseException) -> str:
    """The error, with the innermost line that is the user's own and not a library's."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_library(frame.filename)]
    frame = (own or frames)[-1]
    where = "" if isinstance(error, SyntaxError) else f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{where}"


def is_library(file: str | Path) -> bool:
    """Whether a file or folder is installed, and so no work of the user's."""
    path, folders = Path(file), (Path(__file__).parents[1], sysconfig.get_path("stdlib"))
    if str(file).startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts):
        return True
    return any(path.is_relative_to(folder) for folder in folders)


def inputs_for(form: str, map_radius: int | None, worlds: Worlds, pairs: Pairs) -> tuple[Any, ...]:
    """All that an agent is shown: a column for each thing, with a row for each seat."""
    planes = () if map_radius is None else (worlds.planes(pairs, map_radius),)
    if readers := _READERS.get(form):
        return *([read(worlds, *pair) for pair in each_pair(pairs)] for read in readers), *planes
    return *worlds.observe(pairs)[:2], *planes


def each_pair(pairs: Pairs) -> Iterator[Pair]:
    return zip(pairs[0].tolist(), pairs[1].tolist(), strict=True)


class UserDriver(Driver):
    def __init__(self, agent: UserAgent, task: Task) -> None:
        self.agent, self.task = agent, task

    def choose(self, worlds: Worlds, pairs: Pairs) -> list[Move]:
        seen = inputs_for(self.agent.form, self.agent.map_radius, worlds, pairs)
        with self.agent.blamed():
            moves = [read_move(self.task.book, answer) for answer in self.answers(pairs, *seen)]
            for pair, move in zip(each_pair(pairs), moves, strict=True):
                vet(worlds, *pair, move)
        return moves

    @abstractmethod
    def answers(self, pairs: Pairs, *seen: Any) -> list[Any]:
        """What the agent says for each seat, which may be no move."""


class SeatDriver(UserDriver):
    """One instance for each seat and game."""

    def __init__(self, agent: UserAgent, task: Task) -> None:
        super().__init__(agent, task)
        self.instances: dict[Pair, Any] = {}

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        for pair, stream, book in zip(each_pair(pairs), streams.tolist(), books, strict=True):
            self.instances[pair] = self.agent.make(Task(book), stream)

    def answers(self, pairs: Pairs, *seen: Any) -> list[Any]:
        return [self.answer(*row) for row in zip(each_pair(pairs), *seen, strict=True)]

    def answer(self, pair: Pair, *seen: Any) -> Any:
        return self.agent.call(self.instances[pair], seen)


class BatchDriver(UserDriver):
    """One instance for all its seats in a scenario, and in that scenario's variants.

    `ids` tells the seats apart, and `first` marks a new game.
    """

    def __init__(self, agent: UserAgent, task: Task, worlds: int) -> None:
        super().__init__(agent, task)
        self.instances: list[Any] = []
        self._books: list[Rulebook] = []  # by instance
        self._serving = np.zeros(worlds, np.int64)  # by world: its instance
        self.first = np.zeros((worlds, task.seats), bool)

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        for world, stream, book in zip(pairs[0].tolist(), streams.tolist(), books, strict=True):
            if book.origin not in self._books:
                self.instances.append(self.agent.make(Task(book.origin), stream))
                self._books.append(book.origin)
            self._serving[world] = self._books.index(book.origin)
        self.first[pairs] = True

    def answers(self, pairs: Pairs, *seen: Any) -> list[Any]:
        ids, first = pairs[0] * self.task.seats + pairs[1], self.first[pairs]
        self.first[pairs] = False
        serving, answers = self._serving[pairs[0]], dict[int, Any]()
        for index in np.unique(serving).tolist():
            rows = np.flatnonzero(serving == index)
            own = [column[rows] for column in seen]
            given = self.agent.call(self.instances[index], own, ids[rows], first[rows])
            is_row = isinstance(given, list | tuple) or getattr(given, "ndim", 0) > 0
            if not is_row or len(given) != len(rows):
                raise InputError(f"act_batch must return {len(rows)} actions, not {given!r:.60}")
            answers.update(zip(rows.tolist(), given, strict=True))
        return [answers[row] for row in range(len(ids))]
