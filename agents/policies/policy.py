"""Trained policies as agents, and the policy file."""

import copy
import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from pydantic import Field
from torch import nn

from fiefdom.configs.errors import InputError, unknown
from fiefdom.configs.schema.base import Settings, validate
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.game.worlds import Pairs, Worlds

from ..base import DrivenAgent, Driver
from ..task import Task
from .network import (
    Architecture,
    Tensors,
    check_device,
    masked_log_softmax,
    read_tensors,
    under,
    write_tensors,
)
from .sampling import Streams, draw_actions
from .sb3_zip import TrainingInputs, is_zip, read_sb3_zip

POLICY_FILE = "policy.safetensors"  # in a run folder
FORMAT_VERSION = 1
CRITIC = "critic."  # begins the names of the critic's tensors, in a file that has one
CLOSE_CALL = 2e-4  # in probability: many times what single precision's rounding comes to


class PolicyOptions(Settings):
    """What an agent spec may set."""

    deterministic: bool = False
    device: str = "cpu"


class PolicyHeader(Settings):
    """What a policy file says about its weights."""

    scenario: dict[str, Any]  # a record only, so that the file outlasts changes to the schema
    feature_names: Annotated[list[str], Field(min_length=1)]
    action_names: Annotated[list[str], Field(min_length=1)]
    architecture: Architecture
    forbid: list[str] = []  # patterns of the actions that it never takes
    training: dict[str, Any] = {}  # how it was made; a record only


