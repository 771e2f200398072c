"""A replay's tables: their columns, and what each may hold. The manual describes them.

Columns and tables may be added. In a file from before, they hold their `low`, and are not verified.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fiefdom.engine.mechanics.cities import FULL_LOYALTY
from fiefdom.engine.state.codes import Happening, Mission, Side

from .header import Names

Rows = NDArray[Any]
LIKELIEST = 5  # actions kept of each thought
WHOLE_WAY = 1000  # the shares of a route


class Column(NamedTuple):
    """`below` and `by` name sizes: the one that values stay under, and how many a row has."""

    dtype: type[np.generic] = np.int32
    low: int | None = 0
    below: str | None = None
    by: str | None = None
    key: bool = False  # it tells apart the rows of a span table


def _code(size: str) -> Column:
    return Column(below=size)


def _optional(size: str) -> Column:
    return Column(low=-1, below=size)


COUNT, LARGE, FLAG = Column(), Column(np.int64), Column(np.bool_)
STEP, TILE, PLAYER = _code("states"), _code("tiles"), _code("players")
TROOPS, AMOUNTS = Column(by="units"), Column(np.int64, by="resources")


def _spans(**key: Column) -> dict[str, Column]:
    """The first columns of a table whose rows hold from `step` to just before `until`."""
    marked = {name: column._replace(key=True) for name, column in key.items()}
    return {"step": STEP, "until": COUNT, **marked}


TABLES: dict[str, dict[str, Column]] = {
    "clock": {"step": STEP, "second": LARGE},
    "cities": {
        **_spans(tile=TILE),
        "owner": _optional("players"),
        "nation": _optional("nations"),
        "event": _optional("events"),
        "points": COUNT,
    },
    "buildings": {
        **_spans(tile=TILE),
        "levels": Column(by="buildings"),
        "income": AMOUNTS,
        "upkeep": AMOUNTS,
        "storage": AMOUNTS,
        "housing": LARGE,
    },
    "stocks": {**_spans(tile=TILE), "stock": AMOUNTS},
    "garrisons": {
        **_spans(tile=TILE),
        "garrison": TROOPS,
        "away": TROOPS,
        "guests": TROOPS,
        "population": LARGE,
        "troop_population": LARGE,
    },
    "research": {
        **_spans(tile=TILE),
        "technologies": Column(np.bool_, by="technologies"),
        "studying": _optional("technologies"),
        "study_second": LARGE,
    },
    "jobs": {
        **_spans(tile=TILE, finish_second=LARGE),
        "building": _code("buildings"),
        "change": Column(low=-1),
    },
    "batches": {
        **_spans(tile=TILE, position=COUNT),
        "unit": _code("units"),
        "count": COUNT,
        "next_second": LARGE,
        "seconds_each": LARGE,
    },
    "armies": {
        **_spans(home=TILE, slot=COUNT),
        "owner": PLAYER,
        "mission": Column(low=Mission.ATTACK, below="missions"),
        "raid": FLAG,
        "target": TILE,
        "route": Column(low=-1),
        "warned": _optional("players"),
        "departure_second": LARGE,
        "arrival_second": LARGE,
        "troops": TROOPS,
        "loot": AMOUNTS,
    },
    "standings": {
        **_spans(player=PLAYER),
        "cities": COUNT,
        "points": LARGE,
        "income": LARGE,
        "army": LARGE,
        **dict.fromkeys(("joined", "inactive", "out"), FLAG),
    },
    "nearest": {**_spans(player=PLAYER), "tile": TILE},
    "shadows": _spans(tile=TILE, hidden=TILE),
    "land": {"step": STEP, "tile": TILE, "terrain": _code("terrains")},
    "routes": {"step": STEP, "route": COUNT, "tile": TILE, "share": _code("shares")},
    "journal": {
        "step": STEP,
        "second": LARGE,
        "kind": _code("happenings"),
        "player": _optional("players"),
        "tile": _optional("tiles"),
        "other_player": _optional("players"),
        "other_tile": _optional("tiles"),
        "subject": COUNT,
        "amount": LARGE,
        "resources": Column(np.int64, low=None, by="resources"),
        "troops": TROOPS,
    },
    "reports": {
        "step": STEP,
        "player": PLAYER,
        "number": COUNT,
        "second": LARGE,
        "side": _code("sides"),
        "source": TILE,
        "tile": TILE,
        "attacker": PLAYER,
        "defender": _optional("players"),
        **dict.fromkeys(("raid", "won", "captured", "fullest", "saw_city"), FLAG),
        **dict.fromkeys(("attackers", "attackers_lost", "defenders", "defenders_lost"), TROOPS),
        "wall_before": COUNT,
        "wall_after": COUNT,
        "loot": AMOUNTS,
        "stock_left": AMOUNTS,
        "loyalty_lost": _code("loyalties"),
    },
    "actions": {
        "step": STEP,
        "turn": _code("turns"),
        "player": PLAYER,
        "tile": TILE,
        "action": _code("actions"),
        "legal": FLAG,
    },
    "thoughts": {
        "step": STEP,
        "player": PLAYER,
        "tile": TILE,
        "action": _code("actions"),
        "chance": Column(np.float32),
        "value": Column(np.float32, low=None),
        "likeliest": Column(low=-1, below="actions", by="likeliest"),
        "chances": Column(np.float32, by="likeliest"),
        "targets": Column(low=-1, below="tiles", by="likeliest"),
    },
}
POLITICAL_TABLES: dict[str, dict[str, Column]] = {
    "league": {
        **_spans(player=PLAYER),
        "alliance": PLAYER,
        **dict.fromkeys(("allied_second", "leaves_second", "protected_second"), LARGE),
    },
    "dealings": {
        **_spans(player=PLAYER, other_player=PLAYER),
        "invited_second": LARGE,
        "inviting_second": LARGE,
        "word": _optional("words"),
        "word_second": LARGE,
        "topic": _optional("tiles"),
        "attacked_second": LARGE,
        "attack_source": _optional("tiles"),
        "parted_second": LARGE,
        "deserted": FLAG,
        "received": LARGE,
    },
    "wonders": {**_spans(tile=TILE), "owner": PLAYER, "level": Column(low=1)},
    "shipments": {
        **_spans(home=TILE, slot=COUNT),
        "target": TILE,
        "recipient": PLAYER,
        "returning": FLAG,
        "merchants": COUNT,
        "route": Column(low=-1),
        "departure_second": LARGE,
        "arrival_second": LARGE,
        "cargo": AMOUNTS,
    },
    "merchants": {**_spans(tile=TILE), "idle": COUNT},
    "loyalty": {**_spans(tile=TILE), "loyalty": _code("loyalties")},
    "prices": {"step": STEP, "prices": Column(np.float64, by="resources")},
}
TABLES |= POLITICAL_TABLES
POLITICAL_COLUMNS = {"reports.loyalty_lost"} | {
    f"{table}.{name}" for table, columns in POLITICAL_TABLES.items() for name in columns
}
JOURNEYS = ("armies", "shipments")  # the tables whose rows follow a route
KEYS = {
    table: tuple(name for name, column in columns.items() if column.key)
    for table, columns in TABLES.items()
    if "until" in columns
}


def sizes_of(names: Names) -> dict[str, int]:
    """The sizes that follow from a game's names, and from the engine's codes."""
    return {kind: len(listed) for kind, listed in names} | {
        "likeliest": LIKELIEST,
        "shares": WHOLE_WAY + 1,
        "loyalties": FULL_LOYALTY + 1,
        "missions": len(Mission),
        "happenings": len(Happening),
        "sides": len(Side),
    }


def dtype_of(table: str, names: Names) -> np.dtype[Any]:
    sizes = sizes_of(names)
    return np.dtype(
        [
            (name, column.dtype, (sizes[column.by],) if column.by else ())
            for name, column in TABLES[table].items()
        ]
    )


def fill(table: str, names: Names, values: Mapping[str, Any]) -> Rows:
    """A table from all its columns. What the engine keeps beyond a game's own width is cut off."""
    rows = np.zeros(len(values["step"]), dtype_of(table, names))
    for name in TABLES[table]:
        column, given = rows[name], values[name]
        column[...] = given[:, : column.shape[1]] if column.ndim == 2 else given
    return rows


