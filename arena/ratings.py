"""Bradley-Terry ratings on the Elo scale, with 95% bootstrap intervals.

A game is broken into a comparison for each pair of seats held by different entrants: the better
rank scores 1, and equal ranks score a half each. The fit sees only the totals, so the order of the
games cannot matter. Comparisons from one map are not independent, and are resampled together.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import ndtri, stdtrit

from fiefdom.configs.errors import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ANCHOR = 1500.0  # the entrants' mean rating
ELO_PER_LOG_ODDS = 400 / math.log(10)
RESAMPLES = 399  # they cut the line into 400 equally likely parts, and 10 lie beyond each limit
FEWEST_GROUPS = 10  # fewer say too little about their own spread, so single games are resampled
PRIOR_GAMES = 0.25  # that each entrant is deemed to win, and to lose, against the whole field
FIT_TOLERANCE = 1e-7  # in log odds
RESAMPLE_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Ratings:
    """Arrays by entrant. A lead of 400 means odds of ten to one of finishing ahead."""

    rating: Floats
    low: Floats
    high: Floats
    ahead: Floats  # [i, j]: the share of resamples that rate i above j


def rate(
    players: ArrayLike, ranks: ArrayLike, groups: ArrayLike, entrants: int, *, seed: int = 0
) -> Ratings:
    """Rate entrants 0 to `entrants` - 1.

    `players` and `ranks` are (games, seats): who sat there, and their rank, with 1 the best.
    `groups` is (games,), and games on one map share a number.
    """
    players, ranks = _checked(players, ranks, entrants)
    units = _units(players, ranks, groups)
    scores = _scores_by_group(players, ranks, units, entrants)
    strength = _strengths(_total(scores, entrants))
    resampled = np.array(
        [_fit(other, strength, RESAMPLE_TOLERANCE) for other in _resamples(scores, entrants, seed)]
    )
    resampled = strength + (resampled - strength) * _stretch(players, units, entrants)
    low, high = np.quantile(resampled, [0.025, 0.975], axis=0, method="weibull")
    return Ratings(
        rating=_elo(strength),
        low=_elo(np.minimum(low, strength)),
        high=_elo(np.maximum(high, strength)),
        ahead=np.array([(own[:, None] > resampled).mean(axis=0) for own in resampled.T]),
    )


def ratings_of(wins: Floats) -> Floats:
    """Ratings without intervals, from what each entrant scored against each other, as [i, j]."""
    return _elo(_strengths(wins))


def win_matrix(players: ArrayLike, ranks: ArrayLike, entrants: int) -> tuple[Floats, Integers]:
    """The mean score of i against j (nan if they never met), and how many comparisons that is."""
    players, ranks = _checked(players, ranks, entrants)
    one_group = np.zeros(len(players), np.int64)
    wins = _total(_scores_by_group(players, ranks, one_group, entrants), entrants)
    meetings = wins + wins.T
    score = np.divide(wins, meetings, out=np.full_like(wins, np.nan), where=meetings > 0)
    return score, meetings.astype(np.int64)


def _checked(players: ArrayLike, ranks: ArrayLike, entrants: int) -> tuple[Integers, Integers]:
    players, ranks = _integers("players", players), _integers("ranks", ranks)
    if entrants < 2:
        raise InputError(f"ratings need at least 2 entrants, not {entrants}")
    if players.ndim != 2 or players.shape != ranks.shape:
        raise InputError(
            f"players and ranks must both be (games, seats), not {players.shape} and {ranks.shape}"
        )
    if ((players < 0) | (players >= entrants)).any():
        raise InputError(f"players are numbered from 0 to {entrants - 1}")
    if (ranks < 1).any():
        raise InputError("ranks are numbered from 1, the best")
    if ranks.max(initial=0) > ranks.shape[1]:  # only their order counts
        ranks = 1 + np.array([np.unique(row, return_inverse=True)[1] for row in ranks])
    return players, ranks


def _integers(name: str, values: ArrayLike) -> Integers:
    array = np.asarray(values)
    if array.size and array.dtype.kind not in "iu":
        raise InputError(f"{name} must be whole numbers, not {array.dtype}")
    return array.astype(np.int64)


def _units(players: Integers, ranks: Integers, groups: ArrayLike) -> Integers:
    """For each game, what it is resampled with: numbered from 0, whatever the games' order."""
    groups = _integers("groups", groups)
    if groups.shape != (len(players),):
        raise InputError(f"groups must hold a number for each of the {len(players):,} games")
    distinct, units = np.unique(groups, return_inverse=True)
    if len(distinct) >= FEWEST_GROUPS:
        return units
    return np.argsort(np.lexsort([*players.T, *ranks.T]))


