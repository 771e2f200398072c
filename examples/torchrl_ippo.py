"""Train TorchRL's PPO through `PettingZooWrapper`: one masked policy in six seats of `skirmish`.

python examples/torchrl_ippo.py --steps 100000
"""

import argparse

import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import fiefdom

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=100_000, help="rounds")
parser.add_argument("--batch", type=int, default=1000, help="rounds in each update")
parser.add_argument("--opponent", default="rule", help="the bot in the last two seats")
args = parser.parse_args()

GAMMA = 0.997  # the reward's shaping must assume the learner's discount
bots = dict.fromkeys([6, 7], args.opponent)
game = fiefdom.parallel_env("skirmish", bots, keep_finished=True, shaping_gamma=GAMMA)
env = PettingZooWrapper(game, seed=0)  # it stacks the agents in one group, "player"
torch.manual_seed(0)


def network(outputs, key):
    layers = MLP(len(game.feature_names), outputs, num_cells=[64, 64])
    return TensorDictModule(layers, [("player", "observation")], [("player", key)])


actor = ProbabilisticActor(
    network(len(game.action_names), "logits"),
    in_keys={"logits": ("player", "logits"), "mask": ("player", "action_mask")},
    out_keys=[env.action_key],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
ppo = ClipPPOLoss(
    actor,
    network(1, "state_value"),
    entropy_coeff=0.001,
    normalize_advantage=True,
    normalize_advantage_exclude_dims=[-1],
)
ppo.set_keys(**{key: ("player", key) for key in ("action", "reward", "done", "terminated")})
ppo.set_keys(value=("player", "state_value"))
ppo.make_value_estimator(ValueEstimators.GAE, gamma=GAMMA, lmbda=0.95)
optimiser = torch.optim.Adam(ppo.parameters(), 1e-3)

budget = {"frames_per_batch": args.batch, "total_frames": args.steps}
for steps in Collector(env, actor, **budget, auto_register_policy_transforms=False):
    with torch.no_grad():
        ppo.value_estimator(steps, params=ppo.critic_network_params)
    for _ in range(2):
        for minibatch in torch.randperm(len(steps)).chunk(8):
            losses = ppo(steps[minibatch])
            optimiser.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimiser.step()
    for outcomes in steps["next", "player", "info", "outcome"][steps["next", "done"][:, 0]]:
        print(f"the learners' mean outcome: {outcomes.mean():+.3f}")
