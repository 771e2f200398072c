"""What a page is told of a game beside its tables: names, icons, marks and codes."""

import math
import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from fiefdom.configs.limits import MAX_ICON_LENGTH, MAX_LEVEL
from fiefdom.engine.game.history import SUBJECTS, WORDING
from fiefdom.engine.state.codes import Happening, Mission, Side
from fiefdom.engine.state.geometry import ROW_HEIGHT

from ..goals import goal_of
from ..palette import PLAYER_COLOURS, SHAPES, THEME, Outline, marks_of
from ..replays.header import Header
from ..replays.replay import Replay
from ..replays.tables import WHOLE_WAY
from ..stored_scenario import read
from ..terrain import SIGNS, TILE_SHAPES, effects_of, styles_of
from .politics import describe_politics
from .tables import MASKED, ORDERS

Entry = Mapping[str, Any]

# For what a game gives no icon: by a unit's role, and by the first of these that a building has.
UNIT_ICONS = {"attacker": "⚔️", "defender": "🛡️", "scout": "🔭", "ram": "🐏", "conqueror": "👑"}
BUILDING_ICONS = {
    "construction": "🏛️",
    "production": "⛏️",
    "storage": "📦",
    "housing": "🏠",
    "protection": "🧱",
    "exchange": "⚖️",
    "recruitment": "⚔️",
    "command": "🚩",
}
EVENT_ICON = "⛺"
BURST = tuple(
    (reach * math.sin(corner * math.pi / 10), reach * math.cos(corner * math.pi / 10))
    for corner, reach in enumerate([1, 0.68] * 10)
)
# What only the page draws, as SVG path data about (0, 0). Armies face east.
PATHS = {
    "circle": "M1,0 A1,1 0 0 1 -1,0 A1,1 0 0 1 1,0 Z",
    "arrow": "M1.1,0 -0.8,0.75 -0.35,0 -0.8,-0.75 Z",
    "dart": "M1.4,0 -1,0.6 -1,-0.6 Z",
    "brackets": "M1,0.5 V1 H0.5 M1,-0.5 V-1 H0.5 M-1,0.5 V1 H-0.5 M-1,-0.5 V-1 H-0.5",
    "tuft": "M-0.5,0 -1,-0.9 M0,0 V-1.4 M0.5,0 1,-0.9",
    "crate": "M-0.9,-0.9 H0.9 V0.9 H-0.9 Z M0,-0.9 V0.9 M-0.9,0 H0.9",
    "slash": "M-1,-1 1,1",
}
COPIED = {"name", "version", "map_size", "step_seconds", "sight", "report_cap"}


def describe(replay: Replay) -> dict[str, Any]:
    header, thoughts, goal = replay.header, replay.tables["thoughts"], goal_of(replay)
    return {
        **describe_game(header),
        **header.model_dump(include={"steps", "ending"}),
        "seed": str(header.seed),  # JavaScript would round a long one
        "players": _players(header),
        "caretaker": read(header.scenario, "inactivity.caretaker", ""),
        "goal": goal and goal.model_dump(),
        "policies": np.unique(thoughts["player"]).tolist(),
        "critics": np.unique(thoughts["player"][np.isfinite(thoughts["value"])]).tolist(),
        "wording": {kind.value: _wording(header, kind) for kind in ORDERS},
    }


def describe_game(header: Header) -> dict[str, Any]:
    """What the map's code needs, in a replay's page and in the server's client."""
    return {
        **header.model_dump(include=COPIED),
        **_things(header),
        **_land(header),
        **describe_politics(header),
        "fog": header.fog,
        "hostile_slots": read(header.scenario, "slots.hostile", 0),
        "theme": THEME._asdict(),
        "shapes": _shapes(header),
        "colour_count": len(PLAYER_COLOURS),
        "kinds": _codes(Happening) | {"masked": MASKED},
        "missions": _codes(Mission),
        "sides": _codes(Side),
    }


def _shapes(header: Header) -> dict[str, str]:
    def path(*strokes: Outline) -> str:
        return " ".join("M" + " ".join(f"{x},{y}" for x, y in stroke) for stroke in strokes)

    closed = SHAPES | {"tile": TILE_SHAPES[header.tiles], "burst": BURST}
    signs = {name: path(*strokes) for name, strokes in SIGNS.items()}
    return {name: f"{path(shape)} Z" for name, shape in closed.items()} | signs | PATHS


def _codes(members: Iterable[IntEnum]) -> dict[str, int]:
    return {member.name.lower(): member.value for member in members}


def _wording(header: Header, kind: Happening) -> dict[str, Any]:
    """The journal's text for an order, after who gave it and where, and its subjects' names."""
    text = re.sub(r"^\{player\} (at \{\w+\} )?", "", WORDING[kind])
    return {"text": text, "subjects": getattr(header.names, SUBJECTS.get(kind, ""), None)}


def _players(header: Header) -> list[dict[str, Any]]:
    marks = marks_of(tuple(player.team for player in header.players))
    return [
        mark._asdict()
        | player.model_dump(include={"agent", "team", "rank", "forfeit"})
        | {"name": player.label}
        for mark, player in zip(marks, header.players, strict=True)
    ]


def _land(header: Header) -> dict[str, Any]:
    types, hexagonal = read(header.scenario, "game.terrain", {}), header.tiles == "hex"
    kinds = [
        (style, read(types, style.name, {})) for style in styles_of(header.names.terrains, types)
    ]
    return {
        "terrains": [
            style._asdict() | _thing(style.name, kind, "") | {"effects": effects_of(kind)}
            for style, kind in kinds
        ],
        "hexagonal": hexagonal,
        "row_height": ROW_HEIGHT if hexagonal else 1,
        "whole_way": WHOLE_WAY,
    }


def _things(header: Header) -> dict[str, Any]:
    def entries(kind: str) -> list[tuple[str, Entry]]:
        given = read(header.scenario, f"game.{kind}", {})
        return [(name, read(given, name, {})) for name in getattr(names, kind)]

    names = header.names
    builds = [[names.buildings.index(name) for name in built] for built in names.builds]
    return {
        "resources": names.resources,
        "actions": names.actions,
        "units": [_unit(*pair) for pair in entries("units")],
        "buildings": [_building(*pair) for pair in entries("buildings")],
        "technologies": [_thing(*pair, "") for pair in entries("technologies")],
        "events": [_thing(*pair, EVENT_ICON) for pair in entries("events")],
        "nations": [
            _thing(*pair, "") | {"builds": built}
            for pair, built in zip(entries("nations"), builds, strict=True)
        ],
    }


def _thing(name: str, entry: Entry, usual_icon: str) -> dict[str, Any]:
    return {"name": name, "icon": read(entry, "icon", usual_icon)[:MAX_ICON_LENGTH]}


def _unit(name: str, entry: Entry) -> dict[str, Any]:
    role = read(entry, "role", "")
    facts = {"role": role, "population": read(entry, "population", 1)}
    return _thing(name, entry, UNIT_ICONS.get(role, "")) | facts


def _building(name: str, entry: Entry) -> dict[str, Any]:
    icon = next((icon for role, icon in BUILDING_ICONS.items() if entry.get(role)), "")
    return _thing(name, entry, icon) | {"max_level": read(entry, "max_level", MAX_LEVEL)}
