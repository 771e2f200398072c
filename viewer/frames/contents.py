"""What a picture shows: a scene, and the things in it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.limits import MAX_TERRAINS
from fiefdom.engine.game.political_values import KnownWonder
from fiefdom.engine.game.values import Place
from fiefdom.engine.state.codes import Mission
from fiefdom.engine.state.terrain import VOID

from ..goals import Progress
from ..replays.terrain import Route
from ..terrain import TerrainStyle

FLASH_STEPS = 8  # for how long a battle shows
NOT_MARCHING = (Mission.UNUSED, Mission.STATIONED, Mission.DISBANDED)
UNSEEN = MAX_TERRAINS + 1


class Land(NamedTuple):
    hexagonal: bool
    styles: tuple[TerrainStyle, ...]
    ground: bytes  # by tile: VOID, UNSEEN, or 1 + an index in `styles`

    def grid(self) -> NDArray[np.uint8]:
        """By y and x."""
        return np.frombuffer(self.ground, np.uint8).reshape(math.isqrt(len(self.ground)), -1)

    def corners(self) -> list[Place]:
        """Of the land that is shown; none if it fills the map."""
        shown = (self.grid() != VOID) & (self.grid() != UNSEEN)
        if shown.all() or not shown.any():
            return []
        xs, ys = (np.flatnonzero(shown.any(axis)).tolist() for axis in (0, 1))
        return [(xs[0], ys[0]), (xs[-1], ys[-1])]


class DrawnCity(NamedTuple):
    place: Place
    owner: int  # NONE for an event tile
    points: int


class DrawnArmy(NamedTuple):
    home: Place
    target: Place
    mission: int
    owner: int
    progress: float  # of this leg
    troops: int  # 0 for an incoming attack, of which only the ends are known
    raid: bool = False
    route: Route = ()  # from home; none for a straight line


class DrawnBattle(NamedTuple):
    age: float  # from 0, just now, to 1, faded away
    place: Place
    attacker: int
    captured: bool
    dead: int  # of both sides, as far as the report tells


@dataclass(frozen=True)
class Scene:
    name: str
    step: int
    ending: str | None
    map_size: int
    labels: Sequence[str]  # by seat
    teams: tuple[int, ...]
    ranks: Sequence[int | None]  # of those who are out, or of all once it is over
    waiting: frozenset[int]  # the seats that are yet to join
    inactive: frozenset[int]
    raids: bool  # whether the game has any
    land: Land | None
    cities: list[DrawnCity]
    armies: list[DrawnArmy]
    battles: list[DrawnBattle]
    progress: Progress | None  # towards the scenario's goal
    player: int | None = None  # whose knowledge it is limited to
    sight: float | None = None
    forfeits: frozenset[int] = frozenset()  # the seats that did, once it is over
    alliances: tuple[tuple[int, ...], ...] = ()  # those that were formed, and not teams
    wonders: tuple[KnownWonder, ...] = ()  # highest first
    wonder_levels: int = 0  # of a finished one

    @property
    def has_teams(self) -> bool:
        return self.teams[-1] + 1 < len(self.teams)

    def are_allied(self, seat: int, other: int) -> bool:
        return self.teams[seat] == self.teams[other] or other in self.allies_of(seat)

    def allies_of(self, seat: int) -> list[int]:
        return [one for side in self.alliances if seat in side for one in side if one != seat]


def drawn_army(
    army: Any, home: Place, target: Place, owner: int, start: int, second: int
) -> DrawnArmy:
    progress = float(max(0, second - start) / max(1, army["arrival_second"] - start))
    mission, troops = int(army["mission"]), int(army["troops"].sum())
    return DrawnArmy(home, target, mission, int(owner), progress, troops, bool(army["raid"]))


def drawn_battles(
    reports: Iterable[Any], ages: Iterable[float], at: Callable[[int], Place]
) -> list[DrawnBattle]:
    """The oldest first, so that newer ones are drawn over them."""
    battles = [
        DrawnBattle(
            float(age),
            at(report["tile"]),
            int(report["attacker"]),
            bool(report["captured"]),
            int(report["attackers_lost"].sum() + report["defenders_lost"].sum()),
        )
        for report, age in zip(reports, ages, strict=True)
    ]
    return sorted(battles, reverse=True)
