"""The geometry of a replay's tiles, which are numbered row by row."""

import math
from typing import Any, NamedTuple

import numpy as np

from fiefdom.configs.limits import MAX_MAP_SIZE
from fiefdom.engine.game.values import Place
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.state.geometry import ROW_HEIGHT

from .tables import Rows


class Grid(NamedTuple):
    size: int
    hexagonal: bool

    def place(self, tile: Any) -> Place:
        y, x = divmod(int(tile), self.size)
        return x, y

    def tile(self, place: Place) -> int:
        return place[1] * self.size + place[0]

    def engine_tiles(self, tiles: Rows) -> Rows:
        """As the engine numbers them."""
        y, x = np.divmod(tiles, self.size)
        return np.where(tiles == NONE, NONE, x + y * MAX_MAP_SIZE)

    def within(self, reach: float, tiles: Rows, others: Rows) -> Rows:
        """By tile and other tile, whether their centres are no further apart than `reach`."""
        (y, x), (other_y, other_x) = np.divmod(tiles, self.size), np.divmod(others, self.size)
        across, down = x[:, None] - other_x, y[:, None] - other_y
        if self.hexagonal:
            across -= y[:, None] // 2 - other_y // 2
        return np.asarray(across**2 + down**2 + self.hexagonal * across * down <= reach * reach)

    def around(self, tile: int, reach: float) -> Rows:
        """The tiles within `reach` of one, in order."""
        lines = math.ceil(min(reach / ROW_HEIGHT + 1, self.size))
        xs, ys = (
            np.arange(max(0, at - lines), min(self.size, at + lines + 1)) for at in self.place(tile)
        )
        box = (ys[:, None] * self.size + xs).reshape(-1)
        return np.asarray(box[self.within(reach, np.array([tile]), box)[0]])
