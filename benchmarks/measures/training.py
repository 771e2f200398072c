"""`fiefdom train duel`, beside stock MaskablePPO over `DummyVecEnv` with the same settings."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from unittest.mock import patch

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import fiefdom
from fiefdom.agents.policies.network import ACTIVATIONS
from fiefdom.envs.single_agent import SingleAgentBatch
from fiefdom.training.settings import load_settings
from measures.rates import median_rates
from measures.rows import Row, rounded

OUR_STEPS = 1_500_000
STOCK_STEPS = 196_608  # six updates, in which every game has time to end
SHARED_SETTINGS = {
    *("learning_rate", "n_steps", "batch_size", "n_epochs", "gamma", "gae_lambda"),
    *("clip_range", "ent_coef", "vf_coef", "max_grad_norm"),
}


def training() -> Iterator[Row]:
    """Ours pays for its whole call, and the stock one for `learn` alone, on its quicker threads."""
    train_ours([], steps=1)  # compiles
    shares: list[float] = []
    plays = partial(train_ours, shares), stock_learner(threads=1), stock_learner(threads=2)
    ours, *stock = median_rates(*plays, rounds=3, warm_up=False)
    what = "`fiefdom train duel`, over stock MaskablePPO"
    detail = "{} a second; stock {} on one thread and {} on two".format(
        *map(rounded, [ours, *stock])
    )
    yield Row(what, ours / max(stock), "x", detail, least=3)
    yield Row("the environment's share of that training", 100 * median(shares), "%", most=15)


def train_ours(shares: list[float], steps: int = OUR_STEPS) -> int:
    """Adds to `shares` the part of the updates' time that went on stepping and resetting."""
    spent: list[float] = []
    timed = {name: timing(getattr(SingleAgentBatch, name), spent) for name in ("step", "restart")}
    with tempfile.TemporaryDirectory() as out, patch.multiple(SingleAgentBatch, **timed):
        run = fiefdom.train("duel", "rule", steps=steps, out=out, games=1, progress=False)
    assert len(spent) >= run.steps / run.ppo["num_envs"], "training steps by another way"
    shares.append(sum(spent) / run.seconds)
    return run.steps


def timing(method: Callable, spent: list[float]) -> Callable:
    def timed(*arguments):
        began = time.perf_counter()
        result = method(*arguments)
        spent.append(time.perf_counter() - began)
        return result

    return timed


def stock_learner(threads: int) -> Callable[[], int]:
    ppo = load_settings()
    make = partial(gymnasium.make, "fiefdom/Duel-v0", opponents="rule", reward=ppo.reward)
    network = {"net_arch": ppo.network.hidden, "activation_fn": ACTIVATIONS[ppo.network.activation]}
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([make] * ppo.num_envs),
        **ppo.model_dump(include=SHARED_SETTINGS),
        policy_kwargs=network,
        seed=0,
        device="cpu",
    )

    def learn() -> int:
        torch.set_num_threads(threads)
        return model.learn(STOCK_STEPS).num_timesteps

    return learn
