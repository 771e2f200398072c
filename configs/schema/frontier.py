"""The schema of a map that grows as players join (Pereira, Santos and Prada)."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator

from ..errors import KeyPath, WrongKeyError, unknown
from ..limits import MAX_MAP_SIZE
from .base import Fraction, Name, Named, Settings, Whole, require_known
from .game import Game

MAX_ZONE_RADIUS = 16

Radius = Annotated[Whole, Field(ge=0, le=MAX_ZONE_RADIUS)]
Weights = Annotated[Named[Annotated[Whole, Field(ge=1, le=10**6)]], Field(min_length=1)]


class Homeland(Settings):
    """A nation's prototypes: the terrain under its first city, and the mix around it."""

    capital: Name  # the terrain under the first city; make it the nation's best
    terrain: Weights  # of walkable terrain around it, rounded to whole tiles


class Frontier(Settings):
    """What each kind of zone is made of, how wide zones are, and how long a place waits."""

    homelands: Named[Homeland]  # by nation
    neutral: Weights  # of walkable terrain, for each tile of a rim or a neutral zone
    landmarks: Named[Fraction] = {}  # by terrain, the chance that it fills a neutral zone's middle
    barriers: Weights  # of unwalkable terrain; an expired zone draws one type
    homeland_radius: Radius = 1  # how far a player's own terrain reaches from their first city
    neutral_rim: Radius = 1  # the neutral land around that; the two come to 1 to 16
    expiry_steps: Annotated[Whole, Field(ge=1, le=10**9)] | None = None  # null is never

    @property
    def zone_radius(self) -> int:
        return self.homeland_radius + self.neutral_rim

    def map_size_for(self, players: int) -> int:
        """A width in which so many can join without meeting the edge, if no place expires."""
        rings, places = 0, 0
        while places < players:
            rings += 1
            places += 6 * ((rings + 1) // 2)
        return (2 * rings + 1) * (2 * self.zone_radius + 1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1 <= self.zone_radius <= MAX_ZONE_RADIUS:
            raise WrongKeyError(
                ("homeland_radius",),
                f"with neutral_rim it must come to 1 to {MAX_ZONE_RADIUS}, not {self.zone_radius}",
            )
        if round(total := sum(self.landmarks.values()), 9) > 1:
            raise WrongKeyError(("landmarks",), f"the chances come to {total:g}, which is over 1")
        return self

    def check(self, game: Game, players: int, map_size: int) -> None:
        """Refuse prototypes that do not suit the game, and a map that is too small."""
        if not game.terrain:
            raise WrongKeyError(("frontier",), "zones are made of terrain, and the game has none")
        self._check_homelands(game)
        _check_ground(game, self.neutral, ("frontier", "neutral"), walkable=True)
        _check_ground(game, self.barriers, ("frontier", "barriers"), walkable=False)
        require_known("terrain", self.landmarks, game.terrain, ("frontier", "landmarks"))
        if map_size < (needed := self.map_size_for(players)):
            advice = f"use {needed} or more" if needed <= MAX_MAP_SIZE else "use smaller zones"
            raise WrongKeyError(("map_size",), f"too small to grow {players:,} zones; {advice}")

    def _check_homelands(self, game: Game) -> None:
        path = ("frontier", "homelands")
        require_known("nation", self.homelands, game.nations, path)
        for nation in game.nations:
            if nation not in self.homelands:
                raise WrongKeyError(path, f"has no prototypes for the nation {nation!r}")
            capital, place = self.homelands[nation].capital, (*path, nation, "capital")
            if capital not in game.terrain:
                raise WrongKeyError(place, unknown("terrain", capital, game.terrain))
            if not game.terrain[capital].holds_cities:
                raise WrongKeyError(place, f"no city can stand on {capital!r}")
            mix = self.homelands[nation].terrain
            _check_ground(game, mix, (*path, nation, "terrain"), walkable=True)


def _check_ground(game: Game, names: Iterable[str], path: KeyPath, *, walkable: bool) -> None:
    require_known("terrain", names, game.terrain, path)
    for name in names:
        if game.terrain[name].walkable != walkable:
            cause = (
                "is not walkable, and could wall a player in; list it under landmarks or barriers"
                if walkable
                else "is walkable, so it would be no barrier"
            )
            raise WrongKeyError((*path, name), cause)
