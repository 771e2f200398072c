"""The colours and marks of players and of the map, shared by every picture of a game.

Only eight colours stay apart for colour-blind eyes. So each further eight seats take another shape,
and when the shapes run out, a hollow centre. That tells 112 seats apart; beyond them, only the
label does. Allies have shades of their team's colour, each with a shape of their own.
"""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

Outline = tuple[tuple[float, float], ...]

# Okabe and Ito's set (Color Universal Design, 2008), with a violet in place of their black.
PLAYER_COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#f0e442",
    "#cc79a7",
    "#56b4e9",
    "#e69f00",
    "#7a3ff2",
)
# Darker than any player's, and each is shown with its alliance's letter.
ALLIANCE_COLOURS = ("#9c2a72", "#0b7a85", "#96601a", "#4050c0", "#55780f", "#b8433a", "#56657a")


class Theme(NamedTuple):
    """The map's own colours."""

    background: str = "#151a22"  # round the map
    land: str = "#e9ebd6"
    grid: str = "#d3d7ba"
    fog: str = "#39414f"
    ink: str = "#22262e"  # outlines and text on the land
    paper: str = "#fffdf6"  # text on the background, and the centre of a hollow mark
    event: str = "#8c8272"  # event tiles belong to nobody
    battle: str = "#b3122b"
    wonder: str = "#f0b429"
    shield: str = "#2f8fd0"  # round a protected city


THEME = Theme()
_SHADES = ((THEME.paper, 0), (THEME.paper, 0.25), (THEME.ink, 0.3), (THEME.paper, 0.45))


def _ring(corners: int, turn: float = 0.0, dent: float = 1.0) -> Outline:
    """A polygon with the unit circle's area. Every other corner is drawn in to `dent`."""
    step = 2 * math.pi / corners
    size = math.sqrt(2 * math.pi / (corners * dent * math.sin(step)))
    polar = [(size * (dent if at % 2 else 1), (at + turn) * step) for at in range(corners)]
    return tuple((round(r * math.sin(a), 3), round(-r * math.cos(a), 3)) for r, a in polar)


# Corners about (0, 0), with y downwards. Multiply by a radius: all shapes then have the same area.
SHAPES: dict[str, Outline] = {
    "circle": _ring(32),
    "square": _ring(4, turn=0.5),
    "diamond": _ring(4),
    "triangle": _ring(3),
    "star": _ring(10, dent=0.62),
    "wedge": _ring(3, turn=0.5),
    "cross": _ring(8, turn=1.0, dent=0.55),
}


class Mark(NamedTuple):
    """How one seat is drawn."""

    colour: str
    shape: str  # a key of `SHAPES`
    hollow: bool
    label: str


def mark_of(seat: int) -> Mark:
    lap, colour = divmod(seat, len(PLAYER_COLOURS))
    hollow, shape = divmod(lap, len(SHAPES))
    return Mark(PLAYER_COLOURS[colour], list(SHAPES)[shape], hollow % 2 == 1, str(seat))


@lru_cache(8)
def marks_of(teams: tuple[int, ...]) -> tuple[Mark, ...]:
    """By seat, given each seat's team. With more teams than colours, the shape is the team's."""
    marks, members, few = [], Counter[int](), max(teams) < len(PLAYER_COLOURS)
    for seat, team in enumerate(teams):
        own, member = mark_of(team), members[team]
        shade = blend(own.colour, *_SHADES[member % len(_SHADES)])
        shaped = mark_of(member * len(PLAYER_COLOURS)) if few else own
        marks.append(shaped._replace(colour=shade, label=str(seat)))
        members[team] += 1
    return tuple(marks)


def mix(colour: str, other: str, share: float) -> tuple[int, ...]:
    """`colour`, with this share of `other` in it."""
    return tuple(round(a + (b - a) * share) for a, b in zip(rgb(colour), rgb(other), strict=True))


def blend(colour: str, other: str, share: float) -> str:
    """The same as "#rrggbb"."""
    return "#" + bytes(mix(colour, other, share)).hex()


def rgb(colour: str) -> tuple[int, int, int]:
    """The red, green and blue of "#rrggbb"."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue
