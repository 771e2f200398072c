"""Trained policies as agents."""

import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.configs.errors import InputError, needs_extra, unknown
from fiefdom.configs.schema.base import Settings, validate
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.features.rule_features import GROUP
from fiefdom.engine.game.worlds import Pairs, Worlds

from ..base import Books, DrivenAgent, Driver
from ..task import Task
from .architecture import Architecture
from .compiled import compiled_model
from .files import FORMAT_VERSION, POLICY_FILE, PolicyHeader, is_zip, read_arrays
from .model import MASKED_LOGIT, TRIAL_ROWS, Arrays, Model, Rows
from .sampling import Floats, Streams, draw_actions

CLOSE_CALL = 2e-4  # in probability: many times what single precision's rounding comes to


class PolicyOptions(Settings):
    """What an agent spec may set."""

    deterministic: bool = False
    device: str = "cpu"
    network: str | None = None  # the file or module that has the user's own class


class Review(NamedTuple):
    """What a policy makes of some turns of one seat."""

    probabilities: Floats
    values: Floats  # NaN if it has no critic
    memory: Floats  # after the last of them


class TrainedOn(Protocol):
    def check(self, name: str, task: Task) -> None:
        """Refuse a task whose observations are not what the network learnt from."""


class Policy(DrivenAgent):
    """A network that gives each action a probability.

    Without a `header` it knows how many features and actions it has, but not their names. One that
    is not `masked` learnt that a masked action is a wait, so it still draws them, and waits.
    One that sees the map takes observations as `observation="map"` gives them.
    """

    def __init__(
        self,
        model: Model,
        architecture: Architecture,
        header: PolicyHeader | None,
        options: PolicyOptions,
        *,
        masked: bool = True,
        trained_on: TrainedOn | None = None,
        name: str = "policy",
    ) -> None:
        """`architecture` has any class of the user's where it was really found."""
        self.model, self.architecture, self._trained_on = model, architecture, trained_on
        self.header, self.options, self.masked = header, options, masked
        self.label = self.name = name
        self.features, self.map_radius = model.features, model.map_radius
        side = 2 * self.map_radius + 1 if self.map_radius else 0
        self._plane_shape = len(header.plane_names) if header else 0, side, side
        self._allowed = (
            allowed_actions(header.forbid, header.action_names)
            if header
            else np.ones(model.actions, np.int8)
        )
        # Whether it sees them. Without a header, `setup` finds out.
        self.rule_features = bool(header and header.feature_names[-1].startswith(f"{GROUP}."))
        self.reset(None)

    def driver(self, task: Task, worlds: int) -> Driver:
        self.setup(task)
        return _PolicyDriver(self, worlds, task.seats)

    def content(self) -> object:
        layers, weights = self.model.content()
        names = self.header and (self.header.feature_names, self.header.action_names)
        return layers, weights, names, self._allowed, self.masked, self.options.deterministic

    def setup(self, task: Task) -> None:
        """Raise `InputError` unless the task has this policy's features and actions.

        It sees the rule features if it was trained with them, whatever the scenario says.
        """
        self.rule_features = self.features == len(task.book.names_of_features(True))
        features, actions, planes = self.header.names if self.header else ([], [], [])
        shown = task.book.names_of_features(self.rule_features)
        faults = (
            _misfit("feature", self.features, features, shown),
            _misfit("action", len(self._allowed), actions, task.action_names),
            _misfit("plane", len(planes), planes, task.plane_names) if self.map_radius else "",
        )
        if any(faults):
            reasons = "; ".join(fault for fault in faults if fault)
            raise InputError(f"{self.label} does not fit scenario {task.scenario.name}: {reasons}")
        if self._trained_on:
            self._trained_on.check(self.label, task)

    def reset(self, seed: int | None) -> None:
        """Seed the draws of `act` and `act_batch`, and clear any memory."""
        self._generator, self._memories = np.random.default_rng(seed), dict[Any, Floats]()

    def act(self, observation: Any, action_mask: ArrayLike) -> int:
        """A legal action for one seat, for use in a loop of your own."""
        return int(self.act_batch(_as_one_row(observation), [action_mask])[0])

    def act_batch(
        self, observations: Any, masks: Any, ids: Any = None, first: Any = None
    ) -> NDArray[np.int64]:
        """What `act` would give for each row in turn, from one pass of the network.

        One with memory keeps it by `ids`, or else by row, and clears it where `first` is true.
        """
        if len(shape := np.shape(features_in(observations))) != 2:
            raise InputError(
                f"{self.label} takes a row of {self.features} features for each seat, "
                f"not shape {shape}"
            )
        draws, memory = self._generator.random(shape[0]), self.blank_memory(shape[0])
        keys = range(shape[0]) if ids is None else np.asarray(ids).tolist()
        for row, key in enumerate(keys if memory.size else ()):
            if first is None or not first[row]:
                memory[row] = self._memories.get(key, 0)
        actions = self.pick(observations, masks, draws, memory)
        self._memories.update(zip(keys, memory, strict=True) if memory.size else ())
        return actions

    def probabilities(self, observations: Any, masks: Any) -> Floats:
        """The probability of each action, for one observation or for a row of each.

        To one with memory, the rows are the turns that follow those which `act` was given.
        """
        return self.review(observations, masks, self._memories.get(0)).probabilities

    def values(self, observations: Any) -> Floats:
        """The return that it expects from each observation, or NaN if it has no critic."""
        masks = np.ones((*np.shape(features_in(observations))[:-1], len(self._allowed)), np.int8)
        return self.review(observations, masks, self._memories.get(0)).values

    def review(self, observations: Any, masks: Any, memory: Floats | None = None) -> Review:
        """Go through some turns of one seat, from a `memory` or else from a game's start."""
        rows, shape = self._rows(observations, masks), np.shape(masks)
        count = len(rows.masks)
        before = self.blank_memory(1) if memory is None else memory[None]
        if before.size:
            logits, values = np.empty(rows.masks.shape), np.empty(count)
            for at in range(count):
                turn = self._run(rows.of(slice(at, at + 1)), before, exact=True)
                logits[at : at + 1], values[at : at + 1], before = turn
        else:
            logits, values, _ = self._run(rows, self.blank_memory(count), exact=True)
        chances = _softmax(logits, rows.masks).reshape(shape)
        return Review(chances, values.reshape(shape[:-1]), before[0])

    def pick(
        self, observations: Any, masks: Any, draws: ArrayLike, memory: Floats | None = None
    ) -> NDArray[np.int64]:
        """A legal action for each row, as its draw, a fraction under 1, decides. `memory` moves on.

        Rounding depends on what runs the network, and in PyTorch on the size of the batch. So the
        few calls that are close enough for it to matter are made again in double precision, where
        it is too slight to. A memory would carry the rounding on, so a network with one runs in
        double precision throughout.
        """
        rows, draws = self._rows(observations, masks), np.array(draws, np.float64)
        memory = self.blank_memory(len(draws)) if memory is None else memory
        actions, margins = self._pick(rows, draws, memory, exact=bool(memory.size))
        if self.model.has_exact and not memory.size and (close := margins < CLOSE_CALL).any():
            actions[close] = self._pick(rows.of(close), draws[close], memory[close], exact=True)[0]
        legal = np.reshape(masks, rows.masks.shape)[np.arange(len(actions)), actions]
        return np.where(legal, actions, WAIT)

    def blank_memory(self, *shape: int) -> Floats:
        return np.zeros((*shape, self.model.memory_size))

    def check_outputs(self) -> None:
        """Refuse weights that overflow on plain inputs."""
        features = np.random.default_rng(0).random((TRIAL_ROWS, self.features))
        planes = np.ones((TRIAL_ROWS, *self._plane_shape))
        masks = np.ones((TRIAL_ROWS, len(self._allowed)), np.int8)
        for exact in {False, self.model.has_exact}:
            self._run(Rows(features, planes, masks), self.blank_memory(TRIAL_ROWS), exact=exact)

    def _pick(
        self, rows: Rows, draws: Floats, memory: Floats, *, exact: bool
    ) -> tuple[NDArray[np.int64], Floats]:
        """The actions, and how near each came to being another."""
        logits, _, memory[:] = self._run(rows, memory, valued=False, exact=exact)
        if not self.options.deterministic:
            actions, _, margins = draw_actions(logits, rows.masks, draws)
            return actions, margins
        chances = _softmax(logits, rows.masks)
        return chances.argmax(1), np.diff(np.sort(chances)[:, -2:])[:, 0]

    def _rows(self, observations: Any, masks: Any) -> Rows:
        seen, legal, actions = (
            np.array(features_in(observations), order="C"),
            np.asarray(masks),
            len(self._allowed),
        )
        if seen.shape[-1:] != (self.features,) or legal.shape != (*seen.shape[:-1], actions):
            raise InputError(
                f"{self.label} takes {self.features} features and a mask of {actions} "
                f"actions, not shapes {seen.shape} and {legal.shape}"
            )
        planes: NDArray[Any] = np.empty(0)
        if self.map_radius:
            shape = *seen.shape[:-1], *self._plane_shape
            planes = np.array(
                observations.get("map") if isinstance(observations, Mapping) else None
            )
            if planes.shape != shape:
                raise InputError(
                    f"{self.label} also takes planes of shape {shape}: make the environment with "
                    f'observation="map" and map_radius={self.map_radius}'
                )
        seen = seen.reshape(-1, self.features)
        drawable = ((legal.reshape(-1, actions) != 0) | (not self.masked)) * self._allowed
        planes = planes.reshape(len(seen), *self._plane_shape)
        return Rows(seen, planes, np.ascontiguousarray(drawable))

    def _run(
        self, rows: Rows, memory: Floats, *, exact: bool, valued: bool = True
    ) -> tuple[Floats, Floats, Floats]:
        """The logits, the values or NaN, and the next memory."""
        logits, values, memory = (
            np.full(len(memory), np.nan) if one is None else self._finite(one)
            for one in self.model.run(rows, memory, valued=valued, exact=exact)
        )
        return logits, values, memory

    def _finite(self, outputs: Floats) -> Floats:
        if not (np.abs(outputs) <= np.finfo(np.float32).max).all():
            raise InputError(
                f"{self.label}: its outputs are not finite; "
                "an observation is not, or its weights are large enough to overflow"
            )
        return outputs


