"""Train Tianshou's DQN with masks in `duel`, against a bot or against a second DQN.

python examples/tianshou_dqn.py --steps 300000 --opponent random
"""

import argparse

import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import fiefdom

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=300_000)
parser.add_argument("--envs", type=int, default=16, help="games that are played at once")
parser.add_argument("--games", type=int, default=32, help="in the evaluation")
parser.add_argument("--opponent", default="random", help='an agent spec, or "learner"')
args = parser.parse_args()

GAMMA = 0.997  # the reward's shaping must assume the learner's discount
bots = {} if args.opponent == "learner" else {"player_1": args.opponent}


def make_env(reward="shaped"):
    options = {"mask_in_obs": True, "keep_finished": True, "reward": reward, "shaping_gamma": GAMMA}
    return PettingZooEnv(fiefdom.aec_env("duel", bots, **options))


def make_dqn(env):
    features, actions = env.observation_space["observation"], env.action_space
    network = Net(state_shape=features.shape, action_shape=int(actions.n), hidden_sizes=[64, 64])
    learners = len(env.agents)  # Tianshou counts each one's turn as a step
    return DQN(
        policy=DiscreteQLearningPolicy(model=network, action_space=actions, eps_training=0.1),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=GAMMA ** (1 / learners),
        n_step_return_horizon=8 * learners,
        target_update_freq=100,
    )


np.random.seed(0)
torch.manual_seed(0)
env, envs = make_env(), DummyVectorEnv([make_env] * args.envs)
envs.seed(0)
algorithm = MultiAgentOffPolicyAlgorithm(algorithms=[make_dqn(env) for _ in env.agents], env=env)
buffer = VectorReplayBuffer(100_000, args.envs)
algorithm.run_training(
    OffPolicyTrainerParams(
        training_collector=Collector(algorithm, envs, buffer, exploration_noise=True),
        max_epochs=1,
        epoch_num_steps=args.steps,
        collection_step_num_env_steps=64 * args.envs,
        batch_size=256,
        update_step_num_gradient_steps_per_sample=1 / 64,
        show_progress=False,
    )
)

tests = Collector(algorithm, DummyVectorEnv([lambda: make_env("outcome")] * args.games))
outcomes = tests.collect(n_episode=args.games, reset_before_collect=True).returns
print(f"each learner's mean outcome in {args.games} games: {outcomes.mean(axis=0).round(3)}")