def holding(rows: Rows, step: int) -> Rows:
    """The rows of a span table that hold at `step`."""
    return pick(rows, (rows["step"] <= step) & (step < rows["until"]))


def merge(rows: Rows, key: Sequence[str]) -> Rows:
    """Sort by `key` and step, and join each run of rows that say the same."""
    rows = pick(rows, np.lexsort([rows[name] for name in ("step", *reversed(key))]))
    values = [name for name in rows.dtype.names or () if name not in ("step", "until")]
    starts = np.ones(len(rows), bool)
    starts[1:] = (rows["step"][1:] != rows["until"][:-1]) | ~like_previous(rows, values)
    merged = pick(rows, starts)
    merged["until"] = rows["until"][np.roll(starts, -1)]
    return merged


def like_previous(rows: Rows, columns: Sequence[str]) -> NDArray[np.bool_]:
    """For each row after the first: whether it equals the one before, in these columns."""
    alike = np.ones(len(rows[1:]), bool)
    for name in columns:
        equal = rows[name][1:] == rows[name][:-1]
        alike &= equal.all(axis=1) if equal.ndim == 2 else equal
    return alike


def pick(rows: Rows, which: Rows) -> Rows:
    """`rows[which]`. NumPy copies records a field at a time, and raw bytes far faster."""
    return rows.view(f"V{rows.itemsize}")[which].view(rows.dtype)


def join(parts: Sequence[Rows]) -> Rows:
    """`np.concatenate`, as raw bytes again."""
    return np.concatenate([part.view(f"V{part.itemsize}") for part in parts]).view(parts[0].dtype)
