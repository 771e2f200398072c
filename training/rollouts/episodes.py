"""Figures about the learner's recent games."""

from collections import Counter, deque
from statistics import fmean

import numpy as np

from fiefdom.agents.seating import LEARNER
from fiefdom.arena.games import winners
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.envs.rewards import Integers

from .games import Games

RECENT_GAMES = 400  # that the figures are averaged over


class EpisodeStats:
    """A game's figures are means over the learner's seats in it."""

    def __init__(self, games: Games) -> None:
        self._games, self._shape = games, games.batch.seats.shape
        self._verbs = [name.partition(":")[0] for name in games.batch.action_names]
        self._recent: deque[dict[str, float]] = deque(maxlen=RECENT_GAMES)

    def record(self, worlds: Integers) -> None:
        """These worlds' games have just ended."""
        games, batch = self._games, self._games.batch
        ranks = batch.seating.worlds.table("players")["rank"]
        holders, outcomes = (
            one.reshape(self._shape) for one in (games.holders, games.results["outcome"])
        )
        for world in worlds.tolist():
            own, game = holders[world] == LEARNER, {"games/length": batch.step_state.ages[world]}
            count = own.sum()
            if (
                count < batch.task.seats or count == 1
            ):  # against itself alone, it can only draw even
                won = winners(ranks[world, :-1], batch.seating.worlds.book_of(world).scenario.teams)
                game["games/win_rate"] = won[batch.seats[world, own]].sum() / count
                game["games/outcome"] = outcomes[world, own].sum() / count
                game["games/reward"] = games.returns.reshape(self._shape)[world, own].sum() / count
            self._recent.append(game)

    def figures(self, actions: Integers, steps: int) -> dict[str, float]:
        """By TensorBoard tag. `actions` are the choices among an update's `steps`."""
        tags = {tag for game in self._recent for tag in game}
        games = {tag: fmean(game[tag] for game in self._recent if tag in game) for tag in tags}
        counts = np.bincount(actions, minlength=len(self._verbs))
        counts[WAIT] += max(0, steps - len(actions))
        uses: Counter[str] = Counter()
        for verb, count in zip(self._verbs, counts.tolist(), strict=True):
            uses[verb] += count
        return games | {f"actions/{verb}": n / max(1, uses.total()) for verb, n in uses.items()}