def _scores_by_group(
    players: Integers, ranks: Integers, groups: Integers, entrants: int
) -> sparse.csr_array:
    """What i scored against j in each group, as [i * entrants + j, group]."""
    shape = (entrants**2, groups.max(initial=0) + 1)
    scores = sparse.csr_array(shape)
    for player in _present(players).T:
        own = players == player[:, None]
        score = _scores_of(own, ranks)
        game, rival = np.nonzero(~own & (score > 0))
        pair = player[game] * entrants + players[game, rival]
        scores += sparse.csr_array((score[game, rival], (pair, groups[game])), shape=shape)
    scores.sort_indices()  # or the order of the games would show in the sums' last digits
    return scores


def _present(players: Integers) -> Integers:
    """By game, each of its entrants once, and then -1."""
    ordered = np.sort(players, axis=1)
    column = np.cumsum(np.diff(ordered, axis=1, prepend=-1) > 0, axis=1) - 1
    present = np.full((len(players), column.max(initial=-1) + 1), -1)
    np.put_along_axis(present, column, ordered, axis=1)
    return present


def _scores_of(own: NDArray[np.bool_], ranks: Integers) -> Floats:
    """What each game's `own` seats together score against each of its seats.

    It counts them by rank, since a game of thousands has too many pairs to compare.
    """
    games, width = len(ranks), ranks.max(initial=0) + 1
    cells = np.arange(games)[:, None] * width + ranks
    level = np.bincount(cells[own], minlength=games * width).reshape(games, width)
    return np.asarray((level.cumsum(axis=1) - level / 2).reshape(-1)[cells])


def _total(scores: sparse.csr_array, entrants: int) -> Floats:
    return np.reshape(scores.sum(axis=1), (entrants, entrants))


def _prior(games: Floats) -> Floats:
    """Wins of i over j that keep ratings finite, from the games that each won and lost: (2, n).

    choix's own `alpha` is left at 0. It amounts to alpha * (w[i] + w[j]) wins each way, where the
    strengths w have a mean of 1: it holds back the leader, and hardly touches the weakest.
    """
    won, lost = games
    wins: Floats = np.add.outer(won, lost) / (len(won) - 1)
    np.fill_diagonal(wins, 0)
    return wins


def _resamples(scores: sparse.csr_array, entrants: int, seed: int) -> Iterator[Floats]:
    """Tables of wins from the Bayesian bootstrap, which gives each group a random weight.

    The prior is reweighted too, or a clean sweep would have an interval of no width. Its floor
    stops that interval's open end from running off, and the mean of the field with it.
    """
    random = np.random.default_rng(seed)
    for _ in range(RESAMPLES):
        wins = scores @ random.standard_exponential(scores.shape[1])
        prior = np.maximum(random.standard_gamma(PRIOR_GAMES, (2, entrants)), PRIOR_GAMES / 2)
        yield wins.reshape(entrants, entrants) + _prior(prior)


def _stretch(players: Integers, units: Integers, entrants: int) -> Floats:
    """By how much each entrant's resamples are too close together, given the groups it played in.

    For a mean of n values they have (n - 1) / (n + 1) of the unbiased variance, and the normal's
    tails in place of Student's. Below FEWEST_GROUPS, the prior's own spread does the rest.
    """
    played = np.unique(units[:, None] * entrants + players) % entrants
    n = np.maximum(np.bincount(played, minlength=entrants), FEWEST_GROUPS)
    return np.asarray(np.sqrt((n + 1) / (n - 1)) * stdtrit(n - 1, 0.975) / ndtri(0.975))


def _strengths(wins: Floats) -> Floats:
    wins = wins + _prior(np.full((2, len(wins)), PRIOR_GAMES))
    return _fit(wins, np.log(wins.sum(axis=1) / wins.sum(axis=0)), FIT_TOLERANCE)


def _fit(wins: Floats, guess: Floats, tolerance: float) -> Floats:
    """The likeliest log strengths, with a mean of 0."""
    import choix  # it loads scipy.stats, which takes half a second

    order = np.argsort(guess)  # unless the weakest come first, choix loses them to rounding
    strength = np.empty_like(guess)
    strength[order] = choix.ilsr_pairwise_dense(
        wins[np.ix_(order, order)], initial_params=guess[order], max_iter=10_000, tol=tolerance
    )
    return strength


def _elo(strength: Floats) -> Floats:
    return ANCHOR + ELO_PER_LOG_ODDS * strength
