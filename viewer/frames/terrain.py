"""Terrain in a picture. Tiles are looked up pixel by pixel, so that any number cost the same."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fiefdom.engine.state.terrain import VOID

from ..palette import THEME, mix
from . import glyphs
from .canvas import OVERSAMPLING, Canvas
from .contents import UNSEEN, Land
from .crops import SIDE, Projection

EDGE = 128  # added to a tile's code along its sides
EDGED_TILE, SIGNED_TILE = 6, 11  # pixels across, from which tiles have edges and signs


def draw_ground(canvas: Canvas, land: Land, projection: Projection) -> None:
    west, north, tiles = projection.crop
    shown = land.grid()[north : north + tiles, west : west + tiles]
    cells, edges = _cells(
        projection._replace(crop=projection.crop._replace(west=0, north=north % 2))
    )
    picture = Image.fromarray(np.pad(shown, 1, constant_values=VOID).take(cells) + edges)
    picture.putpalette(_palette(land))
    canvas.cover(picture)
    if projection.tile >= SIGNED_TILE:
        for y, x in np.argwhere((shown != VOID) & (shown != UNSEEN)).tolist():
            centre = projection.centre((west + x, north + y))
            glyphs.sign(canvas, centre, projection.tile, land.styles[shown[y, x] - 1])


def _palette(land: Land) -> list[int]:
    palette = np.zeros((2 * EDGE, 3), np.uint8)
    colours = {VOID: THEME.background, UNSEEN: THEME.fog}
    for code, colour in (colours | dict(enumerate((one.colour for one in land.styles), 1))).items():
        palette[code] = mix(colour, THEME.ink, 0)
        palette[code + EDGE] = mix(colour, THEME.background, 0.2)
    return list(palette.tobytes())


@lru_cache(1)
def _cells(projection: Projection) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """By pixel: its tile's index in the crop, with a border of one added; and EDGE or 0."""
    (_, north, tiles), hexagonal = projection
    pixels = (np.arange(SIDE * OVERSAMPLING, dtype=np.float32) + 0.5) / OVERSAMPLING
    down = (pixels[:, None] - SIDE / 2) / projection.row + (tiles - 1) / 2
    choices = []
    for row in (np.floor(down), np.floor(down) + 1):  # the nearest centre is in one of these
        across = pixels / projection.tile - 0.5 - hexagonal * ((row + north) % 2) / 2
        column = np.rint(across)
        gap = (across - column) ** 2 + ((down - row) * projection.row / projection.tile) ** 2
        index = (row.clip(-1, tiles) + 1) * (tiles + 2) + column.clip(-1, tiles) + 1
        choices.append((gap, index.astype(np.int32)))
    (above, upper), (below, lower) = choices
    cells = np.where(above <= below, upper, lower)
    sides = (cells != np.roll(cells, 2, 0)) | (cells != np.roll(cells, 2, 1))
    return cells, (sides * EDGE * (projection.tile >= EDGED_TILE)).astype(np.uint8)
