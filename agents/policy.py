"""Trained policies as agents, and the policy file."""

import copy
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import nn

from fiefdom.agents.base import DrivenAgent, Driver
from fiefdom.agents.network import (
    Architecture,
    Tensors,
    check_device,
    masked_log_softmax,
    read_tensors,
    write_tensors,
)
from fiefdom.agents.sb3_zip import read_sb3_zip
from fiefdom.agents.task import Task
from fiefdom.configs.errors import InputError
from fiefdom.configs.schema import Settings, validate
from fiefdom.engine.actions import WAIT
from fiefdom.engine.worlds import Pairs, Worlds

POLICY_FILE = "policy.safetensors"  # in a run folder
FORMAT_VERSION = 1
CRITIC = "critic."  # begins the names of the critic's tensors, in a file that has one


class PolicyOptions(Settings):
    """What an agent spec may set."""

    deterministic: bool = False
    device: str = "cpu"


class PolicyHeader(Settings):
    """What a policy file says about its weights."""

    scenario: dict[str, Any]  # a record only, so that the file outlasts changes to the schema
    feature_names: list[str]
    action_names: list[str]
    architecture: Architecture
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
        name: str = "policy",
    ) -> None:
        self.header, self.options, self.masked = header, options, masked
        self.label = self.name = name
        self._device = check_device(options.device)
        # Rounding depends on the size of the batch. In double precision it is too slight to change
        # a draw. Apple's GPUs have only single precision.
        self._dtype = torch.float32 if self._device.type == "mps" else torch.float64
        self._actor, self._critic = self._own(actor), None if critic is None else self._own(critic)
        weights = list(actor.parameters())
        self._features, self._actions = weights[0].shape[1], len(weights[-1])
        self.rule_features = False  # whether it sees them; `setup` finds out
        self.reset(None)

    def driver(self, task: Task, worlds: int) -> Driver:
        self.setup(task)
        return _PolicyDriver(self)

    def content(self) -> object:
        layers = [type(layer).__name__ for layer in self._actor]
        names = self.header and (self.header.feature_names, self.header.action_names)
        weights = list(self._actor.parameters())
        return layers, weights, names, self.masked, self.options.deterministic

    def setup(self, task: Task) -> None:
        """Raise `InputError` unless the task has this policy's features and actions.

        It sees the rule features if it was trained with them, whatever the scenario says.
        """
        self.rule_features = self._features == len(task.book.names_of_features(True))
        features = self.header.feature_names if self.header else []
        actions = self.header.action_names if self.header else []
        shown = task.book.names_of_features(self.rule_features)
        faults = (
            _misfit("feature", self._features, features, shown),
            _misfit("action", self._actions, actions, task.action_names),
        )
        if any(faults):
            reasons = "; ".join(fault for fault in faults if fault)
            raise InputError(f"{self.label} does not fit scenario {task.scenario.name}: {reasons}")

    def reset(self, seed: int | None) -> None:
        """Seed the draws of `act`."""
        self._generator = np.random.default_rng(seed)

    def act(self, observation: ArrayLike, action_mask: ArrayLike) -> int:
        """A legal action for one seat, for use in a loop of your own."""
        return int(self.pick([observation], [action_mask], [self._generator.random()])[0])

    def probabilities(self, observations: Any, masks: Any) -> NDArray[np.float64]:
        """The probability of each action, for one observation or for a row of each."""
        seen, legal = np.array(observations), np.array(masks)
        if seen.shape[-1:] != (self._features,) or legal.shape != (*seen.shape[:-1], self._actions):
            raise InputError(
                f"{self.label} takes {self._features} features and a mask of {self._actions} "
                f"actions, not shapes {seen.shape} and {legal.shape}"
            )
        logits = self._actor(self._tensor(seen))
        allowed = torch.as_tensor(legal if self.masked else True, device=self._device)
        return np.asarray(masked_log_softmax(logits, allowed).exp().cpu().numpy(), np.float64)

    def values(self, observations: Any) -> NDArray[np.float64]:
        """The return that it expects from each observation, or NaN if it has no critic."""
        seen = np.array(observations)
        if seen.shape[-1:] != (self._features,):
            raise InputError(f"{self.label} takes {self._features} features, not {seen.shape}")
        if self._critic is None:
            return np.full(seen.shape[:-1], np.nan)
        return np.asarray(self._critic(self._tensor(seen))[..., 0].cpu().numpy(), np.float64)

    def pick(self, observations: Any, masks: Any, draws: Sequence[float]) -> NDArray[np.int64]:
        """A legal action for each row. Its draw, a fraction under 1, decides which."""
        chances = self.probabilities(observations, masks)
        if self.options.deterministic:
            actions = chances.argmax(axis=1)
        else:
            totals = chances.cumsum(axis=1)
            actions = (totals > np.array(draws)[:, None] * totals[:, -1:]).argmax(axis=1)
        return np.where(np.asarray(masks)[np.arange(len(actions)), actions], actions, WAIT)

    def _own(self, network: nn.Sequential) -> nn.Sequential:
        return copy.deepcopy(network).to(self._device, self._dtype).requires_grad_(False)

    def _tensor(self, seen: NDArray[Any]) -> torch.Tensor:
        return torch.as_tensor(seen, dtype=self._dtype, device=self._device)


