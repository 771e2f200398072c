"""The seeds of the games that each world of a batch plays."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.state.seed_sequence import derived_seed
from fiefdom.engine.state.seeds import Purpose, check_seed

from ..rewards import Integers


class GameSeeds:
    """A world's games follow from a root seed, and from the world's place under that root."""

    def __init__(self, seed: Any, worlds: int) -> None:
        """From one seed for all the worlds, or a seed for each."""
        self._roots, self._places, self._games, self.seeds = np.zeros((4, worlds), np.int64)
        self._process: int | None = os.getpid()
        if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str):
            if len(seed) != worlds:
                raise InputError(f"expected one seed or {worlds}, not {len(seed)}")
            self._roots[:] = [check_seed(one) for one in seed]
        else:
            self._roots[:], self._places[:] = check_seed(seed), np.arange(worlds)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_process": None}

    @property
    def is_copy(self) -> bool:
        """Whether it came by a copy, a pickle or a fork, so that another has the same games."""
        return self._process != os.getpid()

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
