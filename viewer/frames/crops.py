"""Which part of the map a picture shows, and where in it each tile lies."""

from collections.abc import Iterable
from typing import NamedTuple

from fiefdom.engine.game.values import Place
from fiefdom.engine.state.geometry import ROW_HEIGHT

from .canvas import Point
from .contents import Scene

SIDE = 512  # pixels
WHOLE_MAP_TILES = 24  # a wider map is shown only where it has cities


class Crop(NamedTuple):
    """A square of tiles."""

    west: int
    north: int
    tiles: int


class Projection(NamedTuple):
    crop: Crop
    hexagonal: bool

    @property
    def tile(self) -> float:
        """Its width in pixels."""
        return SIDE / (self.crop.tiles + self.hexagonal / 2)

    @property
    def row(self) -> float:
        """From one to the next, in pixels."""
        return self.tile * (ROW_HEIGHT if self.hexagonal else 1)

    def centre(self, place: Place) -> Point:
        (x, y), (west, north, tiles) = place, self.crop
        across = x - west + 0.5 + self.hexagonal * (y % 2) / 2
        return across * self.tile, SIDE / 2 + (y - north - (tiles - 1) / 2) * self.row


def crop_of(scene: Scene, places: Iterable[Place] = ()) -> Crop:
    """Round the cities and these places. Land that does not fill the map is shown whole."""
    corners = scene.land.corners() if scene.land else []
    return crop_around([*places, *corners, *(city.place for city in scene.cities)], scene.map_size)


def crop_around(places: Iterable[Place], map_size: int) -> Crop:
    """It grows by four tiles at a time, so that it stays still from one picture to the next."""
    corners = list(zip(*places, strict=True))
    if map_size <= WHOLE_MAP_TILES or not corners:
        return Crop(0, 0, map_size)
    lows = [(min(values) - 1) // 4 * 4 for values in corners]
    spans = [(max(values) + 5) // 4 * 4 - low for values, low in zip(corners, lows, strict=True)]
    tiles = min(map_size, max(*spans, WHOLE_MAP_TILES))
    starts = (low - (tiles - span) // 2 for low, span in zip(lows, spans, strict=True))
    west, north = (min(max(0, start), map_size - tiles) for start in starts)
    return Crop(west, north, tiles)
