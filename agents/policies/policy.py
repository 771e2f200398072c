"""Trained policies as agents, and the policy file."""

import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.schema.base import Settings, validate
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.worlds import Pairs, Worlds

from ..base import Books, DrivenAgent, Driver
from ..task import Task
from .architecture import Architecture
from .networks import Network, NetworkInputs, NetworkNames, Perceptrons, masked_log_softmax
from .sampling import Floats, Streams, draw_actions
from .sb3_zip import TrainingInputs, is_zip, read_sb3_zip
from .user_network import TRIAL_ROWS, UserNetwork
from .weights import Tensors, check_device, read_tensors, write_tensors

POLICY_FILE = "policy.safetensors"  # in a run folder
FORMAT_VERSION = 2  # version 1 is the same, with only the kind "mlp" and no planes
CLOSE_CALL = 2e-4  # in probability: many times what single precision's rounding comes to


class PolicyOptions(Settings):
    """What an agent spec may set."""

    deterministic: bool = False
    device: str = "cpu"
    network: str | None = None  # the file or module that has the user's own class


class PolicyHeader(Settings):
    """What a policy file says about its weights."""

    scenario: dict[str, Any]  # a record only, so that the file outlasts changes to the schema
    feature_names: Annotated[list[str], Field(min_length=1)]
    action_names: Annotated[list[str], Field(min_length=1)]
    plane_names: list[str] = []
    architecture: Architecture
    forbid: list[str] = []  # patterns of the actions that it never takes
    training: dict[str, Any] = {}  # how it was made; a record only

    @property
    def names(self) -> NetworkNames:
        return NetworkNames(self.feature_names, self.action_names, self.plane_names)


class Review(NamedTuple):
    """What a policy makes of some turns of one seat."""

    probabilities: Floats
    values: Floats  # NaN if it has no critic
    memory: Floats  # after the last of them


class _Rows(NamedTuple):
    """What a policy is given, for each seat or turn."""

    features: NDArray[Any]
    planes: NDArray[Any]
    masks: NDArray[np.int8]  # of the actions that it may draw


