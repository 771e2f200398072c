"""Confidence intervals, all at 95%."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Z = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's score interval for a proportion."""

    def lower(count: int) -> float:
        spread = Z * math.sqrt(count * (trials - count) / trials + Z**2 / 4)
        return (count + Z**2 / 2 - spread) / (trials + Z**2) if count else 0.0

    return lower(successes), 1 - lower(trials - successes)


def outcome_interval(outcomes: ArrayLike, maps: ArrayLike, among: int = 1) -> tuple[float, float]:
    """An interval for the mean of outcomes in [-1, 1]. `maps` numbers each game's map, from 0.

    Games on one map are not independent, so the map is the unit that is counted. One map lost from
    every seat and one won from every seat are added: a short run of equal results proves little.
    With `among`, it is widened until that many such intervals all hold together (Bonferroni).
    """
    counts = np.bincount(np.asarray(maps))
    totals = np.bincount(np.asarray(maps), np.asarray(outcomes))
    full = counts.max()
    counts, totals = np.append(counts, [full, full]), np.append(totals, [-full, full])
    centre = totals.sum() / counts.sum()
    error = np.std(totals - centre * counts, ddof=1) * math.sqrt(len(counts)) / counts.sum()
    reach = NormalDist().inv_cdf(1 - 0.025 / among) * error
    return max(-1.0, float(centre - reach)), min(1.0, float(centre + reach))


def with_interval(name: str, *values: Any) -> dict[str, Any]:
    """A value and the two ends of its interval, under the keys that results give them."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))
