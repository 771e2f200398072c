"""The experiment's folder. A job's games are added in one transaction, or not at all."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fiefdom.agents.hosted.contents import CSV_FILE
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.text import inert
from fiefdom.configs.version import VERSION

from ..calls import jsonable
from ..stores import Store, read_header, transaction
from .design import DYNAMIC, PLAYERS, SPAN, Parameters, Variant, parameter_sets, specs
from .games import COUNTS, RESULT, ExperimentGame, Simulator
from .report import PLOTS, write_up

JSON_FILE, WRITE_UP_FILE = "findings.json", "findings.md"
PARAMETERS = (*Parameters._fields, "buildings", "defensive")
_GAMES = """SELECT id, repeat, seed, ending, end_second FROM games
    WHERE offensive = ? AND defensive = ? AND expansive = ? AND repeat < ? ORDER BY repeat"""
_PLAYERS = f"SELECT rank, outcome, {', '.join(COUNTS)} FROM players WHERE game = ? ORDER BY player"


class ExperimentStore(Store):
    """Its `scenario` is the one at the triangle's centre."""

    KIND = "experiment"
    TABLES = (
        """games (id INTEGER PRIMARY KEY, offensive INTEGER NOT NULL, defensive INTEGER NOT NULL,
        expansive INTEGER NOT NULL, repeat INTEGER NOT NULL, seed INTEGER NOT NULL UNIQUE,
        ending TEXT NOT NULL, end_second INTEGER NOT NULL, version TEXT NOT NULL)""",
        f"""players (game INTEGER NOT NULL REFERENCES games, player INTEGER NOT NULL,
        rank INTEGER NOT NULL, outcome REAL NOT NULL,
        {", ".join(f"{name} INTEGER NOT NULL" for name in COUNTS)},
        PRIMARY KEY (game, player)) WITHOUT ROWID""",
    )
    FILES = {
        CSV_FILE: FileKind("the experiment's list of games", rb"game_offensive,game_defensive,"),
        JSON_FILE: FileKind("the experiment's findings", rb'\{\s*"experiment": "fibich"'),
        WRITE_UP_FILE: FileKind("the experiment's write-up", rb"# Fibich's experiment\s+Fiefdom "),
    } | dict.fromkeys(PLOTS, FileKind("the experiment's plot", rb"<svg .*\. Games in each cell: "))

    def header(self) -> dict[str, Any]:
        return {
            "name": "fibich",
            "seed": self.seed,
            "scenario": self.scenario.model_dump(mode="json"),
            "variants": {"span": SPAN, "dynamic": DYNAMIC},
            "players": specs(),
        }

    def check_same(self, database: sqlite3.Connection, path: Path) -> None:
        stored = read_header(database, path, self.KIND)
        same = {key: stored.get(key) == value for key, value in jsonable(self.header()).items()}
        same["scenario"] = load_scenario(stored.get("scenario", {})).digest == self.scenario.digest
        if why := " and ".join(key for key in same if not same[key]):
            raise InputError(f"{path} holds a run that differs in its {why}; choose another folder")

    def add(self, games: Sequence[ExperimentGame]) -> None:
        with transaction(self.database):
            for game in games:
                row = self.database.execute(
                    f"INSERT INTO games VALUES (NULL{', ?' * 8})",
                    (*game.variant, *game[1:-1], VERSION),
                ).lastrowid
                self.database.executemany(
                    f"INSERT INTO players VALUES (?, ?, ?, ?{', ?' * len(COUNTS)})",
                    ((row, player, *own) for player, own in enumerate(game.players.tolist())),
                )

    def games(self, variant: Variant, repeats: int) -> list[ExperimentGame]:
        """Those that are stored, of a variant's first so many."""
        rows = self.database.execute(_GAMES, (*variant, repeats)).fetchall()
        return [ExperimentGame._make((variant, *row[1:], self._players(row[0]))) for row in rows]

    def check_rules(self) -> None:
        """Play a stored game again, and refuse to go on unless it ends as it did."""
        first = "SELECT offensive, defensive, expansive, repeat, id FROM games LIMIT 1"
        for *shares, repeat, game in self.database.execute(first).fetchall():
            variant = Variant(*shares)
            [again] = Simulator(self.seed)((variant, variant.scenario(self.scenario), [repeat]))
            if not np.array_equal(again.players, self._players(game)):
                self.refuse_changed_rules()

    def _players(self, game: int) -> Any:
        try:
            return np.fromiter(self.database.execute(_PLAYERS, (game,)), RESULT, PLAYERS)
        except (TypeError, ValueError):
            raise InputError(f"{self.path}: damaged: game {game} lacks players' results") from None

    def write_findings(self, summary: dict[str, Any]) -> None:
        texts = {name: draw(summary) for name, draw in PLOTS.items()}
        texts |= {JSON_FILE: json.dumps(summary, indent=2) + "\n", WRITE_UP_FILE: write_up(summary)}
        for name, text in texts.items():
            self.write(name, text)

    def write_csv(self, games: Iterable[ExperimentGame]) -> None:
        """A row for each player of each game, with the columns of Fibich's section 4.4."""
        centre = self.scenario
        limit, [nation] = (centre.ending.steps or 0) * centre.step_seconds, centre.game.nations
        kinds: list[tuple[Any, ...]] = [
            ("rule", *one, 100 - one.military, 100 - one.offensive) for one in parameter_sets()
        ]
        kinds.append(("random", *["N/A"] * len(PARAMETERS)))
        players = [(player, inert(nation), *kind) for player, kind in enumerate(kinds)]
        header = (
            *(f"game_{corner}" for corner in Variant._fields),
            *(
                *ExperimentGame._fields[1:-1],
                "limit_second",
                "player",
                "nation",
                "type",
                *PARAMETERS,
            ),
            *("rank", "outcome", *COUNTS),
        )
        rows = (
            (*game.variant, *game[1:-1], limit, *player, *result)
            for game in games
            for player, result in zip(players, game.players.tolist(), strict=True)
        )
        self.write_rows(header, rows)
