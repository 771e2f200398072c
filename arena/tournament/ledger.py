"""Writing a tournament's SQLite file. A job's games are added in one transaction, or not at all."""

import sqlite3
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.text import printable
from fiefdom.configs.version import VERSION

from ..stores import changed_rules, create_store, is_blank, transaction
from .results import FORMAT_VERSION, Results
from .rows import Entrant, PlayedGame
from .terms import Terms

_TABLES = (
    "entrants (digest TEXT PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL)",
    """games (id TEXT PRIMARY KEY, seed INTEGER NOT NULL, ending TEXT NOT NULL,
        steps INTEGER NOT NULL, version TEXT NOT NULL, actions BLOB NOT NULL)""",
    """seats (game TEXT NOT NULL REFERENCES games, seat INTEGER NOT NULL,
        digest TEXT NOT NULL REFERENCES entrants, nation TEXT NOT NULL, rank INTEGER NOT NULL,
        outcome REAL NOT NULL, cities INTEGER NOT NULL, points INTEGER NOT NULL,
        illegal_actions INTEGER NOT NULL, forfeit TEXT)""",
)
# Files of 1.0.0 lack this table, and gain it when their tournament goes on.
_TERMS = """terms (game TEXT PRIMARY KEY REFERENCES games, move_seconds REAL NOT NULL,
    setup TEXT NOT NULL, slowest_move REAL NOT NULL)"""


def check_same_tournament(results: Results, scenario: Scenario, seed: int) -> None:
    """The stored scenario is digested afresh, so a setting that came later is no difference."""
    if results.scenario.digest != scenario.digest:
        name = printable(results.scenario.name)
        difference = f"{name} with other settings" if name == scenario.name else name
    elif results.seed != seed:
        difference = f"seed {results.seed}"
    else:
        return
    raise InputError(
        f"{results.path} holds a different tournament, of {difference}; choose another folder"
    )


class Ledger:
    """Starts a tournament in a blank file, or goes on with the one that is there."""

    def __init__(self, database: sqlite3.Connection, path: Path, scenario: Scenario, seed: int):
        self._database = database
        if is_blank(database):
            self._create(scenario, seed)
        self.results = Results(database, path)
        check_same_tournament(self.results, scenario, seed)

    def enter(self, entrants: Iterable[Entrant], wanted: Set[str]) -> None:
        """Refuse, with nothing written, if the `wanted` games would join some of other rules."""
        stored = {game for [game] in self._database.execute("SELECT id FROM games")}
        if not (wanted <= stored or self.results.play_as_stored):
            raise changed_rules(self.results.path)
        with transaction(self._database):
            self._database.execute(f"CREATE TABLE IF NOT EXISTS {_TERMS}")
            self._database.executemany("REPLACE INTO entrants VALUES (?, ?, ?)", entrants)

    def games_that_stand(self, terms: Terms) -> dict[str, PlayedGame]:
        """By id, the stored games that need not be played again under `terms`, or cannot be."""
        rows, games = self._database.execute("SELECT * FROM terms"), self.results.games()
        stored = {game: Terms(*then) for game, *then in rows}
        standing = {key: game for key, game in games.items() if terms.keep(game, stored.get(key))}
        return standing if len(standing) == len(games) or self.results.play_as_stored else games

    def add(self, games: Sequence[PlayedGame], actions: Sequence[bytes], terms: Terms) -> list[str]:
        """Store games. Returns the ids of those that took the place of earlier ones."""
        ids = [game.id for game in games]
        among = f"IN ({', '.join('?' * len(ids))})"
        own = ((*game[:-1], VERSION, packed) for game, packed in zip(games, actions, strict=True))
        seats = ((game.id, seat, *row[1:]) for game in games for seat, row in enumerate(game.seats))
        with transaction(self._database):
            earlier = self._database.execute(
                f"SELECT id FROM games WHERE id {among}", ids
            ).fetchall()
            if earlier:  # `seats` has no index, so this reads it all
                self._database.execute(f"DELETE FROM seats WHERE game {among}", ids)
                self._database.execute(f"DELETE FROM terms WHERE game {among}", ids)
            if terms.slowest_move or any(row.forfeit for game in games for row in game.seats):
                rows = ((game, *terms) for game in ids)
                self._database.executemany("INSERT INTO terms VALUES (?, ?, ?, ?)", rows)
            self._database.executemany("REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?)", own)
            self._database.executemany(f"INSERT INTO seats VALUES (?{', ?' * 9})", seats)
        return [game for [game] in earlier]

    def _create(self, scenario: Scenario, seed: int) -> None:
        header = {
            "scenario": scenario.model_dump(mode="json"),
            "scenario_digest": scenario.digest,
            "seed": seed,
        }
        create_store(self._database, "tournament", FORMAT_VERSION, header, _TABLES)
