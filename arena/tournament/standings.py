"""What a tournament's games add up to. A win is sole first place for a side: a team, or a seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..games import winners
from ..intervals import outcome_interval, with_interval
from ..nash import NashAverages, nash_averages
from ..ratings import Ratings, rate, win_matrix
from .rows import Entrant, PlayedGame

LENGTH_BINS = 12


@dataclass(frozen=True)
class RatedEntrant:
    """How one entrant did. Its rating is on the Elo scale, with a 95% interval."""

    agent: str  # its label
    name: str  # its versioned name or its path, with its parameters
    digest: str
    rating: float
    rating_low: float
    rating_high: float
    ahead_of_next: float | None  # the share of resamples that rate it above the next entrant
    games: int
    forfeits: int
    win_rate: float
    mean_outcome: float
    nash_average: float  # its mean score against the mixture that no entrant beats: 0.5 at most
    nash_share: float  # of that mixture


class GameTable:
    """Games as arrays by game and seat."""

    def __init__(
        self, games: Sequence[PlayedGame], entrants: Sequence[Entrant], teams: Sequence[int] | None
    ) -> None:
        self.games, self.entrants = games, entrants
        rows, shape = [row for game in games for row in game.seats], (len(games), -1)
        numbers = {digest: number for number, (digest, _, _) in enumerate(entrants)}
        self.players = np.reshape([numbers[row.digest] for row in rows], shape)
        self.ranks = np.reshape([row.rank for row in rows], shape)
        self.outcomes = np.reshape([row.outcome for row in rows], shape)
        self.nations = np.reshape([row.nation for row in rows], shape)
        self.forfeited = np.reshape([row.forfeit is not None for row in rows], shape)
        _, maps = np.unique([game.seed for game in games], return_inverse=True)
        self.maps = np.broadcast_to(maps[:, None], self.players.shape)
        self.won = winners(self.ranks, teams)
        # A team is one competitor, for which its first seat stands.
        self._sides = np.s_[:, np.cumsum([0, *teams[:-1]]) if teams else slice(None)]

    def summary(self, seed: int) -> dict[str, Any]:
        """The fields of a `Tournament` that come from its games."""
        count, seats = len(self.entrants), range(self.players.shape[1])
        players, ranks = self.players[self._sides], self.ranks[self._sides]
        ratings = rate(players, ranks, self.maps[:, 0], count, seed=seed)
        labels = np.array([entrant.label for entrant in self.entrants])
        order = np.lexsort([labels, -ratings.rating.round(3)])  # any closer is noise
        ahead = [*ratings.ahead[order[:-1], order[1:]].tolist(), None]
        matrices = win_matrix(players, ranks, count)
        expected = 1 / (1 + 10 ** (-np.subtract.outer(ratings.rating, ratings.rating) / 400))
        nash = nash_averages(np.where(matrices[1], matrices[0], expected))
        scores, meetings = (matrix[np.ix_(order, order)].tolist() for matrix in matrices)
        return {
            "games": len(self.games),
            "standings": [
                self._rated(ratings, nash, *one) for one in zip(order, ahead, strict=True)
            ],
            "win_matrix": [[None if np.isnan(one) else one for one in row] for row in scores],
            "meetings": meetings,
            "by_seat": [{"seat": seat} | self._record(np.s_[:, seat]) for seat in seats],
            "by_nation": [
                {"nation": nation} | self._record(self.nations == nation)
                for nation in np.unique(self.nations).tolist()
            ],
            "lengths": length_bins(np.array([max(1, game.steps) for game in self.games])),
            "endings": dict(Counter(game.ending for game in self.games).most_common()),
            "forfeit_causes": self._forfeit_causes(),
        }

    def examples(
        self, standings: Sequence[RatedEntrant]
    ) -> dict[tuple[int, int], list[str | None]]:
        """By two places in the standings, a game each with the first ahead, level and behind."""
        place = {rated.digest: index for index, rated in enumerate(standings)}
        places = np.array([place[one.digest] for one in self.entrants])[self.players[self._sides]]
        ranks, count = self.ranks[self._sides], len(standings)
        ids = [*(game.id for game in self.games), None]
        first = np.full((count, count, 3), len(self.games))
        games = np.arange(len(self.games))[:, None]
        for side in range(1, places.shape[1]):
            own, rank = places[:, [side]], ranks[:, [side]]
            others, lead = places[:, :side], np.sign(ranks[:, :side] - rank)
            lead = np.where(own < others, lead, -lead)
            cells = np.minimum(own, others), np.maximum(own, others), 1 - lead
            np.minimum.at(first, cells, games)
        met = np.argwhere(np.triu(first.min(axis=2) < len(self.games), 1)).tolist()
        return {(one, other): [ids[game] for game in first[one, other]] for one, other in met}

    def _rated(
        self, ratings: Ratings, nash: NashAverages, entrant: int, ahead_of_next: float | None
    ) -> RatedEntrant:
        (digest, label, name), own = self.entrants[entrant], self.players == entrant
        games, sides = int(own.any(axis=1).sum()), own[self._sides]
        return RatedEntrant(
            agent=label,
            name=name,
            digest=digest,
            rating=float(ratings.rating[entrant]),
            rating_low=float(ratings.low[entrant]),
            rating_high=float(ratings.high[entrant]),
            ahead_of_next=ahead_of_next,
            games=games,
            forfeits=int((own & self.forfeited).any(axis=1).sum()),
            win_rate=int(self.won[self._sides][sides].sum()) / games,
            mean_outcome=float(self.outcomes[self._sides][sides].mean()),
            nash_average=float(nash.average[entrant]),
            nash_share=float(nash.share[entrant]),
        )

    def _record(self, chosen: Any) -> dict[str, Any]:
        won, outcomes = self.won[chosen], self.outcomes[chosen]
        _, maps = np.unique(self.maps[chosen], return_inverse=True)  # those that it was seen on
        figures = float(outcomes.mean()), *outcome_interval(outcomes, maps)
        mean = with_interval("mean_outcome", *figures)
        return {"games": len(won), "win_rate": float(won.mean())} | mean

    def _forfeit_causes(self) -> list[dict[str, Any]]:
        """The commonest first, each with the id of one of its games."""
        ids: dict[tuple[str, str], list[str]] = {}
        for index in np.flatnonzero(self.forfeited.any(axis=1)).tolist():
            game = self.games[index]
            for key in {(row.agent, row.forfeit) for row in game.seats if row.forfeit is not None}:
                ids.setdefault(key, []).append(game.id)
        return [
            {"agent": agent, "cause": cause, "games": len(games), "example": games[0]}
            for (agent, cause), games in sorted(ids.items(), key=lambda one: (-len(one[1]), one[0]))
        ]


def length_bins(steps: NDArray[np.int64]) -> list[dict[str, int]]:
    """Bins of equal width, from the shortest game's to the longest's. A bin includes both ends."""
    longest = int(steps.max())
    width = -(-longest // LENGTH_BINS)
    counts = np.bincount((steps - 1) // width).tolist()
    return [
        {"steps_from": index * width + 1, "steps_to": min(longest, (index + 1) * width), "games": n}
        for index, n in enumerate(counts)
        if any(counts[: index + 1])
    ]
