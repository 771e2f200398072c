"""A network that learns: its losses, and its steps down their gradient."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fiefdom.agents.policies.architecture import CRITIC
from fiefdom.agents.policies.networks import Network, NetworkInputs, masked_log_softmax
from fiefdom.agents.policies.weights import Tensors
from fiefdom.configs.errors import InputError

from .devices import Device
from .muon import Muon
from .ranks import Ranks
from .rollouts.buffer import Minibatch
from .rule_scaling import RuleScaling
from .run.plan import RunPlan

LEAST_MUON_SIDE = 8  # of a matrix. Thinner ones, and the heads, are left to Adam


class Lesson(NamedTuple):
    """What one update asks of a trainee."""

    rate: float
    entropy_weight: float
    cloning: bool = False  # it is to do as the teacher advises, and not to earn rewards
    critic_only: bool = False
    anchor: Network | None = None  # a policy that it is to stay near


class Trainee:
    def __init__(self, network: Network, plan: RunPlan, device: Device, ranks: Ranks) -> None:
        self.network, self._ppo, self._device, self._ranks = network, plan.ppo, device, ranks
        self._scaling = RuleScaling(network, plan.scenarios)
        self.weights = {name: one for name, one in network.named_parameters() if one.requires_grad}
        hidden = {name for name, one in self.weights.items() if self._suits_muon(one)}
        self.optimizer = Muon(
            (one for name, one in self.weights.items() if name in hidden),
            (one for name, one in self.weights.items() if name not in hidden),
        )

    def step(self, batch: Minibatch, lesson: Lesson, size: float) -> dict[str, Tensor]:
        """Learn from this rank's part of a minibatch of `size` choices. Return figures by tag."""
        with self._device.autocast():
            loss, figures = self._loss(batch, lesson)
        self.network.zero_grad()
        torch.autograd.backward(loss.dot(batch.counted) / size)
        taught = [
            weight
            for name, weight in self.weights.items()
            if not lesson.critic_only or CRITIC in name.split(".")
        ]
        gradients = self._ranks.total_gradients(taught)
        self.network.zero_grad()
        for weight, gradient in zip(taught, gradients, strict=True):
            weight.grad = gradient
        self.optimizer.param_groups[0]["lr"] = lesson.rate
        with self._scaling.scaled_step():
            if not nn.utils.clip_grad_norm_(taught, self._ppo.max_grad_norm).isfinite():
                raise diverged()
            self.optimizer.step()
        counted = batch.counted / batch.counted.sum().clamp(min=1)
        return {tag: figure.detach().dot(counted) for tag, figure in figures.items()}

    def moments(self) -> Tensors:
        """A copy of what the optimiser remembers of each weight."""
        return {
            f"{part}.{name}": self.optimizer.state[weight].get(part, blank).to("cpu", copy=True)
            for name, weight in self.weights.items()
            for part, blank in _blank_moments(weight).items()
        }

    def restore_moments(self, moments: Tensors) -> None:
        for name, weight in self.weights.items():
            self.optimizer.state[weight] = {
                part: moments[f"{part}.{name}"].to(weight.device, copy=True)
                for part in _blank_moments(weight)
            }

    def _loss(self, batch: Minibatch, lesson: Lesson) -> tuple[Tensor, dict[str, Tensor]]:
        """For each choice: PPO's clipped loss (Schulman et al., 2017), and the figures to log."""
        ppo, (logs, values) = self._ppo, _unroll(self.network, batch)
        error = (values - batch.returns).square()
        loss, figures = ppo.vf_coef * error, {"train/value_loss": error}
        if lesson.cloning:
            surprise = -logs.gather(1, batch.advice[:, None])[:, 0]
            return loss + surprise, figures | {"imitation/loss": surprise}
        if lesson.critic_only:
            return loss, figures
        change = logs.gather(1, batch.actions[:, None])[:, 0] - batch.log_chances
        ratio = (change * batch.counted).exp()
        clipped = ratio.clamp(1 - ppo.clip_range, 1 + ppo.clip_range)
        policy_loss = -torch.minimum(batch.advantages * ratio, batch.advantages * clipped)
        entropy = -(logs.softmax(1) * logs).sum(1)
        loss = loss + policy_loss - lesson.entropy_weight * entropy
        if lesson.anchor:
            with torch.no_grad():
                anchored = _unroll(lesson.anchor, batch)[0]
            figures["train/anchor_kl"] = (anchored.softmax(1) * (anchored - logs)).sum(1)
            loss = loss + ppo.anchor.weight * figures["train/anchor_kl"]
        with torch.no_grad():
            return loss, figures | {
                "train/policy_gradient_loss": policy_loss,
                "train/entropy_loss": -entropy,
                "train/approx_kl": ratio - 1 - change,
                "train/clip_fraction": (ratio != clipped).float(),
                "train/loss": loss,
            }

    def _suits_muon(self, weight: Tensor) -> bool:
        if self._ppo.optimizer != "muon" or weight.ndim < 2 or len(weight) == self.network.actions:
            return False
        return min(weight.flatten(1).shape) >= LEAST_MUON_SIDE


def diverged() -> InputError:
    return InputError(
        "training diverged, and the last good checkpoint is kept; "
        "lower ppo.learning_rate or the weights of the losses"
    )


def _unroll(network: Network, batch: Minibatch) -> tuple[Tensor, Tensor]:
    """The log probabilities and values of all turns, with each turn's memory passed to the next."""
    features, planes, memory = batch.inputs
    logits, values = [], []
    for seen in zip(
        torch.split(features, len(memory)), torch.split(planes, len(memory)), strict=True
    ):
        turn = network(NetworkInputs(*seen, memory))
        logits.append(turn.logits.float())
        values.append(torch.zeros(()) if turn.values is None else turn.values.float())
        memory = turn.memory
    if len(logits) > 1:
        logits, values = [torch.cat(logits)], [torch.cat(values)]
    return masked_log_softmax(logits[0], batch.masks), values[0]


def _blank_moments(weight: Tensor) -> Tensors:
    zeros = torch.zeros_like(weight)
    return {"step": torch.zeros(()), "exp_avg": zeros, "exp_avg_sq": zeros}
