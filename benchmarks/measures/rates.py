"""Comparing rates on a machine whose speed drifts: the contenders take turns, and medians count."""

import time
from collections.abc import Callable
from statistics import median

import numpy as np
from gymnasium import spaces

Play = Callable[[], int]  # plays whole games, and returns the agent-steps that count
ROUNDS = 5


def median_rates(*plays: Play, rounds: int = ROUNDS, warm_up: bool = True) -> list[float]:
    """The steps a second of each, by the clock on the wall."""
    for play in plays if warm_up else ():
        play()
    by_round = [[rate(play) for play in plays] for _ in range(rounds)]
    return [median(rates) for rates in zip(*by_round, strict=True)]


def rate(play: Play) -> float:
    """Over as many calls as fill half a second."""
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < 0.5:
        steps += play()
    return steps / (time.perf_counter() - began)


def size_of(observation: spaces.Box) -> str:
    features = np.prod(observation.shape)
    return f"{features:,} features, {features * observation.dtype.itemsize:,} bytes"
