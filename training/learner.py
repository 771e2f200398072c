"""sb3-contrib's MaskablePPO, with faster rollouts and networks, and a state of plain tensors."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import ConstantSchedule
from torch import Tensor, nn

from fiefdom.agents.policies.network import Tensors, check_tensors, masked_log_softmax, under
from fiefdom.agents.policies.policy import CRITIC, Policy
from fiefdom.agents.policies.sampling import draw_actions
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.envs.adapters.sb3 import SB3VecEnv

from .muon import Muon
from .rollouts import ChoiceBuffer, Choices, Games
from .settings import PPOSettings

_PASSED_ON = {
    *("learning_rate", "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda"),
    *("clip_range", "ent_coef", "vf_coef", "max_grad_norm"),
}
COHORTS = 32  # of games that start together, when the first games are spread out
WAIT_ODDS = 4.0  # of waiting at first, against 1 for each other kind of action: saving takes many


class ActorCritic(MaskableActorCriticPolicy):
    """What `train` needs of a policy, with one `log_softmax` in place of distribution objects."""

    def __init__(self, *args: Any, ppo: PPOSettings, action_names: tuple[str, ...]) -> None:
        self._ppo, self._verbs = ppo, [name.partition(":")[0] for name in action_names]
        super().__init__(*args)

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logs = masked_log_softmax(self.actor(obs), action_masks)
        entropy = -(logs.softmax(1) * logs).sum(1)
        return self.critic(obs), logs.gather(1, actions[:, None])[:, 0], entropy

    def _build(self, lr_schedule: Schedule) -> None:
        self.actor = self._network(len(self._verbs), last_gain=0.01)
        self.critic = self._network(1, last_gain=0.1)
        counts = Counter(self._verbs)
        odds = torch.tensor([1 / counts[verb] for verb in self._verbs])
        odds[WAIT] = WAIT_ODDS
        self.actor[-1].bias = nn.Parameter(odds.log())
        hidden = [*list(self.actor.parameters())[:-2:2], *list(self.critic.parameters())[:-2:2]]
        matrices = hidden if self._ppo.optimizer == "muon" else []
        others = [one for one in self.parameters() if not any(one is own for own in matrices)]
        self.optimizer = Muon(matrices, others, lr_schedule(1))

    def _network(self, outputs: int, last_gain: float) -> nn.Sequential:
        network = self._ppo.network.build(self.features_dim, outputs)
        for layer in network:
            self.init_weights(layer, gain=last_gain if layer is network[-1] else 2**0.5)
        return network


class PPOLearner(MaskablePPO):
    """PPO's update is the library's own. The rollouts come straight from the batch of games."""

    policy: ActorCritic
    rollout_buffer: ChoiceBuffer

    def __init__(
        self, env: SB3VecEnv, games: Games, ppo: PPOSettings, seed: int, device: torch.device
    ) -> None:
        super().__init__(
            ActorCritic,
            env,
            **ppo.model_dump(include=_PASSED_ON),
            rollout_buffer_class=ChoiceBuffer,
            policy_kwargs={"ppo": ppo, "action_names": env.action_names},
            seed=seed % 2**32,  # all that NumPy's global generator takes
            device=device,
        )
        self.games, self.ppo = games, ppo
        self._random, self._games_seed = np.random.default_rng(seed), seed
        self._begun = False

    def update(self, steps: int, spent: float) -> None:
        """Play one rollout and learn from it, `steps` into a run that has `spent` of its budget."""
        games, ppo, imitation = self.games, self.ppo, self.ppo.imitation

        def annealed(start: float, final_share: float) -> float:
            return start * (1 - spent * (1 - final_share))

        if games.teacher and imitation.is_over(steps):
            games.teacher = None
        cloning = games.teacher is not None and steps < imitation.cloning_steps
        self._guided = imitation.guided_share(steps) if games.teacher else 0.0
        self._growth_weight = annealed(ppo.growth_weight, ppo.final_growth_share)
        self.ent_coef = annealed(ppo.ent_coef, ppo.final_entropy_share)
        rate = annealed(ppo.learning_rate, ppo.final_learning_share)
        self.lr_schedule = ConstantSchedule(imitation.learning_rate if cloning else rate)
        self.set_logger(Logger(None, []))
        self._collect()
        buffer = self.rollout_buffer
        if buffer.count < 2:  # too few to normalise the advantages
            return
        if games.teacher:
            agreed = buffer.choices.actions == buffer.choices.advice
            self.logger.record("imitation/agreement", agreed.mean())
            buffer.advantages += imitation.tether_at(steps) * buffer.advantages.std() * agreed
        self._clone() if cloning else self.train()

    def take_weights(self, source: Policy) -> None:
        self.policy.actor.load_state_dict(source.actor.state_dict())
        if source.critic is not None:
            self.policy.critic.load_state_dict(source.critic.state_dict())

    @torch.no_grad()
    def _collect(self) -> None:
        games, buffer = self.games, self.rollout_buffer
        if games.league:
            games.batch.odds = games.league.odds()
        if not self._begun:
            self._stagger_games()
        games.stats.begin_update()
        buffer.reset()
        for _ in range(self.n_steps):
            rows, (choices, actions) = games.choosing, self._choose()
            rewards = games.play(actions, self._growth_weight)
            buffer.add_step(choices, rows, rewards, games.rows.world_done)
        buffer.finish(self._run(self.policy.critic, games.rows.obs)[:, 0])

    def _stagger_games(self) -> None:
        """Bring the games to all stages, or each update would see only one part of the game."""
        games, self._begun = self.games, True
        games.reset(self._games_seed)
        worlds = games.batch.num_worlds
        cohorts = np.array_split(np.arange(worlds), min(COHORTS, worlds))
        for cohort in cohorts[1:]:
            for _ in range((games.batch.scenario.ending.steps or 0) // len(cohorts)):
                games.play(self._choose()[1], 0)
            games.restart(cohort)

    def _choose(self) -> tuple[Choices, NDArray[np.int64]]:
        """The choices of the rows that have one, and an action for every row."""
        games, rows = self.games, self.games.choosing
        seen, masks = games.rows.obs[rows], games.rows.masks[rows]
        logits = self._run(self.policy.actor, seen).astype(np.float64)
        picks, chances, _ = draw_actions(logits, masks, self._random.random(len(rows)))
        advice = games.teacher.advise(games.step).ravel()[rows] if games.teacher else picks
        actions = np.full(self.n_envs, WAIT, np.int64)
        actions[rows] = np.where(rows < self._guided * self.n_envs, advice, picks)
        values = self._run(self.policy.critic, seen)[:, 0]
        return Choices(seen, masks, picks, advice, np.log(chances), values), actions

    def _run(self, network: nn.Sequential, seen: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(network(torch.from_numpy(seen).to(self.device)).cpu().numpy())

    def _clone(self) -> None:
        """Fit the actor to the teacher's advice, and the critic to what the games returned."""
        buffer, policy = self.rollout_buffer, self.policy
        self._update_learning_rate(policy.optimizer)
        columns = buffer.choices.observations, buffer.choices.advice, buffer.choices.masks
        for *inputs, returns in buffer.batches(self.ppo.batch_size, *columns, buffer.returns):
            values, log_chances, _ = policy.evaluate_actions(*inputs)
            loss, error = -log_chances.mean(), (values[:, 0] - returns).square().mean()
            policy.optimizer.zero_grad()
            torch.autograd.backward(loss + self.vf_coef * error)
            nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
            policy.optimizer.step()
            self.logger.record_mean("imitation/loss", loss.item())
            self.logger.record_mean("train/value_loss", error.item())


