"""Agent-steps a second on one core, beside MAgent2's battle_v4 in the same run.

    pip install magent2
    python benchmarks/speed.py

Both sides play whole games with random legal actions. Only living agents count, and the time
includes observations, sampling and resets, and for Fiefdom also masks and rewards.
"""

import os

os.environ["OMP_NUM_THREADS"] = "1"  # MAgent2 would otherwise use every core

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from magent2.environments import battle_v4

import fiefdom

TARGET = 3.0


def play_magent(seed: int) -> int:
    env, random, steps = battle_v4.parallel_env(), np.random.default_rng(seed), 0
    choices = env.action_space(env.possible_agents[0]).n
    env.reset(seed=seed)
    while env.agents:
        steps += len(env.agents)
        actions = random.integers(choices, size=len(env.agents)).tolist()
        env.step(dict(zip(env.agents, actions, strict=True)))
    return steps


def play_fiefdom(batch: fiefdom.BatchEnv, seed: int) -> int:
    step, steps = batch.reset(seed), 0
    for _ in range(batch.scenario.ending.steps or 0):
        steps += np.count_nonzero(step.active)
        step = batch.step(batch.sample_actions())
    return int(steps)


def rate(play: Callable[[int], int], seed: int) -> float:
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < 1:
        steps += play(seed)
    return steps / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--worlds", type=int, nargs="+", default=[16, 32, 64, 256])
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    players: dict[str, Callable[[int], int]] = {"MAgent2 battle_v4": play_magent}
    for worlds in arguments.worlds:
        batch = fiefdom.BatchEnv("skirmish", worlds)
        players[f"skirmish, {worlds} worlds"] = partial(play_fiefdom, batch)
    for play in players.values():  # compiles, and grows the worlds' tables
        play(0)
    rounds = [
        {name: rate(play, seed) for name, play in players.items()}
        for seed in range(1, arguments.repeats + 1)
    ]

    print(f"{len(batch.feature_names)} features and {len(batch.action_names)} actions a seat\n")
    print(f"| environment | agent-steps/s | x MAgent2 (target {TARGET:g}) |\n|---|---|---|")
    medians = {name: statistics.median(rates[name] for rates in rounds) for name in players}
    ratios = {name: median / medians["MAgent2 battle_v4"] for name, median in medians.items()}
    for name, median in medians.items():
        print(f"| {name} | {median:,.0f} | {ratios[name]:.2f} |")
    sys.exit(max(ratios.values()) < TARGET)


if __name__ == "__main__":
    main()
