"""Train RLlib's PPO with masks: one policy in six seats of `skirmish`, and bots in the other two.

python examples/rllib_ppo.py --iterations 50                                 (in this process)
python examples/rllib_ppo.py --iterations 50 --cluster auto --env-runners 8  (on a Ray cluster)
"""

import argparse
import math
from pathlib import Path

import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.multi_agent_env_runner import MultiAgentEnvRunner
from ray.tune.registry import register_env

import fiefdom
from fiefdom.envs.adapters.rllib.masking import MaskedRLModule

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--iterations", type=int, default=50)
parser.add_argument("--batch", type=int, default=2048, help="rounds in each iteration")
parser.add_argument("--cluster", help="an address for ray.init")
parser.add_argument("--env-runners", type=int, default=2, help="on the cluster")
parser.add_argument("--out", type=Path, default="rllib_policy")
parser.add_argument("--opponent", default="rule", help="the bot in the last two seats")
args = parser.parse_args()


def log_outcomes(episode, metrics_logger, **_):
    for agent in episode.agent_episodes.values():
        metrics_logger.log_value("outcome", agent.get_infos(-1)["outcome"], reduce="mean")


GAMMA = 0.997  # the reward's shaping must assume the learner's discount
bots = dict.fromkeys([6, 7], args.opponent)
options = {"scenario": "skirmish", "bots": bots, "shaping_gamma": GAMMA}
register_env("fiefdom", fiefdom.rllib_env)
config = (
    PPOConfig()
    .environment("fiefdom", env_config=options)
    .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
    .rl_module(rl_module_spec=RLModuleSpec(MaskedRLModule))
    .env_runners(num_env_runners=args.env_runners if args.cluster else 0)
    .training(gamma=GAMMA, lambda_=0.95, lr=1e-3, num_epochs=2, minibatch_size=args.batch // 2)
    .training(train_batch_size_per_learner=args.batch)
    .callbacks(on_episode_end=log_outcomes)
    .debugging(seed=0)
)


def report(iteration, metrics):
    if not math.isnan(outcome := float(metrics.get("outcome", math.nan))):  # a game has ended
        print(f"iteration {iteration}: the learners' mean outcome: {outcome:+.3f}")


def train_on_a_cluster():
    ray.init(address=args.cluster)
    algorithm = config.build_algo()
    for iteration in range(args.iterations):
        report(iteration, algorithm.train()["env_runners"])
    policy = algorithm.get_module("shared")
    algorithm.stop()
    return policy


def train_here():
    """The same sampler and learner, without the Ray runtime that `build_algo` would start."""
    runner = MultiAgentEnvRunner(config=config)
    learners = config.build_learner_group(spaces=runner.get_spaces())
    for iteration in range(args.iterations):
        runner.module.set_state(learners.get_weights())
        learners.update(
            episodes=runner.sample(num_timesteps=args.batch),
            timesteps={"num_env_steps_sampled_lifetime": (iteration + 1) * args.batch},
            num_epochs=config.num_epochs,
            minibatch_size=config.minibatch_size,
            shuffle_batch_per_epoch=True,
        )
        report(iteration, runner.get_metrics())
    runner.module.set_state(learners.get_weights())
    return runner.module["shared"]


policy = train_on_a_cluster() if args.cluster else train_here()
policy.save_to_path(args.out.resolve())  # for RLModule.from_checkpoint