class _PolicyDriver(Streams, Driver):
    """One pass of the network serves all its seats, and each seat has its own random numbers."""

    def __init__(self, policy: Policy, worlds: int, seats: int) -> None:
        super().__init__(worlds, seats)
        self.policy, self._memory = policy, policy.blank_memory(worlds, seats)

    def begin(self, pairs: Pairs, streams: NDArray[np.int64], books: Books) -> None:
        self.start(pairs, streams)
        self._memory[pairs] = 0

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        policy, memory = self.policy, self._memory[pairs]
        features, masks, _ = worlds.observe(pairs, policy.rule_features)
        seen = {"observation": features}
        seen |= {"map": worlds.planes(pairs, policy.map_radius)} if policy.map_radius else {}
        actions = policy.pick(seen, masks, self.next(pairs), memory)
        self._memory[pairs] = memory
        return actions


def features_in(observations: Any) -> Any:
    """The features, whether or not they come with planes."""
    return observations.get("observation") if isinstance(observations, Mapping) else observations


def _softmax(logits: Floats, masks: NDArray[np.int8]) -> Floats:
    masked = np.where(masks, logits, MASKED_LOGIT)
    odds = np.exp(masked - masked.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _as_one_row(observation: Any) -> Any:
    if isinstance(observation, Mapping):
        return {key: [part] for key, part in observation.items()}
    return [observation]


def allowed_actions(forbid: Sequence[str], names: Sequence[str]) -> NDArray[np.int8]:
    """A mask of the actions that match none of the patterns, such as "attack:*"."""
    allowed = np.ones(len(names), np.int8)
    for pattern in forbid:
        matches = [fnmatchcase(name, pattern) for name in names]
        if not any(matches):
            kinds = dict.fromkeys(f"{name.partition(':')[0]}:*" for name in names if ":" in name)
            raise InputError(f"forbid: {unknown('action', pattern, [*kinds, *names])}")
        if matches[WAIT]:
            raise InputError(f"forbid: {pattern!r} matches 'wait', which is always allowed")
        allowed[matches] = 0
    return allowed


def load_policy(path: Path, options: dict[str, Any]) -> Policy:
    """The policy of a run folder, a policy file or a Stable-Baselines3 zip."""
    checked = validate(PolicyOptions, options, str(path))
    if path.is_dir():
        if not os.path.exists(path / POLICY_FILE):
            raise InputError(f"{path}: this folder holds neither {POLICY_FILE} nor agent.py")
        path /= POLICY_FILE
    if is_zip(path):
        with needs_extra("train", "a Stable-Baselines3 zip"):
            from .sb3_zip import read_sb3_zip
            from .torch_model import model_of
        network, architecture, masked, inputs = read_sb3_zip(path)
        model = model_of(network, checked.device)
        return Policy(
            model, architecture, None, checked, masked=masked, trained_on=inputs, name=str(path)
        )
    stored, weights = read_arrays(path, "policy", FORMAT_VERSION)
    header = validate(PolicyHeader, stored, f"{path}: damaged")
    policy = Policy(*_stored_model(header, weights, path, checked), header, checked, name=str(path))
    policy.check_outputs()
    return policy


def _stored_model(
    header: PolicyHeader, weights: Arrays, path: Path, options: PolicyOptions
) -> tuple[Model, Architecture]:
    architecture = header.architecture
    if options.network is not None and architecture.kind != "module":
        raise InputError(
            f"{path}: its network is the shipped {architecture.kind}; leave network= out"
        )
    if options.device == "cpu" and (
        model := compiled_model(architecture, header.names, weights, path)
    ):
        return model, architecture
    with needs_extra("train", "this policy's network or device"):
        from .building import architecture_of
        from .torch_model import model_of, stored_network
    network = stored_network(header, weights, path, options.network)
    return model_of(network, options.device), architecture_of(network, architecture)


def _misfit(kind: str, count: int, names: Sequence[str], wanted: Sequence[str]) -> str:
    """How a policy's features or actions differ from a scenario's, or "" if they do not."""
    faults = []
    if count != len(wanted):
        faults.append(f"it has {count} {kind}s and the scenario has {len(wanted)}")
    for index, (own, other) in enumerate(zip(names, wanted, strict=False)):
        if own != other:
            faults.append(f"its {kind} {index} is {own!r} where the scenario has {other!r}")
            break
    return ", and ".join(faults)
