"""The tables and columns of stored files, read from small samples."""

import sqlite3
from contextlib import closing
from pathlib import Path

import fiefdom

from .commands import sample_runs
from .markdown import code, listing, table


def _sample(name):
    return Path(sample_runs()[0].name, name)


def result_tables():
    rows = []
    for kind in ("tournament", "experiment"):
        with closing(sqlite3.connect(_sample(kind) / "results.sqlite")) as database:
            for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
                columns = database.execute("SELECT name FROM pragma_table_info(?)", [name])
                rows.append((f"{kind}: {code(name)}", listing(one for (one,) in columns)))
        header = (_sample(kind) / "games.csv").read_text("utf-8-sig").splitlines()[0]
        rows.append((f"{kind}: `games.csv`", listing(header.split(","))))
    return table(("Table", "Columns"), rows)


def replay_tables():
    rows = [
        (code(name), ", ".join(code(one + "[]" * rows.dtype[one].ndim) for one in rows.dtype.names))
        for name, rows in fiefdom.Replay.load(_sample("game.replay")).tables.items()
    ]
    return table(("Table", "Columns; `[]` marks a list, such as one by unit"), rows)
