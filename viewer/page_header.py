"""What a page is told of a game beside its tables: names, icons, marks and codes.

A replay's scenario is only a record, which may be of another version. So whatever is read from it
here has a default.
"""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from fiefdom.configs.limits import MAX_ICON_LENGTH, MAX_LEVEL
from fiefdom.engine.codes import Happening, Mission, Side
from fiefdom.viewer.goals import goal_of
from fiefdom.viewer.page_tables import MASKED
from fiefdom.viewer.palette import PLAYER_COLOURS, SHAPES, THEME, mark_of
from fiefdom.viewer.replays.header import Header
from fiefdom.viewer.replays.replay import Replay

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
COPIED = {"name", "version", "map_size", "step_seconds", "sight", "report_cap", "steps", "ending"}


def describe(replay: Replay) -> dict[str, Any]:
    header, thoughts, goal = replay.header, replay.tables["thoughts"], goal_of(replay)
    return {
        **header.model_dump(include=COPIED),
        **_things(header),
        "seed": str(header.seed),  # JavaScript would round a long one
        "players": _players(header),
        "goal": goal and goal.model_dump(),
        "thinkers": np.unique(thoughts["player"]).tolist(),
        "valuers": np.unique(thoughts["player"][np.isfinite(thoughts["value"])]).tolist(),
        "theme": THEME._asdict(),
        "shapes": SHAPES,
        "colour_count": len(PLAYER_COLOURS),
        "kinds": _codes(Happening) | {"masked": MASKED},
        "missions": _codes(Mission),
        "sides": _codes(Side),
    }


def _codes(members: Iterable[IntEnum]) -> dict[str, int]:
    return {member.name.lower(): member.value for member in members}


def _players(header: Header) -> list[dict[str, Any]]:
    return [
        mark_of(seat)._asdict() | {"name": player.label, "agent": player.agent, "rank": player.rank}
        for seat, player in enumerate(header.players)
    ]


def _things(header: Header) -> dict[str, Any]:
    def entries(kind: str) -> list[tuple[str, Entry]]:
        given = _read(_read(header.scenario, "game", {}), kind, {})
        return [(name, _read(given, name, {})) for name in getattr(names, kind)]

    names = header.names
    builds = [[names.buildings.index(name) for name in built] for built in names.builds]
    return {
        "resources": names.resources,
        "actions": names.actions,
        "units": [_unit(*pair) for pair in entries("units")],
        "buildings": [_building(*pair) for pair in entries("buildings")],
        "events": [_thing(*pair, EVENT_ICON) for pair in entries("events")],
        "nations": [
            _thing(*pair, "") | {"builds": built}
            for pair, built in zip(entries("nations"), builds, strict=True)
        ],
    }


def _read(entry: Entry, key: str, default: Any) -> Any:
    """The entry's value, if it is of the default's type."""
    return entry[key] if type(entry.get(key)) is type(default) else default


def _thing(name: str, entry: Entry, usual_icon: str) -> dict[str, Any]:
    return {"name": name, "icon": _read(entry, "icon", usual_icon)[:MAX_ICON_LENGTH]}


def _unit(name: str, entry: Entry) -> dict[str, Any]:
    role = _read(entry, "role", "")
    facts = {"role": role, "population": _read(entry, "population", 1)}
    return _thing(name, entry, UNIT_ICONS.get(role, "")) | facts


def _building(name: str, entry: Entry) -> dict[str, Any]:
    icon = next((icon for role, icon in BUILDING_ICONS.items() if entry.get(role)), "")
    return _thing(name, entry, icon) | {"max_level": _read(entry, "max_level", MAX_LEVEL)}
