"""Seats of self-play that begin under a truce, in which they cannot train a conqueror.

Without them, a duel's self-play settles on a race to the first capture. Its games then end so early
that it forgets how to fight a long war, and loses to any opponent who survives the race. Each seat
has its own truce, so one that is still bound must learn to survive its rival's race.
"""

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.game.worlds import Pairs, Worlds

LONGEST = 0.7  # of a game. A truce's length is drawn evenly up to that
# A seat's lot is the remainder of its game's seed. Each seat divides by the next odd number, so
# that the lots are all but independent.
FIRST_DIVISOR = 10_007


class Truces:
    def __init__(self, worlds: Worlds, share: float) -> None:
        """`share` of the seats have one, by their games' seeds. Drills and endless games do not."""
        self._worlds, self._share, books = worlds, share, worlds.rulebooks.books
        units = worlds.book.scenario.game.units.items()
        barred = tuple(f"train:{name}:" for name, unit in units if unit.role == "conqueror")
        self._barred = np.flatnonzero(
            [name.startswith(barred) for name in worlds.book.action_names]
        )
        scenarios = [book.scenario for book in books]
        seconds = [(one.ending.steps or 0) * one.step_seconds * (not one.goal) for one in scenarios]
        self._longest = LONGEST * np.array(seconds)  # by book

    def enforce(self, masks: NDArray[np.int8], pairs: Pairs) -> None:
        """`pairs` has the world and seat of each row of `masks`."""
        (worlds, seats), headers = pairs, self._worlds.headers
        divisors = FIRST_DIVISOR + 2 * seats
        lots = headers["seed"][worlds] % divisors / divisors / self._share
        ends = lots * self._longest[self._worlds.drawn[worlds]]
        bound = (lots < 1) & (headers["second"][worlds] < ends)
        masks[np.flatnonzero(bound)[:, None], self._barred] = 0
