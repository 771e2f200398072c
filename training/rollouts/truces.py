"""Games of self-play that begin with a truce, in which nobody can train a conqueror.

Without them, a duel's self-play settles on a race to the first capture. Its games then end so early
that it forgets how to fight a long war, and loses to any opponent who survives the race.
"""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.worlds import Worlds

LONGEST = 0.7  # of a game. A truce's length is drawn evenly up to that
LOTS = 10_007


class Truces:
    def __init__(self, worlds: Worlds, share: float) -> None:
        """`share` of the games have one, by their seeds. Drills and endless games have none."""
        self._worlds, self._share, books = worlds, share, worlds.rulebooks.books
        units = worlds.book.scenario.game.units.items()
        barred = tuple(f"train:{name}:" for name, unit in units if unit.role == "conqueror")
        self._barred = np.flatnonzero(
            [name.startswith(barred) for name in worlds.book.action_names]
        )
        scenarios = [book.scenario for book in books]
        seconds = [(one.ending.steps or 0) * one.step_seconds * (not one.goal) for one in scenarios]
        self._longest = LONGEST * np.array(seconds)  # by book

    def enforce(self, masks: NDArray[np.int8], worlds: NDArray[np.int64]) -> None:
        """`worlds` has the world of each row of `masks`."""
        headers = self._worlds.headers
        lots = headers["seed"] % LOTS / LOTS / self._share
        holds = (lots < 1) & (headers["second"] < lots * self._longest[self._worlds.drawn])
        masks[np.flatnonzero(holds[worlds])[:, None], self._barred] = 0