class _PolicyDriver(Driver):
    """One pass of the network serves all its seats, and each seat has its own random numbers."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.generators: dict[tuple[int, int], np.random.Generator] = {}

    def begin(self, pairs: Pairs, streams: NDArray[np.int64]) -> None:
        for world, seat, stream in np.transpose([*pairs, streams]).tolist():
            self.generators[world, seat] = np.random.default_rng(stream)

    def choose(self, worlds: Worlds, pairs: Pairs) -> NDArray[np.int64]:
        seen = worlds.observe(pairs, self.policy.rule_features)
        draws = [self.generators[w, seat].random() for w, seat in np.transpose(pairs).tolist()]
        return self.policy.pick(seen.features, seen.masks, draws)


def load_policy(path: Path, options: dict[str, Any]) -> Policy:
    """The policy of a run folder, a policy file or a Stable-Baselines3 zip."""
    checked = validate(PolicyOptions, options, str(path))
    if path.is_dir():
        if not os.path.exists(path / POLICY_FILE):
            raise InputError(f"{path}: this folder holds neither {POLICY_FILE} nor agent.py")
        path /= POLICY_FILE
    if path.suffix.lower() == ".zip":
        actor, value_network, masked = read_sb3_zip(path)
        return Policy(actor, None, checked, critic=value_network, masked=masked, name=str(path))
    stored, weights = read_tensors(path, "policy", FORMAT_VERSION)
    header = validate(PolicyHeader, stored, f"{path}: damaged")
    features, rebuild = len(header.feature_names), header.architecture.rebuild
    own = [name for name in weights if name.startswith(CRITIC)]
    valuing = {name.removeprefix(CRITIC): weights.pop(name) for name in own}
    actor = rebuild(features, len(header.action_names), weights, path)
    critic = rebuild(features, 1, valuing, path) if valuing else None
    return Policy(actor, header, checked, critic=critic, name=str(path))


def save_policy(
    path: Path,
    task: Task,
    architecture: Architecture,
    weights: Tensors,
    training: dict[str, Any] | None = None,
) -> None:
    """Write a policy file. `weights` is the `state_dict` of a network that `architecture` built.

    It may also hold a critic's, under names that begin with `CRITIC`.
    """
    header = PolicyHeader(
        scenario=task.scenario.model_dump(mode="json"),
        feature_names=list(task.feature_names),
        action_names=list(task.action_names),
        architecture=architecture,
        training=training or {},
    )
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
