"""Smooth shapes and text. Pillow draws hard edges, so all is drawn larger and then reduced."""

import math
from collections.abc import Iterable
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from ..palette import SHAPES, THEME, Mark, rgb

OVERSAMPLING = 3
Point = tuple[float, float]
Colour = tuple[int, ...]  # red, green, blue, and perhaps opacity


def faded(colour: str, opacity: float) -> Colour:
    return (*rgb(colour), round(255 * opacity))


class Canvas:
    """Lengths are in pixels of the finished picture."""

    def __init__(self, width: int, height: int, colour: str) -> None:
        self._image = Image.new("RGB", (width * OVERSAMPLING, height * OVERSAMPLING), colour)
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def finish(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING)

    def cover(self, picture: Image.Image) -> None:
        """With one that is oversampled too."""
        self._image.paste(picture.convert("RGB"))

    def line(self, points: Iterable[Point], colour: Colour | str, width: float) -> None:
        self._pen.line(_large(points), colour, _thickness(width))

    def polygon(self, corners: Iterable[Point], colour: Colour | str, edge: float = 0) -> None:
        """`edge` is the width of an outline in ink."""
        points = _large(corners)
        self._pen.polygon(points, colour)
        if edge:
            self._pen.line([*points, *points[:2]], THEME.ink, _thickness(edge), joint="curve")

    def disc(self, centre: Point, radius: float, colour: Colour | str) -> None:
        self._pen.ellipse(_square(centre, radius), colour)

    def ring(self, centre: Point, radius: float, colour: Colour | str, width: float) -> None:
        self._pen.ellipse(_square(centre, radius), None, colour, _thickness(width))

    def arc(self, centre: Point, radius: float, colour: str, width: float, share: float) -> None:
        """This share of a ring, clockwise from the top."""
        self._pen.arc(_square(centre, radius), -90, 360 * share - 90, colour, _thickness(width))

    def bar(self, corner: Point, width: float, height: float, colour: Colour | str) -> None:
        box = _large([corner, (corner[0] + max(width, height), corner[1] + height)])
        self._pen.rounded_rectangle(box, height * OVERSAMPLING / 2, colour)

    def mark(self, mark: Mark, centre: Point, radius: float, edge: float = 0) -> None:
        """The shape and colour that stand for a seat."""
        self.polygon(outline(SHAPES[mark.shape], centre, radius), mark.colour, edge)
        if mark.hollow:
            self.disc(centre, radius * 0.45, THEME.paper)

    def text(
        self,
        at: Point,
        words: str,
        size: int,
        colour: Colour | str,
        anchor: str = "lm",
        max_width: float = math.inf,
    ) -> None:
        """One line. If it is wider than `max_width`, its end is kept: that tells paths apart."""
        font, words = _font(size), "".join(filter(str.isprintable, words[-80:]))
        while font.getlength(words) > max_width * OVERSAMPLING:
            words = "..." + words[4:]
        self._pen.text(_large([at])[0], words, colour, font, anchor)


def outline(shape: Iterable[Point], centre: Point, radius: float, turn: float = 0) -> list[Point]:
    """The corners of a shape about (0, 0), scaled, turned clockwise and moved."""
    across, down = radius * math.cos(turn), radius * math.sin(turn)
    return [
        (centre[0] + x * across - y * down, centre[1] + x * down + y * across) for x, y in shape
    ]


def _large(points: Iterable[Point]) -> list[Point]:
    return [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]


def _square(centre: Point, radius: float) -> list[Point]:
    return _large(outline([(-1, -1), (1, 1)], centre, radius))


def _thickness(width: float) -> int:
    return max(1, round(width * OVERSAMPLING))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own, so that a picture is the same on every system."""
    return ImageFont.load_default(size * OVERSAMPLING)
