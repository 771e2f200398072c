"""The signs that the map and its key share."""

import math

from fiefdom.engine.state.codes import Mission

from ..palette import THEME, mix
from ..terrain import SIGNS, TerrainStyle
from .canvas import Canvas, Point, faded, outline

_ARROW = ((1.2, 0.0), (-0.9, 0.9), (-0.4, 0.0), (-0.9, -0.9))
_ZED = ((-0.5, -0.55), (0.5, -0.55), (-0.5, 0.55), (0.5, 0.55))
_PEAKS = ((-1.1, 0.7), (-0.35, -0.8), (0.1, 0.05), (0.45, -0.35), (1.1, 0.7))
_BURST = [
    outline([(1, 0)], (0, 0), 0.55 if corner % 2 else 1, corner * math.pi / 8)[0]
    for corner in range(16)
]


def army(
    canvas: Canvas,
    at: Point,
    size: float,
    mission: int,
    colour: str,
    turn: float = 0,
    raid: bool = False,
) -> None:
    """An arrow attacks, a double one raids, a pale one is going home, and all else is a disc."""
    edge = min(0.9, size / 6)
    if mission == Mission.RETURN:
        canvas.polygon(outline(_ARROW, at, size * 0.8, turn), (*mix(colour, THEME.ink, 0.2), 150))
    elif mission != Mission.ATTACK:
        canvas.disc(at, size * 0.7 + edge, THEME.ink)
        canvas.disc(at, size * 0.7, colour)
    elif raid:
        for centre in outline([(-0.55, 0), (0.45, 0)], at, size, turn):
            canvas.polygon(outline(_ARROW, centre, size * 0.8, turn), colour, edge)
    else:
        canvas.polygon(outline(_ARROW, at, size, turn), colour, edge)


def battle(canvas: Canvas, at: Point, size: float, opacity: float = 1) -> None:
    canvas.polygon(outline(_BURST, at, size), faded(THEME.battle, opacity))


def capture(canvas: Canvas, at: Point, size: float, colour: str, opacity: float = 1) -> None:
    for share in (0.7, 1):
        canvas.ring(at, size * share, faded(colour, opacity), size / 9 + 0.4)


def bond(canvas: Canvas, ends: list[Point], width: float, colour: str) -> None:
    canvas.line(ends, faded(colour, 0.55), width)


def wonder(canvas: Canvas, at: Point, size: float, share: float) -> None:
    """A ring that fills with gold, clockwise from the top."""
    width = min(5, max(2.5, size / 4))
    canvas.ring(at, size + width + 1, THEME.ink, width + 2)
    canvas.arc(at, size + width, THEME.wonder, width, share)


def inactive(canvas: Canvas, at: Point, size: float) -> None:
    canvas.disc(at, size, THEME.paper)
    canvas.line(outline(_ZED, at, size * 0.8), THEME.ink, size / 5)


def sign(canvas: Canvas, at: Point, tile: float, style: TerrainStyle) -> None:
    for stroke in SIGNS[style.sign]:
        canvas.line(outline(stroke, at, tile), mix(style.colour, THEME.ink, 0.35), 1)


def swatch(canvas: Canvas, at: Point, style: TerrainStyle) -> None:
    canvas.disc(at, 8, style.colour)
    sign(canvas, at, 22, style)


def event(canvas: Canvas, at: Point, size: float) -> None:
    canvas.polygon(outline(_PEAKS, at, size), THEME.event)
