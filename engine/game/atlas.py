"""A map's terrain, routes and lines of sight, for Python. A place is (x, y)."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown

from ..jit.kernels import entry
from ..jit.records import Table
from ..maps.paths import retrace, shortest_route
from ..maps.sight import line_is_clear
from ..state.codes import NONE
from ..state.geometry import centre, lines_spanned
from ..state.layout import Buffers, blank_world, open_world, table_of
from ..state.rules import NEVER
from ..state.terrain import PLAIN_STEP, VOID
from ..state.tiles import place_of, squared_distance, tile_at
from ..tables.rulebook import Rulebook
from .values import Place, place


class Atlas:
    """The land as it was when the atlas was made, with no fog. Printed, it is a `map.drawing`.

    `ground[y, x]` is 0 where there is no land, or else 1 + the index of the type in `types`.
    """

    def __init__(self, book: Rulebook, ground: NDArray[np.uint8]) -> None:
        scenario = book.scenario
        if not scenario.game.terrain:
            raise InputError(f"the game of {scenario.name} has no terrain")
        self._book, self.size, self.tiles = book, scenario.map_size, scenario.map.tiles
        self.types = tuple(scenario.game.terrain)
        self._buffer = blank_world(book.sizes, dict.fromkeys(("ground", "trails"), self.size**2))
        table_of(self._buffer, "ground")[:] = ground.reshape(-1)[: self.size**2]

    @property
    def ground(self) -> NDArray[np.uint8]:
        ground = table_of(self._buffer, "ground").reshape(self.size, self.size)
        ground.flags.writeable = False
        return ground

    def terrain(self, place: Place) -> str | None:
        """The type of a tile, or None where there is no land."""
        x, y = place_of(self._tile(place))
        kind = self.ground[y, x]
        return None if kind == VOID else self.types[kind - 1]

    def terrain_where(self, chosen: NDArray[np.bool_]) -> dict[Place, str]:
        """The type of each tile of land for which `chosen[y, x]` holds, in order of place."""
        xs, ys = np.nonzero((chosen & (self.ground != VOID)).T)
        rows = zip(xs.tolist(), ys.tolist(), self.ground[ys, xs].tolist(), strict=True)
        return {(x, y): self.types[kind - 1] for x, y, kind in rows}

    def centre(self, place: Place) -> tuple[float, float]:
        """Where to draw a tile: east and south of (0, 0), with neighbours 1 apart."""
        return centre(self.tiles == "hex", *place_of(self._tile(place)))

    def path(self, start: Place, end: Place, nation: str | None = None) -> list[Place]:
        """The tiles of a shortest route, with both ends. It is empty if one is not walkable.

        The nation is by default the game's first.
        """
        return self._trace(start, end, nation)[0]

    def route_length(self, start: Place, end: Place, nation: str | None = None) -> float:
        """That path's length in tiles of travel cost 1, or infinity."""
        return self._trace(start, end, nation)[1]

    def seen_from(self, places: Iterable[Place]) -> NDArray[np.bool_]:
        """By y and x, whether a city on any of `places` would see the tile."""
        seen = np.zeros((self.size, self.size), bool)
        origins = np.array([self._tile(place) for place in places], np.int64)
        _mark_seen(self._book.table, self._buffer, origins, seen)
        return seen

    def __str__(self) -> str:
        symbols = [" ", *(kind.symbol for kind in self._book.scenario.game.terrain.values())]
        lines = (
            " " * (self.tiles == "hex" and y % 2) + " ".join(symbols[kind] for kind in row)
            for y, row in enumerate(self.ground.tolist())
        )
        return "\n".join(line.rstrip() for line in lines).rstrip()

    def _tile(self, place: Any) -> int:
        match place:
            case (int() | np.integer() as x, int() | np.integer() as y):
                if (tile := tile_at(self._book.rules, int(x), int(y))) == NONE:
                    raise InputError(f"({x}, {y}) is off the map, which is {self.size} tiles wide")
                return tile
        raise InputError(f"a place is two whole numbers, (x, y), not {place!r:.60}")

    def _trace(self, start: Place, end: Place, nation: str | None) -> tuple[list[Place], float]:
        book, types = self._book, self._book.scenario.game.terrain
        if nation is not None and nation not in book.nations:
            raise InputError(unknown("nation", str(nation), book.nations))
        names = self.terrain(start), self.terrain(end)
        if not all(name and types[name].walkable for name in names):
            return [], math.inf
        tiles, ends = np.empty(self.size**2, np.int32), (self._tile(start), self._tile(end))
        index = book.nations.index(nation) if nation else 0
        count, cost = _find_path(book.table, self._buffer, index, *ends, tiles)
        length = float(cost / PLAIN_STEP) if count else math.inf
        return [place(tile) for tile in tiles[:count][::-1]], length


@entry
def _find_path(
    rules: Table, buffer: Buffers, nation: int, start: int, end: int, tiles: Table
) -> tuple[int, int]:
    world = open_world(rules[0], buffer)
    cost = shortest_route(rules[0], world, nation, start, end)
    return retrace(rules[0], world, nation, end, tiles) if cost < NEVER else 0, cost


@entry
def _mark_seen(table: Table, buffer: Buffers, origins: Table, seen: Table) -> None:
    rules, world = table[0], open_world(table[0], buffer)
    reach, limit = lines_spanned(rules.land.hexagonal, rules.sight), rules.sight * rules.sight
    for index in range(len(origins)):
        origin = origins[index]
        home_x, home_y = place_of(origin)
        for y in range(max(0, home_y - reach), min(rules.map_size, home_y + reach + 1)):
            for x in range(max(0, home_x - reach), min(rules.map_size, home_x + reach + 1)):
                tile = tile_at(rules, x, y)
                if not seen[y, x] and squared_distance(rules, origin, tile) <= limit:
                    seen[y, x] = not rules.land.hides or line_is_clear(rules, world, origin, tile)
