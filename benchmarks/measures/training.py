"""`fiefdom train duel`: beside stock MaskablePPO, in self-play, and in one process or two."""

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
from fiefdom.agents.policies.building import LAYERS
from fiefdom.envs.batch import BatchEnv
from fiefdom.training.run.settings import load_settings
from fiefdom.training.sizing import OPPOSED_SEATS
from measures.plain_loop import ADVANTAGE_SHARE, PlainLoop
from measures.rates import median_rates
from measures.rows import Row, rounded

OUR_STEPS = 1_500_000
SELF_PLAY_STEPS = 2_500_000
LIKE_THE_PLAIN_LOOP = {
    "ppo.network.kind": "shared",
    "ppo.precision": "float32",
    "ppo.advantage_share": ADVANTAGE_SHARE,
    "ppo.pool.share": 0,
    "ppo.pool.exploiter_share": 0,
}
STOCK_STEPS = 196_608  # three updates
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


def self_play() -> Iterator[Row]:
    """By the run's own clock, which leaves out starting and evaluating."""
    plays = (
        plain_loop_rate,
        partial(self_play_rate, 1, LIKE_THE_PLAIN_LOOP),
        partial(self_play_rate, 1, {}),
        partial(self_play_rate, 2, {}),
    )
    rounds = [[play() for play in plays] for _ in range(3)]
    plain, alike, one, two = map(median, zip(*rounds, strict=True))
    detail = f"{rounded(alike)} a second; the loop {rounded(plain)}"
    yield Row("self-play on a core, over a plain loop", alike / plain, "x", detail, least=1.4)
    yield Row("self-play on a core, by default", one, " a second")
    yield Row("two ranks, over one", two / one, "x", f"{rounded(two)} a second", least=1.7)


def self_play_rate(workers: int, overrides: dict) -> float:
    with tempfile.TemporaryDirectory() as out:
        given = {"steps": SELF_PLAY_STEPS, "workers": workers, "overrides": overrides, "games": 1}
        return fiefdom.train(self_play=True, out=out, progress=False, **given).steps_per_second


def plain_loop_rate() -> float:
    torch.set_num_threads(1)
    loop, steps = PlainLoop(), 0
    loop.update()
    began = time.perf_counter()
    while steps < SELF_PLAY_STEPS:
        steps += loop.update()
    return steps / (time.perf_counter() - began)


def train_ours(shares: list[float], steps: int = OUR_STEPS) -> int:
    """Adds to `shares` the part of the updates' time that went on stepping and resetting."""
    spent: list[float] = []
    timed = {
        name: timing(getattr(BatchEnv, name), spent) for name in ("step_checked", "restart_rows")
    }
    with tempfile.TemporaryDirectory() as out, patch.multiple(BatchEnv, **timed):
        run = fiefdom.train(
            "duel", "rule", steps=steps, out=out, games=1, workers=1, progress=False
        )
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
    network = {"net_arch": ppo.network.hidden, "activation_fn": LAYERS[ppo.network.activation]}
    model = MaskablePPO(
        "MlpPolicy",
        DummyVecEnv([make] * OPPOSED_SEATS),
        **ppo.model_dump(include=SHARED_SETTINGS),
        policy_kwargs=network,
        seed=0,
        device="cpu",
    )

    def learn() -> int:
        torch.set_num_threads(threads)
        return model.learn(STOCK_STEPS).num_timesteps

    return learn
