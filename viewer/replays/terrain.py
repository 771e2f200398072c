"""Recording terrain: the land, what it hides from each city, and the way that each army takes.

They are worked out once, here, so that showing a replay needs neither a search nor a line of sight.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.game import Game
from fiefdom.engine.game.atlas import Atlas
from fiefdom.engine.game.values import Place
from fiefdom.engine.state.codes import NONE, Mission
from fiefdom.engine.state.terrain import VOID
from fiefdom.engine.tables.rulebook import Rulebook

from .grids import Grid
from .header import Names
from .tables import JOURNEYS, KEYS, WHOLE_WAY, Rows, dtype_of, fill, join, merge, pick

MAX_SHADOWS = 20_000_000
_JOURNEY = ["step", "home", "target", "route", "departure_second"]
Route = tuple[tuple[Place, int], ...]  # each place, and how much of `WHOLE_WAY` is behind by then


def route_of(atlas: Atlas, game: Game, home: Place, target: Place, nation: str) -> Route:
    """An army's path. The shares are of its time, so it is seen to slow down on heavy ground."""
    path = atlas.path(home, target, nation)
    kinds = [game.terrain[str(atlas.terrain(place))] for place in path]
    costs = pairwise(kind.travel_cost_for(nation) for kind in kinds)
    ends = pairwise(map(atlas.centre, path))
    legs = [math.dist(*pair) * sum(cost) for pair, cost in zip(ends, costs, strict=True)]
    shares = (round(WHOLE_WAY * so_far / sum(legs)) for so_far in accumulate(legs))
    return tuple(zip(path, (0, *shares), strict=False))


class TerrainRecorder:
    """Watches the land of a game with terrain."""

    def __init__(self, book: Rulebook, names: Names) -> None:
        scenario = book.scenario
        self._book, self._names, self._game = book, names, scenario.game
        self._grid = Grid(scenario.map_size, scenario.map.tiles == "hex")
        self._ground, self._revision = np.full(scenario.map_size**2, VOID, np.uint8), NONE
        self._changes: list[Rows] = []

    def look(self, step: int, state: Any) -> None:
        if state.land_revision != self._revision:
            self._revision, ground = state.land_revision, state.ground[: len(self._ground)]
            tiles = np.flatnonzero(ground != self._ground)
            if len(tiles):
                new = {"step": [step] * len(tiles), "tile": tiles, "terrain": ground[tiles] - 1}
                self._changes.append(fill("land", self._names, new))
                self._ground[:] = ground

    def complete(self, tables: dict[str, Rows]) -> None:
        """Write the tables of terrain, and the route of each army and shipment."""
        cities = pick(tables["cities"], tables["cities"]["owner"] != NONE)
        cities = pick(cities, np.unique(cities["tile"], return_index=True)[1])
        tables["land"] = join(self._changes)
        parts = [repack_fields(tables[name][_JOURNEY]) for name in JOURNEYS]
        journeys, armies = join(parts), len(tables["armies"])
        walking = np.ones(len(journeys), bool)
        walking[:armies] = tables["armies"]["mission"] != Mission.STATIONED
        seconds = tables["clock"]["second"]
        tables["routes"] = self._routes(journeys, np.flatnonzero(walking), cities, seconds)
        for name, routes in zip(JOURNEYS, np.split(journeys["route"], [armies]), strict=True):
            tables[name]["route"] = routes
        if self._book.rules.land.hides:
            tables["shadows"] = self._shadows(cities, len(tables["clock"]))

    def _periods(self) -> Iterator[tuple[Rows, float, Atlas]]:
        """For each change of the land: its rows, the step of the next, and the land until then."""
        ground = np.full_like(self._ground, VOID)
        ends = [*(int(rows["step"][0]) for rows in self._changes[1:]), math.inf]
        for rows, end in zip(self._changes, ends, strict=True):
            ground[rows["tile"]] = rows["terrain"] + 1
            yield rows, end, Atlas(self._book, ground)

    def _routes(self, journeys: Rows, walking: Rows, cities: Rows, seconds: Rows) -> Rows:
        """Each is that of the land as it set out, or else of the first to hold both ends."""
        nations = dict(cities[["tile", "nation"]].tolist())
        left = np.searchsorted(seconds, journeys["departure_second"], "right") - 1
        routes: dict[int, Route] = {}
        for _, end, atlas in self._periods():
            traced: dict[tuple[int, int], Route] = {}
            for row in walking[left[walking] < end].tolist():
                ends = int(journeys["home"][row]), int(journeys["target"][row])
                if ends not in traced:
                    home, target = map(self._grid.place, ends)
                    nation = self._names.nations[nations[ends[0]]]
                    traced[ends] = route_of(atlas, self._game, home, target, nation)
                routes |= {row: traced[ends]} if traced[ends] else {}
            walking = walking[~np.isin(walking, list(routes))]
        return self._numbered(journeys, routes)

    def _numbered(self, journeys: Rows, routes: dict[int, Route]) -> Rows:
        """Each route once, in the order of its first use."""
        numbers: dict[Route, int] = {}
        rows = []
        for step, row in sorted((int(journeys["step"][row]), row) for row in routes):
            route = routes[row]
            if route not in numbers:
                number = numbers[route] = len(numbers)
                rows += [(step, number, self._grid.tile(at), share) for at, share in route]
            journeys["route"][row] = numbers[route]
        return np.array(rows, dtype_of("routes", self._names))

    def _shadows(self, cities: Rows, states: int) -> Rows:
        """A city's are found when it appears, and again whenever land appears near it."""
        parts: list[Rows] = []
        latest: dict[int, Rows] = {}
        count, reach = 0, (self._game.sight or math.inf) + 1
        for changed, end, atlas in self._periods():
            start = int(changed["step"][0])
            older = cities["tile"][cities["step"] < start]
            near = older[self._grid.within(reach, changed["tile"], older).any(axis=0)]
            new = (cities["step"] >= start) & (cities["step"] < end)
            due = pick(cities, new | np.isin(cities["tile"], near))
            for born, tile in due[["step", "tile"]].tolist():
                if tile in latest:
                    latest[tile]["until"] = start
                latest[tile] = self._hidden_from(atlas, tile, max(born, start), states)
                parts.append(latest[tile])
                count += len(latest[tile])
                if count > MAX_SHADOWS:
                    raise InputError(
                        f"a replay keeps at most {MAX_SHADOWS:,} tiles hidden from cities by "
                        "terrain: give the game a shorter sight"
                    )
        return merge(join(parts), KEYS["shadows"])

    def _hidden_from(self, atlas: Atlas, tile: int, step: int, until: int) -> Rows:
        near = self._grid.around(tile, self._game.sight or math.inf)
        seen = atlas.seen_from([self._grid.place(tile)]).reshape(-1)[near]
        hidden = near[~seen & (atlas.ground.reshape(-1)[near] != VOID)]
        span = {"step": [step] * len(hidden), "until": until, "tile": tile}
        return fill("shadows", self._names, span | {"hidden": hidden})
