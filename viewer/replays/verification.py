"""Playing a replay's actions again under today's rules, to find the first step that differs."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

import numpy as np

from fiefdom.engine.state.codes import NONE, Happening

from .action_log import ActionLog
from .header import Header
from .recorder import AgentName, record
from .replay import Replay
from .tables import KEYS, TABLES, Rows, merge, pick

_COMPARED = [name for name in TABLES if name != "thoughts"]
_IDENTITY = ("kind", "player", "tile", "home")


@dataclass(frozen=True)
class Difference:
    step: int
    what: str


def first_difference(replay: Replay) -> Difference | None:
    """None if the game plays exactly as it was recorded."""
    header = replay.header
    again = record(
        ActionLog.replayed(header, replay.tables),
        [AgentName(one.label, one.agent) for one in header.players],
    )
    _undo_additions(again.tables, again.header, header)

    def differing(step: int) -> list[str]:
        return [
            name
            for name in _COMPARED
            if f"{name}.step" not in header.absent
            and not np.array_equal(_as_of(replay, name, step), _as_of(again, name, step))
        ]

    steps = range(max(header.steps, again.header.steps) + 1)
    if differing(steps[-1]):
        step = bisect_left(steps, True, key=lambda step: bool(differing(step)))
        table = differing(step)[0]
        rows = (_at(one, table, step) for one in (replay, again))
        return Difference(step, _describe(header, table, *rows))
    if _end_of(header, header) != _end_of(again.header, header):
        return Difference(header.steps, "the ending or the ranking")
    return None


def _undo_additions(tables: dict[str, Rows], today: Header, recorded: Header) -> None:
    """Make today's tables as the Fiefdom that `recorded` the game would have written them."""
    tables["journal"] = pick(tables["journal"], tables["journal"]["kind"] < recorded.happenings)
    codes = {name: code for code, name in enumerate(recorded.names.actions)}
    old_codes = np.array([codes.get(name, NONE) for name in today.names.actions])
    tables["actions"]["action"] = old_codes[tables["actions"]["action"]]
    for table, _, name in (key.partition(".") for key in recorded.absent):
        if name not in ("step", "until", *KEYS.get(table, ())):
            tables[table][name] = TABLES[table][name].low or 0
            if table in KEYS:
                tables[table] = merge(tables[table], KEYS[table])


def _end_of(header: Header, recorded: Header) -> tuple[object, ...]:
    """A forfeit is no rule of the game, so the ranking that follows from one is not compared."""
    forfeited = any(seat.forfeit is not None for seat in recorded.players)
    ruled = {"rank", "outcome", "forfeit"} if forfeited else set()
    return header.ending, *(seat.model_dump(exclude=ruled) for seat in header.players)


def _as_of(replay: Replay, table: str, step: int) -> Rows:
    """The table as it would be if the recording had stopped at `step`."""
    rows = pick(replay.tables[table], replay.tables[table]["step"] <= step)
    if table in KEYS:
        rows["until"] = np.minimum(rows["until"], step + 1)
    return rows


def _at(replay: Replay, table: str, step: int) -> list[dict[str, Any]]:
    rows = _as_of(replay, table, step)
    rows = rows[rows["until"] > step] if table in KEYS else rows[rows["step"] == step]
    columns = [name for name in TABLES[table] if name not in ("step", "until")]
    return [{name: row[name].tolist() for name in columns} for row in rows]


def _describe(
    header: Header, table: str, recorded: list[dict[str, Any]], played: list[dict[str, Any]]
) -> str:
    for old, new in zip(recorded, played, strict=False):
        if column := next((name for name in old if old[name] != new[name]), None):
            where = [f"{key} {_shown(header, table, key, old)}" for key in _IDENTITY if key in old]
            was, now = (_shown(header, table, column, row) for row in (old, new))
            return f"{', '.join([table, *where])}: {column} was {was}, and is now {now}"
    return f"{table}: it had {len(recorded)} rows, and now has {len(played)}"


def _shown(header: Header, table: str, name: str, row: dict[str, Any]) -> Any:
    value, column = row[name], TABLES[table][name]
    if column.by:
        named = zip(getattr(header.names, column.by), value, strict=True)
        return {key: number for key, number in named if number}
    if column.below == "tiles" and value != NONE:
        return value % header.map_size, value // header.map_size
    return Happening(value).name.lower() if name == "kind" else value
