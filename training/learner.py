"""sb3-contrib's MaskablePPO, with a faster policy class and a state that is plain tensors."""

from pathlib import Path
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor, nn

from fiefdom.agents.network import Architecture, Tensors, check_tensors, masked_log_softmax
from fiefdom.training.settings import PPOSettings

_PASSED_ON = {
    *("learning_rate", "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda"),
    *("clip_range", "ent_coef", "vf_coef", "max_grad_norm"),
}


class ActorCritic(MaskableActorCriticPolicy):
    """What `learn` needs of a policy, with one `log_softmax` in place of distribution objects."""

    def __init__(self, *args: Any, architecture: Architecture) -> None:
        self.architecture = architecture
        super().__init__(*args)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs = self._log_probabilities(obs, action_masks)
        actions = logs.argmax(1, keepdim=True) if deterministic else logs.softmax(1).multinomial(1)
        return actions[:, 0], self.critic(obs), logs.gather(1, actions)[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs = self._log_probabilities(obs, action_masks)
        entropy = -(logs.softmax(1) * logs).sum(1)
        return self.critic(obs), logs.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: Any) -> Any:
        return self.critic(obs)

    def _log_probabilities(self, obs: Tensor, masks: Any) -> Tensor:
        return masked_log_softmax(self.actor(obs), torch.as_tensor(masks, device=obs.device))

    def _build(self, lr_schedule: Schedule) -> None:
        actions = int(self.action_space.n)  # type: ignore[attr-defined]
        self.actor = self._network(actions, last_gain=0.01)  # every action starts about as likely
        self.critic = self._network(1, last_gain=1)
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5)

    def _network(self, outputs: int, last_gain: float) -> nn.Sequential:
        network = self.architecture.build(self.features_dim, outputs)
        for layer in network:
            self.init_weights(layer, gain=last_gain if layer is network[-1] else 2**0.5)
        return network


def make_learner(env: VecEnv, ppo: PPOSettings, seed: int, device: torch.device) -> MaskablePPO:
    learner = MaskablePPO(
        ActorCritic,
        env,
        **ppo.model_dump(include=_PASSED_ON),
        policy_kwargs={"architecture": ppo.network},
        seed=seed % 2**32,  # all that NumPy's global generator takes
        device=device,
    )
    env.seed(seed)
    learner.set_logger(Logger(None, []))
    return learner


def state_of(learner: MaskablePPO) -> Tensors:
    """A copy of the weights, and of what Adam remembers of each."""
    state = {}
    for name, weight in learner.policy.named_parameters():
        state[f"weights.{name}"] = weight
        for part, blank in _blank_memory(weight).items():
            state[f"{part}.{name}"] = learner.policy.optimizer.state[weight].get(part, blank)
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in state.items()}


def policy_weights(state: Tensors) -> Tensors:
    """The networks in a learner's state, under the names that a policy file gives them."""
    return {
        name.removeprefix("weights.").removeprefix("actor."): tensor
        for name, tensor in state.items()
        if name.startswith("weights.")
    }


def restore(learner: MaskablePPO, state: Tensors, source: Path) -> None:
    """Give a new learner the `state` that was read from `source`."""
    check_tensors(state, state_of(learner), source)
    policy, weights = learner.policy, dict(learner.policy.named_parameters())
    policy.load_state_dict({name: state[f"weights.{name}"] for name in weights})
    memories = {
        index: {part: state[f"{part}.{name}"].clone() for part in _blank_memory(weight)}
        for index, (name, weight) in enumerate(weights.items())
    }
    policy.optimizer.load_state_dict(policy.optimizer.state_dict() | {"state": memories})


def _blank_memory(weight: Tensor) -> Tensors:
    zeros = torch.zeros_like(weight)
    return {"step": torch.zeros(()), "exp_avg": zeros, "exp_avg_sq": zeros}
