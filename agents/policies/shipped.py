"""Shipped policies for several scenarios, under one name such as `champion`."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.configs.catalogue import shipped_policies
from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import validate

from ..base import Agent, DrivenAgent, Driver
from ..task import Task
from .policy import Policy, PolicyOptions, Review, features_in, load_policy


class ShippedPolicy(DrivenAgent):
    """It plays whichever of its policies fits the scenario, and has the methods of a `Policy`."""

    def __init__(self, name: str, files: Iterable[Path], options: dict[str, Any]) -> None:
        validate(PolicyOptions, options, name)  # or a fault would be laid to one of its files
        self._unversioned = name.partition("-v")[0]
        self.policies = {file.stem: load_policy(file, options) for file in files}
        self.rule_features = any(one.rule_features for one in self.policies.values())  # or all

    def policy_for(self, task: Task) -> Policy:
        for policy in self.policies.values():
            with suppress(InputError):
                policy.setup(task)
                return policy
        name, hint = task.scenario.name, ""
        for agent, files in shipped_policies().items():
            if agent.startswith(self._unversioned) and name in (file.stem for file in files):
                hint = f"; try {agent}"
        raise self._misfit(f"scenario {name}", hint)

    def driver(self, task: Task, worlds: int) -> Driver:
        return self.policy_for(task).driver(task, worlds)

    def content(self) -> object:
        return [policy.content() for policy in self.policies.values()]

    def setup(self, task: Task) -> None:
        self.policy_for(task)

    def reset(self, seed: int | None) -> None:
        for policy in self.policies.values():
            policy.reset(seed)

    def act(self, observation: ArrayLike, action_mask: ArrayLike) -> int:
        return self._reader_of(observation).act(observation, action_mask)

    def act_batch(
        self, observations: Any, masks: Any, ids: Any = None, first: Any = None
    ) -> NDArray[np.int64]:
        return self._reader_of(observations).act_batch(observations, masks, ids, first)

    def probabilities(self, observations: Any, masks: Any) -> NDArray[np.float64]:
        return self._reader_of(observations).probabilities(observations, masks)

    def values(self, observations: Any) -> NDArray[np.float64]:
        return self._reader_of(observations).values(observations)

    def review(self, observations: Any, masks: Any, memory: Any = None) -> Review:
        return self._reader_of(observations).review(observations, masks, memory)

    def _reader_of(self, observations: Any) -> Policy:
        shape = np.shape(features_in(observations))
        for policy in self.policies.values():
            if shape[-1:] == (policy.features,):
                return policy
        raise self._misfit(f"observations of shape {shape}")

    def _misfit(self, what: str, hint: str = "") -> InputError:
        return InputError(
            f"{self.label} does not fit {what}: it plays only where the features and actions are "
            f"those of {' or '.join(self.policies)}{hint}"
        )


def policy_in(agent: Agent, task: Task) -> Policy | None:
    """The policy that plays this task for `agent`, if it is one."""
    policy = agent.policy_for(task) if isinstance(agent, ShippedPolicy) else agent
    if not isinstance(policy, Policy):
        return None
    policy.setup(task)
    return policy
