"""How each type of terrain looks, in every picture of a game.

Beside its colour, a type has a sign that says what it does to armies and to sight.
"""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .palette import Outline
from .stored_scenario import read

# Strokes about the middle of a tile, in tiles, with y downwards.
SIGNS: dict[str, tuple[Outline, ...]] = {
    "open": (),
    "slow": (((-0.2, 0.08), (-0.12, -0.03), (0, -0.07), (0.12, -0.03), (0.2, 0.08)),),
    "hiding": (((0, 0.24), (0, 0.12), (-0.15, 0.12), (0, -0.22), (0.15, 0.12), (0, 0.12)),),
    "closed": tuple(
        ((-0.22, y), (-0.11, y - 0.06), (0, y), (0.11, y - 0.06), (0.22, y)) for y in (-0.05, 0.11)
    ),
    "towering": (((-0.27, 0.17), (-0.07, -0.2), (0.06, 0.03), (0.13, -0.07), (0.27, 0.17)),),
    "barren": (((-0.16, -0.04), (0.06, -0.04)), ((-0.06, 0.07), (0.16, 0.07))),
}
_REACH = 1 / math.sqrt(3)
TILE_SHAPES: dict[str, Outline] = {
    "square": ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)),
    "hex": tuple(
        (_REACH * math.sin(turn * math.pi / 3), _REACH * math.cos(turn * math.pi / 3))
        for turn in range(6)
    ),
}
# For types that name no colour, by sign. A further type with the same sign takes the next.
_COLOURS = {
    "open": ("#c9d89f", "#e3d9a0", "#d9c7b0"),
    "slow": ("#cdb079", "#b9a58e", "#d6bd9c"),
    "hiding": ("#76a571", "#8fae62", "#6c9c88"),
    "closed": ("#7db3d8", "#6f9bc4", "#9cc7d6"),
    "towering": ("#8d8a88", "#a39a94", "#77797f"),
    "barren": ("#8fa89a", "#b5b5a5", "#a9bdb8"),
}


class TerrainStyle(NamedTuple):
    name: str
    colour: str
    sign: str  # a key of `SIGNS`


def styles_of(names: Iterable[str], types: Mapping[str, Any]) -> tuple[TerrainStyle, ...]:
    """`types` is a game's `terrain` as JSON."""
    styles: list[TerrainStyle] = []
    for name in names:
        kind = read(types, name, {})
        colour, sign = read(kind, "colour", ""), _sign(kind)
        if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
            colour = _COLOURS[sign][sum(one.sign == sign for one in styles) % len(_COLOURS[sign])]
        styles.append(TerrainStyle(name, colour, sign))
    return tuple(styles)


def effects_of(kind: Mapping[str, Any]) -> list[str]:
    """What a type does, in words. `kind` is its entry in a game's `terrain`, as JSON."""
    walkable, nations = read(kind, "walkable", True), read(kind, "nations", {})
    effects = _factors(kind) if walkable else ["impassable"]
    effects += ["holds no city"] if walkable and not read(kind, "habitable", True) else []
    effects += ["blocks sight"] if read(kind, "blocks_sight", False) else []
    return effects + [
        f"for {nation}: {', '.join(_factors(read(nations, nation, {})))}" for nation in nations
    ]


def _factors(kind: Mapping[str, Any]) -> list[str]:
    cost, output = read(kind, "travel_cost", 0.0), read(kind, "production", {})
    yields = [f"{resource} x {read(output, resource, 1.0):g}" for resource in output]
    return [f"travel cost {cost:g}", *yields] if cost else yields


def _sign(kind: Mapping[str, Any]) -> str:
    hides = read(kind, "blocks_sight", False)
    if not read(kind, "walkable", True):
        return "towering" if hides else "closed"
    if hides:
        return "hiding"
    if not read(kind, "habitable", True):
        return "barren"
    return "slow" if read(kind, "travel_cost", 1.0) > 1 else "open"
