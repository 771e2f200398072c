"""The positions that a batch's games start from, in place of their beginnings."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.engine.game.positions import Position
from fiefdom.engine.game.world import World
from fiefdom.engine.game.worlds import Worlds

from .weights import Weights, draw, weighed

Start = World | str | Path | None  # None is a new game
Positions = Mapping[int, Position]  # by world
NO_POSITIONS: Positions = {}


class Starts:
    """Each method's `check` raises if the batch's learners cannot play on from a position."""

    def __init__(self, worlds: Worlds, recorded: Sequence[int]) -> None:
        self._worlds, self._recorded = worlds, {*recorded}
        self._pool: list[Position | None] = []
        self._weights: Weights = np.ones(0)

    def read(
        self, worlds: Sequence[int], given: Any, check: Callable[[Position], None]
    ) -> Positions:
        """From one start for all of `worlds`, or from a list with one for each."""
        if given is None:
            return NO_POSITIONS
        starts = list(given) if isinstance(given, list | tuple) else [given] * len(worlds)
        if len(starts) != len(worlds):
            raise InputError(f"expected one position or {len(worlds)}, not {len(starts)}")
        pairs = zip(worlds, self._positions(starts, check), strict=True)
        positions = {world: position for world, position in pairs if position}
        self._refuse_recorded(self._recorded & positions.keys())
        return positions

    def choose(self, given: Any, weights: Any, check: Callable[[Position], None]) -> None:
        """Set the pool that games draw from."""
        starts, shares = weighed("starts", given, weights)
        pool = self._positions(starts, check)
        self._refuse_recorded(self._recorded if any(pool) else set())
        self._pool = pool if any(pool) else []
        self._weights = np.ones(len(pool)) if shares is None else shares

    def drawn(self, worlds: Sequence[int], seeds: Sequence[int]) -> dict[int, Position]:
        """From the pool, for the games with these seeds."""
        if not self._pool:
            return {}
        drawn = (self._pool[draw(self._weights, [seed, 1], 1)[0]] for seed in seeds)
        return {world: one for world, one in zip(worlds, drawn, strict=True) if one}

    def _positions(
        self, starts: list[Any], check: Callable[[Position], None]
    ) -> list[Position | None]:
        """Each is made once, however often it is listed."""
        made: dict[int, Position | None] = {id(None): None}
        for start in starts:
            if isinstance(start, Position):
                made[id(start)] = start
            elif id(start) not in made:
                if not isinstance(start, World | str | PathLike):
                    raise InputError(
                        f"a position is a World or a saved one's path, not {start!r:.60}"
                    )
                world = start if isinstance(start, World) else World.load(Path(start))
                made[id(start)] = position = Position(world, self._worlds)
                check(position)
        return [made[id(start)] for start in starts]

    def _refuse_recorded(self, worlds: set[int]) -> None:
        if worlds:
            raise InputError(
                f"world {min(worlds)} is recorded, and a replay begins at a game's start; "
                "give positions to other worlds, or do without record"
            )
