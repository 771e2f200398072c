"""The schema of terrain: a game's types of tile, and a scenario's map of them."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ..limits import MAX_DRAWN_STARTS
from .base import Description, Icon, Named, Number, Settings, Whole, limited_to


def _usable_symbol(symbol: str) -> str:
    if len(symbol) != 1 or not symbol.isprintable() or symbol.isspace():
        raise ValueError(f"a symbol is one visible character, not {symbol!r:.60}")
    return symbol


def _usable_colour(colour: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise ValueError(f'a colour is written as "#88aa44", in quotes, not {colour!r:.60}')
    return colour


Factor = Annotated[Number, Field(ge=0.1, le=10)]


class Affinity(Settings):
    """What a type of tile is to one nation, where that differs from what it is to the rest."""

    travel_cost: Factor | None = None  # in place of the terrain's
    production: Named[Factor] = {}  # in place of the terrain's, for the resources listed


class Terrain(Settings):
    """A type of tile. `production` multiplies the output of a city that stands on it."""

    description: Description = ""
    symbol: Annotated[str, AfterValidator(_usable_symbol)]  # one character, for drawings
    walkable: bool = True  # armies may cross it
    habitable: bool = True  # if it is walkable, cities and event tiles may stand on it
    blocks_sight: bool = False  # it hides what lies behind it
    travel_cost: Factor = 1.0  # multiplies the time to cross it; counts to two decimals
    production: Named[Factor] = {}  # by resource; one left out is 1
    nations: Named[Affinity] = {}  # by nation, what differs for it
    share: Annotated[Number, Field(ge=0, le=10**6)] = 1.0  # its weight on a generated map
    icon: Icon | None = None
    colour: Annotated[str, AfterValidator(_usable_colour)] | None = None  # as in "#88aa44"

    @property
    def holds_cities(self) -> bool:
        return self.walkable and self.habitable

    def travel_cost_for(self, nation: str) -> float:
        own = self.nations.get(nation)
        return own.travel_cost if own and own.travel_cost else self.travel_cost

    def production_for(self, nation: str) -> dict[str, float]:
        own = self.nations.get(nation)
        return self.production | (own.production if own else {})


class Map(Settings):
    """How a game's terrain is laid out: as drawn, or else in patches drawn from the seed."""

    tiles: Literal["square", "hex"] = "square"  # mirrored hexes need an even map_size
    drawing: str | None = None  # a line of symbols for each row of tiles; null generates the map
    starts: Annotated[list[tuple[Whole, Whole]], limited_to(MAX_DRAWN_STARTS)] = []  # by seat
    patch_size: Annotated[Whole, Field(ge=1, le=64)] = 2  # about how many tiles across

    @property
    def rows(self) -> list[str]:
        """The drawing's symbols, without its spaces and empty lines."""
        return ["".join(line.split()) for line in (self.drawing or "").splitlines() if line.strip()]


def home_terrain(terrain: Mapping[str, Terrain]) -> str:
    """What a generated map puts under each starting city, and cuts its passes with."""
    return next(name for name, kind in terrain.items() if kind.holds_cities)
