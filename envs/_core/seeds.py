"""The seeds of the games that each world of a batch plays."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.state.seed_sequence import derived_seed
from fiefdom.engine.state.seeds import Purpose, check_seed, fresh_seed

from ..rewards import Integers


class GameSeeds:
    """A world's games follow from a root seed, and from the world's place under that root."""

    def __init__(self, worlds: int) -> None:
        self._roots, self._places, self._games, self.seeds = np.zeros((4, worlds), np.int64)
        self._process: int | None = None  # in which they were last set

    def reseed(self, seed: Any, worlds: Integers) -> None:
        """Give some worlds one seed, or their own from a list for all. With None a world goes on.

        But one that has no seed yet, or that is a copy, then draws a fresh one.
        """
        count = len(self.seeds)
        if listed := isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str):
            if len(seed) != count:
                raise InputError(f"expected one seed or {count}, not {len(seed)}")
            own = {w: check_seed(seed[w]) for w in worlds.tolist() if seed[w] is not None}
        else:
            own = {} if seed is None else dict.fromkeys(worlds.tolist(), check_seed(seed))
        if self._process != os.getpid():  # or another, by a pickle or a fork, has the same games
            self._roots[:], self._places[:], self._games[:] = fresh_seed(), np.arange(count), 0
            self._process = os.getpid()
        chosen = np.array([*own], np.int64)
        self._roots[chosen], self._games[chosen] = [*own.values()], 0
        self._places[chosen] = 0 if listed else chosen

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None}

    def move_on(self, worlds: Integers) -> Integers:
        """The seeds of these worlds' next games, which become their `seeds`."""
        _move_on(worlds, self._roots, self._places, self._games, self.seeds)
        return self.seeds[worlds]


@entry
def _move_on(
    worlds: Integers, roots: Integers, places: Integers, games: Integers, seeds: Integers
) -> None:
    for index in range(len(worlds)):
        world = worlds[index]
        seeds[world] = roots[world]
        if places[world] or games[world]:
            seeds[world] = derived_seed(Purpose.PLAY, roots[world], places[world], games[world])
        games[world] += 1
