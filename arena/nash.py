"""Nash averaging (Balduzzi et al., 2018): each entrant's score against the unbeatable mixture.

Take the win matrix as a game in which two players each pick an entrant. Its equilibrium is a
mixture of entrants that none scores over a half against. A copy of an entrant gives that game no
new choice, so it moves no average, whereas it moves every rating.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fiefdom.configs.errors import InputError

from .ratings import Floats

DIGITS = 9  # scores that agree this far are equal


class NashAverages(NamedTuple):
    """Arrays by entrant."""

    average: Floats  # its mean score against the mixture: a half for a member, and else less
    share: Floats  # of the mixture


def nash_averages(scores: ArrayLike) -> NashAverages:
    """From the mean score of i against j, from 0 to 1. The diagonal is not read.

    Of several equilibria it takes the one with the most entropy, in which exact copies count once.
    """
    lead = _leads(scores)
    _, first, kind, copies = np.unique(
        lead, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    share = (_equilibrium(lead[np.ix_(first, first)]) / copies)[kind.reshape(-1)]
    return NashAverages((0.5 + lead @ share).round(DIGITS - 3), share)


def _leads(scores: ArrayLike) -> Floats:
    """How far each score is above a half."""
    lead = np.array(scores, np.float64) - 0.5
    if lead.ndim != 2 or lead.shape[0] != lead.shape[1] or not lead.size:
        raise InputError(f"scores must be (entrants, entrants), not {lead.shape}")
    np.fill_diagonal(lead, 0)
    for row, column in np.argwhere(~((np.abs(lead) <= 0.5) & np.isclose(lead, -lead.T))):
        raise InputError(
            f"the scores of {row} against {column} and back must be shares that add up to 1, "
            f"not {lead[row, column] + 0.5:g} and {lead[column, row] + 0.5:g}"
        )
    return np.asarray(((lead - lead.T) / 2).round(DIGITS) + 0.0)  # which has no -0.0


def _equilibrium(lead: Floats) -> Floats:
    from scipy.linalg import null_space  # these take a third of a second to load
    from scipy.optimize import LinearConstraint, minimize
    from scipy.special import entr

    share = _widest_equilibrium(lead)
    members = share > -lead @ share
    share = np.where(members, share, 0) / share[members].sum()
    # The others differ from it by changes that keep the total, and every member at a half.
    free = null_space(np.vstack([lead[np.ix_(members, members)], np.ones(members.sum())]), 1e-8)
    if not free.size:
        return np.asarray(share)
    changes = np.zeros((len(lead), free.shape[1]))
    changes[members] = free
    rows = np.vstack([free, -lead[~members] @ changes])
    least = np.concatenate([-share[members], lead[~members] @ share])
    best = minimize(
        lambda change: -entr(np.maximum(share + changes @ change, 0)).sum(),
        np.zeros(free.shape[1]),
        method="SLSQP",
        constraints=LinearConstraint(rows, least),
        tol=1e-14,
    )
    return np.asarray(np.maximum(share + changes @ best.x, 0))


def _widest_equilibrium(lead: Floats) -> Floats:
    """One in which each entrant either has a share or scores under a half, by as much as can be.

    By strict complementarity there is one, and no equilibrium has other members.
    """
    from scipy.optimize import linprog

    count = len(lead)
    margin = np.repeat([[0.0], [1.0]], count, axis=0)  # the last unknown
    solved = linprog(
        np.append(np.zeros(count), -1),
        np.hstack([np.vstack([lead, lead - np.eye(count)]), margin]),
        np.zeros(2 * count),
        [np.append(np.ones(count), 0)],
        [1],
    )
    return np.asarray(solved.x[:count])
