"""The statistics. Scores are arrays by variant, repeat and player.

The even repeats choose what to compare and the odd repeats measure it, so that nothing is judged on
the games that made it look best. docs/results/fibich.md gives the test in words.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Scores = NDArray[np.float64]

LEVEL = 0.05
FEWEST_REPEATS = 4  # two in each half
RESAMPLES = 1000


def choosing(scores: Scores) -> Scores:
    return scores[..., 0::2, :]


def measuring(scores: Scores) -> Scores:
    return scores[..., 1::2, :]


def estimate(values: Scores) -> tuple[float, float, float]:
    """A mean, and the ends of its 95% interval, which is Student's."""
    mean, margin = values.mean(), stdtrit(len(values) - 1, 1 - LEVEL / 2) * _error(values)
    return float(mean), float(mean - margin), float(mean + margin)


def p_of_gain(gains: Scores) -> float:
    """A one-sided t-test of a mean above 0. Values that never vary prove nothing."""
    return float(stdtr(len(gains) - 1, -gains.mean() / _error(gains))) if np.ptp(gains) else 1.0


def holm(p_values: list[float]) -> list[bool]:
    """Which to reject, so that the chance of rejecting any in error is at most LEVEL."""
    order, rejected = np.argsort(p_values), np.zeros(len(p_values), bool)
    passes = np.sort(p_values) < LEVEL / np.arange(len(p_values), 0, -1)
    rejected[order] = np.logical_and.accumulate(passes)
    return [bool(one) for one in rejected]


def p_of_being_best(scores: Scores) -> list[float]:
    """For each player, the p-value of its being best in every variant."""
    t = np.array([_paired_t(games) for games in choosing(scores)])  # variant, rival, player
    p_values, held_out = [], measuring(scores)
    for player in range(scores.shape[2]):
        variant, rival = np.unravel_index(t[..., player].argmax(), t.shape[:2])
        p_values.append(p_of_gain(held_out[variant, :, rival] - held_out[variant, :, player]))
    return p_values


def place_of(means: Scores, player: int) -> NDArray[np.int64]:
    """1 is best, and equals share the better place. The last axis is the players'."""
    return np.asarray(1 + (means > means[..., player, None]).sum(axis=-1))


def place_interval(games: Scores, player: int) -> tuple[int, int]:
    """The middle 95% of a player's places, when one variant's games are resampled."""
    drawn = np.random.default_rng(0).integers(len(games), size=(RESAMPLES, len(games)))
    places = [place_of(games[resample].mean(axis=0), player) for resample in drawn]
    low, high = np.quantile(places, [LEVEL / 2, 1 - LEVEL / 2], method="inverted_cdf")
    return int(low), int(high)


def _error(values: Scores) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def _paired_t(games: Scores) -> Scores:
    """For each pair of players, how clearly the row beats the column."""
    gains = games[:, :, None] - games[:, None, :]
    errors = gains.std(axis=0, ddof=1) / np.sqrt(len(games))
    varied = np.ptp(gains, axis=0) > 0
    return np.where(varied, gains.mean(axis=0), 0) / np.where(varied, errors, 1)