class Policy(DrivenAgent):
    """A network that gives each action a probability. It plays with its own copy of `network`.

    Without a `header` it knows how many features and actions it has, but not their names. One that
    is not `masked` learnt that a masked action is a wait, so it still draws them, and waits.
    One that sees the map takes observations as `observation="map"` gives them.
    """

    def __init__(
        self,
        network: Network,
        header: PolicyHeader | None,
        options: PolicyOptions,
        *,
        masked: bool = True,
        trained_on: TrainingInputs | None = None,
        name: str = "policy",
    ) -> None:
        self.header, self.options, self.masked = header, options, masked
        self.label = self.name = name
        self._trained_on, self._device = trained_on, check_device(options.device)
        self.features, self.map_radius = network.features, network.map_radius
        self.network = self._exact = self._own(network, torch.float32)
        # Apple's GPUs have no double precision, and a user's code may not allow for it.
        if self._device.type != "mps" and not isinstance(network, UserNetwork):
            self._exact = self._own(network, torch.float64)
        self._compiled = self.network.compiled(valued=False) if self._device.type == "cpu" else None
        side = 2 * self.map_radius + 1 if self.map_radius else 0
        self._plane_shape = len(header.plane_names) if header else 0, side, side
        self._allowed = (
            allowed_actions(header.forbid, header.action_names)
            if header
            else np.ones(network.actions, np.int8)
        )
        self.rule_features = False  # whether it sees them; `setup` finds out
        self.reset(None)

    @property
    def architecture(self) -> Architecture:
        """That of its network, with any class of the user's where it was really found."""
        network = self.network
        if self.header is None:
            assert isinstance(network, Perceptrons)  # of a zip
            hidden = [len(layer.get_parameter("bias")) for layer in network.layers[:-1:2]]
            name = type(network.layers[1]).__name__.lower() if hidden else "relu"
            return Architecture(hidden=hidden, activation=name)
        found = (
            network.spec.describe(network.spec.source) if isinstance(network, UserNetwork) else ""
        )
        return self.header.architecture.model_copy(update={"module": found})

    def driver(self, task: Task, worlds: int) -> Driver:
        self.setup(task)
        return _PolicyDriver(self, worlds, task.seats)

    def content(self) -> object:
        layers: object
        if isinstance(self.network, Perceptrons):  # stored tournaments know it by its actor alone
            layers = [type(layer).__name__ for layer in self.network.layers]
            weights = [one for layer in self.network.layers for one in layer.parameters()]
        else:
            options = self.network.options if isinstance(self.network, UserNetwork) else {}
            kinds = [type(layer) for layer in self.network.modules()]
            ours = [one.__name__ if one.__module__.startswith("fiefdom.") else one for one in kinds]
            layers = ours, options, self.map_radius
            weights = list(self.network.state_dict().values())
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
                turn = _Rows._make(part[at : at + 1] for part in rows)
                logits[at : at + 1], values[at : at + 1], before = self._run(
                    self._exact, turn, before
                )
        else:
            logits, values, _ = self._run(self._exact, rows, self.blank_memory(count))
        logs = masked_log_softmax(torch.from_numpy(logits), torch.from_numpy(rows.masks))
        return Review(logs.exp().numpy().reshape(shape), values.reshape(shape[:-1]), before[0])

    def pick(
        self, observations: Any, masks: Any, draws: ArrayLike, memory: Floats | None = None
    ) -> NDArray[np.int64]:
        """A legal action for each row, as its draw, a fraction under 1, decides. `memory` moves on.

        Rounding depends on the size of the batch. So the few calls that are close enough for it to
        matter are made again in double precision, where it is too slight to. A memory would carry
        the rounding on, so a network with one runs in double precision throughout.
        """
        rows, draws = self._rows(observations, masks), np.array(draws, np.float64)
        memory = self.blank_memory(len(draws)) if memory is None else memory
        network = self._exact if memory.size else self.network
        actions, margins = self._pick_by(network, rows, draws, memory)
        if network is not self._exact and (close := margins < CLOSE_CALL).any():
            again = _Rows._make(part[close] for part in rows)
            actions[close] = self._pick_by(self._exact, again, draws[close], memory[close])[0]
        legal = np.reshape(masks, rows.masks.shape)[np.arange(len(actions)), actions]
        return np.where(legal, actions, WAIT)

    def blank_memory(self, *shape: int) -> Floats:
        return np.zeros((*shape, self.network.memory_size))

    def check_outputs(self) -> None:
        """Refuse weights that overflow on plain inputs."""
        features = np.random.default_rng(0).random((TRIAL_ROWS, self.features))
        planes, masks = np.ones((TRIAL_ROWS, *self._plane_shape)), np.empty(0, np.int8)
        self._run(self.network, _Rows(features, planes, masks), self.blank_memory(TRIAL_ROWS))

    def _pick_by(
        self, network: Network, rows: _Rows, draws: Floats, memory: Floats
    ) -> tuple[NDArray[np.int64], Floats]:
        """The actions, and how near each came to being another."""
        if self._compiled and network is self.network:
            features, every = rows.features.astype(np.float32, copy=False), np.arange(len(draws))
            outputs = self._compiled[0].run(features, rows.masks, every)
            logits = self._finite(np.ascontiguousarray(outputs[:, : network.actions]))
        else:
            logits, _, memory[:] = self._run(network, rows, memory, valued=False)
        if not self.options.deterministic:
            actions, _, margins = draw_actions(logits, rows.masks, draws)
            return actions, margins
        logs = masked_log_softmax(torch.from_numpy(logits), torch.from_numpy(rows.masks))
        best = logs.exp().topk(2).values.numpy()
        return logs.argmax(1).numpy(), best[:, 0] - best[:, 1]

    def _rows(self, observations: Any, masks: Any) -> _Rows:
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
        return _Rows(seen, planes, np.ascontiguousarray(drawable))

    def _own(self, network: Network, dtype: torch.dtype) -> Network:
        return network.clone().to(self._device, dtype).requires_grad_(False)

    def _run(
        self, network: Network, rows: _Rows, memory: Floats, *, valued: bool = True
    ) -> tuple[Floats, Floats, Floats]:
        """The logits, the values or NaN, and the next memory."""
        dtype = torch.float32 if network is self.network else torch.float64
        given = rows.features, rows.planes, memory
        tensors = (torch.as_tensor(one, dtype=dtype, device=self._device) for one in given)
        logits, values, memory = (
            np.full(len(memory), np.nan)
            if one is None
            else self._finite(one.cpu().double().numpy())
            for one in network(NetworkInputs(*tensors), valued)
        )
        return logits, values, memory

    def _finite(self, outputs: Floats) -> Floats:
        if not np.isfinite(outputs).all():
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
        return Policy(header=None, options=checked, name=str(path), **read_sb3_zip(path)._asdict())
    stored, weights = read_tensors(path, "policy", FORMAT_VERSION)
    header = validate(PolicyHeader, stored, f"{path}: damaged")
    network = header.architecture.rebuild(header.names, weights, path, checked.network)
    policy = Policy(network, header, checked, name=str(path))
    policy.check_outputs()
    return policy


def header_for(
    task: Task,
    architecture: Architecture,
    forbid: Sequence[str] = (),
    training: dict[str, Any] | None = None,
) -> PolicyHeader:
    return PolicyHeader(
        scenario=task.scenario.model_dump(mode="json"),
        feature_names=list(task.feature_names),
        action_names=list(task.action_names),
        plane_names=list(task.plane_names),
        architecture=architecture,
        forbid=list(forbid),
        training=training or {},
    )


def save_policy(path: Path, header: PolicyHeader, weights: Tensors) -> None:
    """`weights` is the `state_dict` of a network of the header's architecture."""
    write_tensors(path, "policy", FORMAT_VERSION, header.model_dump(mode="json"), weights)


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
