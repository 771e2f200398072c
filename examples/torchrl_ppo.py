"""Train TorchRL's PPO with masks on a vector of duels against a bot, through `GymWrapper`.

python examples/torchrl_ppo.py --steps 1048576
"""

import argparse

import gymnasium as gym
import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.data import Unbounded
from torchrl.envs import GymWrapper, default_info_dict_reader
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=2**20)
parser.add_argument("--envs", type=int, default=128, help="games that are played at once")
args = parser.parse_args()

GAMMA = 0.997  # the reward's shaping must assume the learner's discount
games = gym.make_vec(
    "fiefdom:fiefdom/Duel-v0",
    args.envs,
    opponents="random",
    shaping_gamma=GAMMA,
    mask_in_obs=True,
    autoreset_mode=gym.vector.AutoresetMode.DISABLED,  # TorchRL resets the finished games
)
env = GymWrapper(games, categorical_action_encoding=True)
env.set_info_dict_reader(default_info_dict_reader(["outcome"], [Unbounded([args.envs])]))
env.set_seed(0)
torch.manual_seed(0)

features, actions = len(games.feature_names), len(games.action_names)
actor = ProbabilisticActor(
    TensorDictModule(MLP(features, actions, num_cells=[64, 64]), ["observation"], ["logits"]),
    in_keys={"logits": "logits", "mask": "action_mask"},
    distribution_class=lambda logits, mask: MaskedCategorical(logits, mask=mask.bool()),
    return_log_prob=True,
)
critic = ValueOperator(MLP(features, 1, num_cells=[64, 64]))
advantage = GAE(gamma=GAMMA, lmbda=0.95, value_network=critic, average_gae=True)
ppo = ClipPPOLoss(actor, critic, entropy_coeff=0.001)
optimiser = torch.optim.Adam(ppo.parameters(), 1e-3)

budget = {"frames_per_batch": 64 * args.envs, "total_frames": args.steps}
for rollout in Collector(env, actor, **budget, auto_register_policy_transforms=False):
    with torch.no_grad():
        steps = advantage(rollout).reshape(-1)
    for _ in range(2):
        for minibatch in torch.randperm(len(steps)).chunk(8):
            losses = ppo(steps[minibatch])
            optimiser.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimiser.step()
    if len(outcomes := steps["next", "outcome"][steps["next", "done"][:, 0]]):
        print(f"mean outcome in {len(outcomes)} games: {outcomes.mean():+.3f}")
