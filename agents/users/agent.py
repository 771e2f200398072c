"""Users' own agents, in their four forms: `act`, `act_view`, `act_knowledge` and `act_batch`."""

import copy
import gc
import io
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError
from fiefdom.engine.game.view_values import view_of
from fiefdom.engine.game.world import Knowledge
from fiefdom.engine.game.worlds import Pairs, Worlds

from ..base import AgentError, DrivenAgent, Driver
from ..task import Task

Pair = tuple[int, int]  # a world and a seat
FORMS = ("act_batch", "act_knowledge", "act_view", "act")  # an agent's first is the one used
_READERS: dict[str, tuple[Callable[[Worlds, int, int], object], ...]] = {
    "act_knowledge": (Knowledge.of, view_of),
    "act_view": (view_of,),
}


def form_of(candidate: object) -> str | None:
    return next((form for form in FORMS if callable(getattr(candidate, form, None))), None)


class UserAgent(DrivenAgent):
    """A class, which is made with `options`; or an instance, which is copied and never played."""

    reads_rules = True

    def __init__(self, source: Any, options: dict[str, Any]) -> None:
        self.source, self.options = source, options
        self.label = self.name = (source if isinstance(source, type) else type(source)).__name__
        form = form_of(source)
        if form is None:
            raise InputError(f"{source!r:.80} is no agent: it has none of {', '.join(FORMS)}")
        self.form = form

    def driver(self, task: Task, worlds: int) -> Driver:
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
        return instance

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


def inputs_for(form: str, worlds: Worlds, pairs: Pairs) -> tuple[Any, ...]:
    """All that an agent is shown: a column for each of its method's arguments, a row a seat."""
    if readers := _READERS.get(form):
        return tuple([read(worlds, *pair) for pair in each_pair(pairs)] for read in readers)
    return worlds.observe(pairs)[:2]


def each_pair(pairs: Pairs) -> Iterator[Pair]:
    return zip(pairs[0].tolist(), pairs[1].tolist(), strict=True)


class SeatDriver(Driver):
    """One instance for each seat and game."""

    def __init__(self, agent: UserAgent, task: Task) -> None:
        self.agent, self.task = agent, task
        self.instances: dict[Pair, Any] = {}

    def begin(self, pairs: Pairs, streams: NDArray[np.int64]) -> None:
        for pair, stream in zip(each_pair(pairs), streams.tolist(), strict=True):
            self.instances[pair] = self.agent.make(self.task, stream)

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        rows = zip(each_pair(pairs), *inputs_for(self.agent.form, worlds, pairs), strict=True)
        with self.agent.blamed():
            return np.array([self.action(*row) for row in rows], np.int64)

    def action(self, pair: Pair, *seen: Any) -> int:
        return self.task.book.action_index(getattr(self.instances[pair], self.agent.form)(*seen))


class BatchDriver(Driver):
    """One instance for all its seats. `ids` tells them apart, and `first` marks a new game."""

    def __init__(self, agent: UserAgent, task: Task, worlds: int) -> None:
        self.agent, self.task = agent, task
        self.instance: Any = None
        self.first = np.zeros((worlds, task.seats), bool)

    def begin(self, pairs: Pairs, streams: NDArray[np.int64]) -> None:
        if self.instance is None and len(streams):
            self.instance = self.agent.make(self.task, int(streams[0]))
        self.first[pairs] = True

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        seen = inputs_for(self.agent.form, worlds, pairs)
        with self.agent.blamed():
            answers = self.answers(pairs, *seen)
            return np.array([worlds.book.action_index(answer) for answer in answers], np.int64)

    def answers(self, pairs: Pairs, *seen: Any) -> list[Any]:
        """What the agent says for each seat, which may be no action."""
        ids, first = pairs[0] * self.task.seats + pairs[1], self.first[pairs]
        self.first[pairs] = False
        answers = self.instance.act_batch(*seen, ids, first)
        is_row = isinstance(answers, list | tuple) or getattr(answers, "ndim", 0) > 0
        if not is_row or len(answers) != len(ids):
            raise InputError(f"act_batch must return {len(ids)} actions, not {answers!r:.60}")
        return list(answers)