def state_of(learner: PPOLearner) -> Tensors:
    """A copy of the weights, and of what the optimiser remembers of each."""
    state = {}
    for name, weight in learner.policy.named_parameters():
        state[f"weights.{name}"] = weight
        for part, blank in _initial_moments(weight).items():
            state[f"{part}.{name}"] = learner.policy.optimizer.state[weight].get(part, blank)
    return {name: tensor.detach().to("cpu", copy=True) for name, tensor in state.items()}


def actor_weights(state: Tensors) -> Tensors:
    return under("weights.actor.", state)


def policy_weights(state: Tensors) -> Tensors:
    """The networks in a learner's state, under the names that a policy file gives them."""
    critic = under("weights.critic.", state)
    return actor_weights(state) | {CRITIC + name: weight for name, weight in critic.items()}


def restore(learner: PPOLearner, state: Tensors, source: Path) -> None:
    """Give a new learner the `state` that was read from `source`."""
    check_tensors(state, state_of(learner), source)
    learner.policy.load_state_dict(under("weights.", state))
    for name, weight in learner.policy.named_parameters():
        learner.policy.optimizer.state[weight] = {
            part: state[f"{part}.{name}"].to(blank.device, copy=True)
            for part, blank in _initial_moments(weight).items()
        }


def _initial_moments(weight: Tensor) -> Tensors:
    zeros = torch.zeros_like(weight)
    return {"step": torch.zeros(()), "exp_avg": zeros, "exp_avg_sq": zeros}