class Policy(DrivenAgent):
    """A network that gives each action a probability. It plays with its own copy of `actor`.

    Without a `header` it knows how many features and actions it has, but not their names. One that
    is not `masked` learnt that a masked action is a wait, so it still draws them, and waits.
    The `critic` plays no part in a game: replays ask it for its `values`.
    """

    def __init__(
        self,
        actor: nn.Sequential,
        header: PolicyHeader | None,
        options: PolicyOptions,
        *,
        critic: nn.Sequential | None = None,
        masked: bool = True,
        trained_on: TrainingInputs | None = None,
        name: str = "policy",
    ) -> None:
        self.header, self.options, self.masked = header, options, masked
        self.label = self.name = name
        self._trained_on = trained_on
        self._device = check_device(options.device)
        self.actor = self._own(actor, torch.float32)
        self.critic = None if critic is None else self._own(critic, torch.float32)
        single = self._device.type == "mps"  # Apple's GPUs have no double precision
        self._exact = self._own(actor, torch.float32 if single else torch.float64)
        weights = list(actor.parameters())
        self.features, self._actions = weights[0].shape[1], len(weights[-1])
        self._allowed = (
            allowed_actions(header.forbid, header.action_names)
            if header
            else np.ones(self._actions, np.int8)
        )
        self.rule_features = False  # whether it sees them; `setup` finds out
        self.reset(None)

    def driver(self, task: Task, worlds: int) -> Driver:
        self.setup(task)
        return _PolicyDriver(self, worlds, task.seats)

    def content(self) -> object:
        layers = [type(layer).__name__ for layer in self.actor]
        names = self.header and (self.header.feature_names, self.header.action_names)
        weights = list(self.actor.parameters())
        return layers, weights, names, self._allowed, self.masked, self.options.deterministic

    def setup(self, task: Task) -> None:
        """Raise `InputError` unless the task has this policy's features and actions.

        It sees the rule features if it was trained with them, whatever the scenario says.
        """
        self.rule_features = self.features == len(task.book.names_of_features(True))
        features = self.header.feature_names if self.header else []
        actions = self.header.action_names if self.header else []
        shown = task.book.names_of_features(self.rule_features)
        faults = (
            _misfit("feature", self.features, features, shown),
            _misfit("action", self._actions, actions, task.action_names),
        )
        if any(faults):
            reasons = "; ".join(fault for fault in faults if fault)
            raise InputError(f"{self.label} does not fit scenario {task.scenario.name}: {reasons}")
        if self._trained_on:
            self._trained_on.check(self.label, task)

    def reset(self, seed: int | None) -> None:
        """Seed the draws of `act` and `act_batch`."""
        self._generator = np.random.default_rng(seed)

    def act(self, observation: ArrayLike, action_mask: ArrayLike) -> int:
        """A legal action for one seat, for use in a loop of your own."""
        return int(self.act_batch([observation], [action_mask])[0])

    def act_batch(
        self, observations: Any, masks: Any, ids: Any = None, first: Any = None
    ) -> NDArray[np.int64]:
        """What `act` would give for each row in turn, from one pass of the network.

        It has no memory, so it needs neither `ids` nor `first`.
        """
        if np.ndim(observations) != 2:
            raise InputError(
                f"{self.label} takes a row of {self.features} features for each seat, "
                f"not shape {np.shape(observations)}"
            )
        return self.pick(observations, masks, self._generator.random(len(observations)))

    def probabilities(self, observations: Any, masks: Any) -> NDArray[np.float64]:
        """The probability of each action, for one observation or for a row of each."""
        seen, open_to_it = self._inputs(observations, masks)
        logits = torch.from_numpy(self._run(self._exact, seen))
        return masked_log_softmax(logits, torch.from_numpy(open_to_it)).exp().numpy()

    def values(self, observations: Any) -> NDArray[np.float64]:
        """The return that it expects from each observation, or NaN if it has no critic."""
        seen = np.array(observations)
        if seen.shape[-1:] != (self.features,):
            raise InputError(f"{self.label} takes {self.features} features, not {seen.shape}")
        if self.critic is None:
            return np.full(seen.shape[:-1], np.nan)
        return self._run(self.critic, seen)[..., 0]

    def pick(self, observations: Any, masks: Any, draws: ArrayLike) -> NDArray[np.int64]:
        """A legal action for each row. Its draw, a fraction under 1, decides which.

        Rounding depends on the size of the batch. So the few calls that are close enough for it to
        matter are made again in double precision, where it is too slight to.
        """
        inputs = *self._inputs(observations, masks), np.array(draws, np.float64)
        actions, margins = self._pick_by(self.actor, *inputs)
        if (close := margins < CLOSE_CALL).any():
            actions[close] = self._pick_by(self._exact, *(rows[close] for rows in inputs))[0]
        return np.where(np.asarray(masks)[np.arange(len(actions)), actions], actions, WAIT)

    def _pick_by(
        self, actor: nn.Sequential, seen: NDArray[Any], masks: NDArray[Any], draws: NDArray[Any]
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The actions, and how near each came to being another."""
        logits = self._run(actor, seen)
        if not self.options.deterministic:
            actions, _, margins = draw_actions(logits, masks, draws)
            return actions, margins
        logs = masked_log_softmax(torch.from_numpy(logits), torch.from_numpy(masks))
        best = logs.exp().topk(2).values.numpy()
        return logs.argmax(1).numpy(), best[:, 0] - best[:, 1]

    def _inputs(self, observations: Any, masks: Any) -> tuple[NDArray[Any], NDArray[np.int8]]:
        """The observations, and masks of the actions that it may draw."""
        seen, legal = np.array(observations), np.asarray(masks)
        if seen.shape[-1:] != (self.features,) or legal.shape != (*seen.shape[:-1], self._actions):
            raise InputError(
                f"{self.label} takes {self.features} features and a mask of {self._actions} "
                f"actions, not shapes {seen.shape} and {legal.shape}"
            )
        return seen, np.ascontiguousarray(((legal != 0) | (not self.masked)) * self._allowed)

    def _own(self, network: nn.Sequential, dtype: torch.dtype) -> nn.Sequential:
        return copy.deepcopy(network).to(self._device, dtype).requires_grad_(False)

    def _run(self, network: nn.Sequential, seen: NDArray[Any]) -> NDArray[np.float64]:
        dtype = network.get_parameter("0.bias").dtype
        outputs = network(torch.as_tensor(seen, dtype=dtype, device=self._device))
        return np.asarray(outputs.cpu().numpy(), np.float64)


class _PolicyDriver(Streams, Driver):
    """One pass of the network serves all its seats, and each seat has its own random numbers."""

    def __init__(self, policy: Policy, worlds: int, seats: int) -> None:
        super().__init__(worlds, seats)
        self.policy = policy

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        seen = worlds.observe(pairs, self.policy.rule_features)
        return self.policy.pick(seen.features, seen.masks, self.next(pairs))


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
    features, rebuild = len(header.feature_names), header.architecture.rebuild
    valuing = under(CRITIC, weights)
    weights = {name: weight for name, weight in weights.items() if not name.startswith(CRITIC)}
    actor = rebuild(features, len(header.action_names), weights, path)
    critic = rebuild(features, 1, valuing, path) if valuing else None
    return Policy(actor, header, checked, critic=critic, name=str(path))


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
        architecture=architecture,
        forbid=list(forbid),
        training=training or {},
    )


def save_policy(path: Path, header: PolicyHeader, weights: Tensors) -> None:
    """Write a policy file. `weights` is the `state_dict` of a network of the header's architecture.

    It may also hold a critic's, under names that begin with `CRITIC`.
    """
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
