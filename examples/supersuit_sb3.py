"""Train MaskablePPO through SuperSuit: one policy in six seats of `skirmish`, and two bots.

python examples/supersuit_sb3.py --steps 1000000
"""

import argparse

import supersuit
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

import fiefdom
from fiefdom.envs.adapters.supersuit import MaskableVecEnv

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=1_000_000, help="of all agents together")
parser.add_argument("--envs", type=int, default=16, help="games that are played at once")
parser.add_argument("--games", type=int, default=40, help="in the evaluation")
parser.add_argument("--out", default="supersuit_sb3.zip")
parser.add_argument("--opponent", default="rule", help="the bot in the last two seats")
args = parser.parse_args()

GAMMA = 0.997  # the reward's shaping must assume the learner's discount
bots = dict.fromkeys([6, 7], args.opponent)
env = fiefdom.parallel_env("skirmish", bots, keep_finished=True, shaping_gamma=GAMMA)
env = supersuit.pettingzoo_env_to_vec_env_v1(env)
env = VecMonitor(MaskableVecEnv(supersuit.concat_vec_envs_v1(env, args.envs)))

model = MaskablePPO(
    "MlpPolicy",
    env,
    gamma=GAMMA,
    n_steps=64,
    batch_size=16 * env.num_envs,
    n_epochs=2,
    learning_rate=1e-3,
    seed=0,
    verbose=1,
)
model.learn(args.steps, log_interval=20)
model.save(args.out)

result = fiefdom.evaluate(args.out, "skirmish", against="random", games=args.games)
print(f"{args.out} won {result.wins} of {result.games} games against random")
