"""Mean outcomes over the games of a benchmark, and their intervals."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from ..intervals import outcome_interval, with_interval


def score_of(results: NDArray[np.float64], weights: ArrayLike = 1) -> dict[str, Any]:
    """By the names of a result's fields. `weights` are by rung, and their mean is 1.

    `results` is by run, rung, map and turn: the outcome, 1 for a win, and the illegal actions.
    """
    outcomes, won, illegal = np.moveaxis(results, -1, 0)
    by_rung = np.reshape(weights, (-1, 1, 1))
    interval = score_interval((outcomes * by_rung).mean(axis=-1))
    figures = {"win_rate": float((won * by_rung).mean()), "illegal_actions": int(illegal.sum())}
    return with_interval("score", float((outcomes * by_rung).mean()), *interval) | figures


def score_interval(outcomes: NDArray[np.float64]) -> tuple[float, float]:
    """An interval for the mean of outcomes that are given by run, opponent and map.

    It joins two errors in quadrature. That of the maps is an evaluation's, once the gaps between
    opponents are taken out, since those are fixed. That of the runs is Student's, over their means.
    """
    runs, _, maps = outcomes.shape
    if maps < 2:
        return -1.0, 1.0
    mean, by_map = float(outcomes.mean()), outcomes.mean(axis=0)
    luck = (by_map - by_map.mean(axis=1, keepdims=True)) * math.sqrt(maps / (maps - 1))
    low, high = outcome_interval(mean + luck.ravel(), np.arange(luck.size))
    spread = 0.0
    if runs > 1:
        spread = stdtrit(runs - 1, 0.975) * outcomes.mean(axis=(1, 2)).std(ddof=1) / math.sqrt(runs)
    below, above = math.hypot(mean - low, spread), math.hypot(high - mean, spread)
    return max(-1.0, mean - below), min(1.0, mean + above)
