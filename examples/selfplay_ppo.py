"""PPO in one file on `BatchEnv`: one policy plays every seat, and then enters a tournament.

python examples/selfplay_ppo.py --updates 100
"""

import argparse

import numpy as np
import torch
from torch import nn

import fiefdom

GAMMA, LAMBDA, CLIP, ENTROPY, LEARNING_RATE = 0.997, 0.98, 0.2, 0.005, 1e-3
ROUNDS, EPOCHS, MINIBATCHES = 64, 2, 8  # of each update


def mlp(inputs, outputs, width=128):
    layers = nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
    return nn.Sequential(*layers, nn.Linear(width, outputs))


class Policy(nn.Module):
    def __init__(self, features, actions):
        super().__init__()
        self.actor, self.critic = mlp(features, actions), mlp(features, 1)

    def log_chances(self, obs, masks):
        return self.actor(obs).masked_fill(masks == 0, -1e9).log_softmax(-1)

    def value(self, obs):
        return self.critic(obs).squeeze(-1)

    # These two methods make it an agent, which can take a seat anywhere.
    def reset(self, seed):
        self.random = np.random.default_rng(seed)

    @torch.no_grad()
    def act_batch(self, observations, masks, ids=None, first=None):
        log_chances = self.log_chances(torch.tensor(observations), torch.tensor(masks)).numpy()
        return (log_chances + self.random.gumbel(size=log_chances.shape)).argmax(-1)  # a draw


def play(env, step, policy):
    """Play on from `step`. Return every step, the first included, and the actions between them."""
    steps, actions = [step], []
    for _ in range(ROUNDS):
        actions.append(policy.act_batch(steps[-1].obs, steps[-1].masks))
        steps.append(env.step(actions[-1]))
    return steps, actions


@torch.no_grad()
def experience(steps, actions, policy):
    """A row for each action that counted, with its generalised advantage."""
    # Each field becomes a tensor by round, world and seat.
    seen = fiefdom.Step(*(torch.from_numpy(np.stack(field)) for field in zip(*steps, strict=True)))
    values = policy.value(seen.obs)
    advantages = torch.zeros_like(values)
    for now in reversed(range(ROUNDS)):
        future = values[now + 1] + LAMBDA * advantages[now + 1]
        target = seen.rewards[now + 1] + GAMMA * future * ~seen.terminated[now + 1]
        advantages[now] = target - values[now]

    counted = seen.active[:-1]  # not the seats that are out, nor a finished game's last step
    columns = seen.obs, seen.masks, advantages, advantages + values
    obs, masks, advantages, returns = (column[:-1][counted] for column in columns)
    actions = torch.from_numpy(np.stack(actions))[counted, None]
    return (
        obs,
        masks,
        actions,
        policy.log_chances(obs, masks).gather(1, actions),
        advantages,
        returns,
    )


def loss(policy, obs, masks, actions, old_log_chances, advantages, returns):
    log_chances = policy.log_chances(obs, masks)
    ratios = (log_chances.gather(1, actions) - old_log_chances).exp().squeeze(1)
    advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
    gain = torch.min(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
    entropy = -(log_chances.exp() * log_chances).sum(1)
    return (0.5 * (policy.value(obs) - returns) ** 2 - gain - ENTROPY * entropy).mean()


def train(scenario, worlds, updates, seed):
    torch.manual_seed(seed)
    env = fiefdom.BatchEnv(scenario, worlds, shaping_gamma=GAMMA)  # no bots: every seat is ours
    policy = Policy(len(env.feature_names), len(env.action_names))
    policy.reset(seed)
    optimiser = torch.optim.Adam(policy.parameters(), LEARNING_RATE)
    steps = [env.reset(seed=seed)]
    for update in range(1, updates + 1):
        steps, actions = play(env, steps[-1], policy)
        rows = experience(steps, actions, policy)
        for _ in range(EPOCHS):
            for chosen in torch.randperm(len(rows[0])).chunk(MINIBATCHES):
                optimiser.zero_grad()
                loss(policy, *(column[chosen] for column in rows)).backward()
                nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
                optimiser.step()
        if update % 10 == 0:
            print(f"update {update} of {updates}")
    return policy


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="duel")
    parser.add_argument("--worlds", type=int, default=128)
    parser.add_argument("--updates", type=int, default=100)
    parser.add_argument("--games", type=int, default=400, help="for each entrant")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.set_num_threads(1)  # more gain little on so small a network
    policy = train(args.scenario, args.worlds, args.updates, args.seed)

    cup = fiefdom.tournament([policy, "rule", "random"], args.scenario, args.games, workers=1)
    for place, scores in zip(cup.standings, cup.win_matrix, strict=True):
        versus = zip(cup.standings, scores, strict=True)
        record = (f"{score:.0%} against {other.agent}" for other, score in versus if other != place)
        print(f"{place.agent:8}{place.rating:5.0f}  ", ", ".join(record))
