"""Self-play as a researcher would first write it: PPO in PyTorch, straight over a `BatchEnv`.

It is the yardstick for the trainer's speed. It has no growth reward, average, log or checkpoint.
"""

import torch
from torch import nn

import fiefdom
from fiefdom.training.muon import Muon

WORLDS, STEPS, MINIBATCH = 256, 128, 8192
ADVANTAGE_SHARE = 0.5  # of the steps are learnt from
GAMMA, LAMBDA, CLIP = 0.997, 0.97, 0.2


class PlainLoop:
    def __init__(self) -> None:
        self.batch = fiefdom.BatchEnv("duel", WORLDS)
        self.step = self.batch.reset(seed=0)
        features, actions = self.step.obs.shape[-1], self.step.masks.shape[-1]
        self.trunk = nn.Sequential(
            nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        )
        self.heads = nn.Linear(128, actions + 1)
        biases = [layer.bias for layer in self.trunk[::2]]
        self.optimizer = Muon(
            [layer.weight for layer in self.trunk[::2]], [*biases, *self.heads.parameters()]
        )

    def update(self) -> int:
        """Return the steps played."""
        *kept, advantages = (part.flatten(0, 1) for part in self.rollout())
        largest = advantages.abs().topk(int(ADVANTAGE_SHARE * len(advantages))).indices
        for rows in largest[torch.randperm(len(largest))].split(MINIBATCH):
            self.learn(*(part[rows] for part in kept), advantages[rows])
        return len(advantages)

    def forward(self, features, masks):
        outputs = self.heads(self.trunk(features))
        return outputs[:, :-1].masked_fill(~masks, -1e9).log_softmax(1), outputs[:, -1]

    def seen(self):
        features, masks = (torch.from_numpy(part).flatten(0, 1) for part in self.step[:2])
        return features, masks.bool()

    @torch.no_grad()
    def rollout(self):
        turns = []
        for _ in range(STEPS):
            features, masks = self.seen()
            logs, values = self.forward(features, masks)
            actions = (logs.exp().cumsum(1) < torch.rand(len(logs), 1) * 0.9999).sum(1, True)
            self.step = self.batch.step(actions.view(WORLDS, -1).numpy())
            rewards = torch.from_numpy(self.step.rewards).flatten()
            going = torch.from_numpy(~self.step.terminated).flatten()
            turns.append(
                (features, masks, actions, logs.gather(1, actions), values, rewards, going)
            )
        *kept, values, rewards, going = map(torch.stack, zip(*turns, strict=True))
        advantages, later, ahead = torch.empty_like(values), self.forward(*self.seen())[1], 0
        for step in reversed(range(STEPS)):
            ahead = rewards[step] - values[step] + GAMMA * going[step] * (later + LAMBDA * ahead)
            advantages[step], later = ahead, values[step]
        return *kept, values + advantages, advantages

    def learn(self, features, masks, actions, old_logs, returns, advantages) -> None:
        logs, values = self.forward(features, masks)
        ratio = (logs.gather(1, actions) - old_logs).exp()[:, 0]
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        gain = torch.minimum(advantages * ratio, advantages * ratio.clamp(1 - CLIP, 1 + CLIP))
        entropy = -(logs.softmax(1) * logs).sum(1)
        loss = (0.5 * (values - returns).square() - gain - 0.02 * entropy).mean()
        weights = [*self.trunk.parameters(), *self.heads.parameters()]
        for weight in weights:
            weight.grad = None
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 0.5)
        self.optimizer.step()
