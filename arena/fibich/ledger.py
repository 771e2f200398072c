"""The experiment's SQLite file. A job's games are added in one transaction, or not at all."""

import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import check_format
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.version import VERSION

from ..stores import changed_rules, create_store, is_blank, read_header, transaction
from .games import COUNTS, RESULT, Job, PlayedGame, Simulator
from .players import PLAYERS, specs
from .variants import DYNAMIC, SPAN, Variant

KIND, FORMAT_VERSION = "experiment", 1
_TABLES = (
    """games (id INTEGER PRIMARY KEY, offensive INTEGER NOT NULL, defensive INTEGER NOT NULL,
        expansive INTEGER NOT NULL, repeat INTEGER NOT NULL, seed INTEGER NOT NULL UNIQUE,
        ending TEXT NOT NULL, end_second INTEGER NOT NULL, version TEXT NOT NULL)""",
    f"""players (game INTEGER NOT NULL REFERENCES games, player INTEGER NOT NULL,
        rank INTEGER NOT NULL, outcome REAL NOT NULL,
        {", ".join(f"{name} INTEGER NOT NULL" for name in COUNTS)},
        PRIMARY KEY (game, player)) WITHOUT ROWID""",
)
_GAMES = """SELECT id, repeat, seed, ending, end_second FROM games
    WHERE offensive = ? AND defensive = ? AND expansive = ? AND repeat < ? ORDER BY repeat"""
_PLAYERS = f"SELECT rank, outcome, {', '.join(COUNTS)} FROM players WHERE game = ? ORDER BY player"


def check_same_experiment(
    database: sqlite3.Connection, path: Path, centre: Scenario, seed: int
) -> None:
    """The stored scenario is digested afresh, so a setting that came later is no difference."""
    stored, wanted = read_header(database, KIND), _header(centre, seed)
    check_format(path, stored, KIND, FORMAT_VERSION)
    same = {key: stored.get(key) == value for key, value in wanted.items()}
    same["scenario"] = load_scenario(stored.get("scenario", {})).digest == centre.digest
    if differences := [key for key in same if not same[key]]:
        raise InputError(
            f"{path} holds a run that differs in its {' and '.join(differences)}; "
            "choose another folder"
        )


class Ledger:
    """Starts an experiment in a blank file, or goes on with the one that is there."""

    def __init__(self, database: sqlite3.Connection, path: Path, centre: Scenario, seed: int):
        self._database, self._path, self._centre, self._seed = database, path, centre, seed
        if is_blank(database):
            create_store(database, KIND, FORMAT_VERSION, _header(centre, seed), _TABLES)
        check_same_experiment(database, path, centre, seed)

    def add(self, games: Sequence[PlayedGame]) -> None:
        with transaction(self._database):
            for game in games:
                row = self._database.execute(
                    f"INSERT INTO games VALUES (NULL{', ?' * 8})",
                    (*game.variant, *game[1:-1], VERSION),
                ).lastrowid
                self._database.executemany(
                    f"INSERT INTO players VALUES (?, ?, ?, ?{', ?' * len(COUNTS)})",
                    ((row, player, *own) for player, own in enumerate(game.players.tolist())),
                )

    def games(self, variant: Variant, repeats: int) -> list[PlayedGame]:
        """Those that are stored, of a variant's first so many."""
        rows = self._database.execute(_GAMES, (*variant, repeats)).fetchall()
        return [PlayedGame._make((variant, *row[1:], self._players(row[0]))) for row in rows]

    def check_rules(self) -> None:
        """Play a stored game again, and refuse to go on unless it ends as it did."""
        first = "SELECT offensive, defensive, expansive, repeat, id FROM games LIMIT 1"
        for *shares, repeat, game in self._database.execute(first).fetchall():
            variant = Variant(*shares)
            [again] = Simulator(self._seed)(Job(variant, variant.scenario(self._centre), [repeat]))
            if not np.array_equal(again.players, self._players(game)):
                raise changed_rules(self._path)

    def _players(self, game: int) -> Any:
        try:
            return np.fromiter(self._database.execute(_PLAYERS, (game,)), RESULT, PLAYERS)
        except (TypeError, ValueError):
            raise InputError(f"{self._path}: damaged: game {game} lacks players' results") from None


def _header(centre: Scenario, seed: int) -> dict[str, Any]:
    """All that the games follow from, as JSON gives it back."""
    header = {
        "name": "fibich",
        "seed": seed,
        "scenario": centre.model_dump(mode="json"),
        "variants": {"span": SPAN, "dynamic": DYNAMIC},
        "players": specs(),
    }
    return dict(json.loads(json.dumps(header)))
