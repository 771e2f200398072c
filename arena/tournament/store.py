"""Writing a tournament's folder. A job's games are added in one transaction, or not at all."""

import re
import sqlite3
import sys
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.agents.hosted.contents import CSV_FILE, REPORT_FILE
from fiefdom.agents.hosted.fingerprints import fingerprint
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, quoted
from fiefdom.configs.text import inert, printable
from fiefdom.configs.version import VERSION
from fiefdom.viewer.page.render import PAGE
from fiefdom.viewer.report import Examples, render_report, report_kind

from ..stores import Store, transaction
from .results import Results
from .rows import Entrant, PlayedGame, SeatRecord
from .runner import JobResult

LOGS_FOLDER = "logs"
# Files of 1.0.0 lack this table, and gain it when their tournament goes on.
_TERMS = """terms (game TEXT PRIMARY KEY REFERENCES games, move_seconds REAL NOT NULL,
    setup TEXT NOT NULL, slowest_move REAL NOT NULL)"""
# Causes of forfeits that may be the machine's: its memory, disk, libraries or a killed process.
_TRANSIENT = re.compile(
    r"^its process ended|^took over \S+ s to |ImportError|ModuleNotFoundError|OSError"
    r"|\[Errno |\[WinError |MemoryError|out of memory|can't allocate memory"
)


class Conditions(NamedTuple):
    """What a game of users' agents depends on besides its entrants."""

    move_seconds: float
    setup: str  # a digest of Python, the installed packages and the choice of workers
    slowest_move: float = 0  # in seconds, of those answered in the game's job

    @classmethod
    def of_run(cls, move_seconds: float, workers: int | None, cluster: str | None) -> Self:
        packages = {one.name for folder in sys.path for one in Path(folder).glob("*.dist-info")}
        return cls(move_seconds, fingerprint([sys.version, sorted(packages), workers, cluster]))

    def keep(self, game: PlayedGame, then: "Conditions | None") -> bool:
        """Whether a game that was stored under `then` stands under these. None is not known."""
        causes = [row.forfeit for row in game.seats if row.forfeit is not None]
        if not causes:
            return then is None or min(then.slowest_move, then.move_seconds) <= self.move_seconds
        same = then is not None and then._replace(slowest_move=0) == self
        return same and not any(map(_TRANSIENT.search, causes))


class TournamentStore(Store):
    KIND = "tournament"
    TABLES = (
        "entrants (digest TEXT PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL)",
        """games (id TEXT PRIMARY KEY, seed INTEGER NOT NULL, ending TEXT NOT NULL,
        steps INTEGER NOT NULL, version TEXT NOT NULL, actions BLOB NOT NULL)""",
        """seats (game TEXT NOT NULL REFERENCES games, seat INTEGER NOT NULL,
        digest TEXT NOT NULL REFERENCES entrants, nation TEXT NOT NULL, rank INTEGER NOT NULL,
        outcome REAL NOT NULL, cities INTEGER NOT NULL, points INTEGER NOT NULL,
        illegal_actions INTEGER NOT NULL, forfeit TEXT)""",
    )
    FILES = {
        CSV_FILE: FileKind("a tournament's list of games", rb"game,seed,ending,steps,seat,agent,"),
        REPORT_FILE: report_kind("tournament"),
    }

    def header(self) -> dict[str, Any]:
        settings = self.scenario.model_dump(mode="json")
        return {"scenario": settings, "scenario_digest": self.scenario.digest, "seed": self.seed}

    def check_same(self, database: sqlite3.Connection, path: Path) -> None:
        stored = Results(database, path)
        if stored.scenario.digest != self.scenario.digest:
            name = printable(stored.scenario.name)
            what = f"{name} with other settings" if name == self.scenario.name else name
        elif stored.seed != self.seed:
            what = f"seed {stored.seed}"
        else:
            return
        raise InputError(f"{path} holds a different tournament, of {what}; choose another folder")

    def resume(
        self, entrants: Iterable[Entrant], wanted: Set[str], now: Conditions
    ) -> dict[str, PlayedGame]:
        """Record the entrants, and return by id the stored games that are not to be played again.

        If the rules have changed none is, and any `wanted` game that is missing is refused.
        """
        results, execute = Results(self.database, self.path), self.database.execute
        missing = wanted - {game for [game] in execute("SELECT id FROM games")}
        if missing and not results.play_as_stored:
            self.refuse_changed_rules()
        with transaction(self.database):
            execute(f"CREATE TABLE IF NOT EXISTS {_TERMS}")
            self.database.executemany("REPLACE INTO entrants VALUES (?, ?, ?)", entrants)
        then = {game: Conditions(*row) for game, *row in execute("SELECT * FROM terms")}
        games = results.games()
        kept = {key: game for key, game in games.items() if now.keep(game, then.get(key))}
        return kept if len(kept) == len(games) or results.play_as_stored else games

    def add(self, played: JobResult, under: Conditions) -> None:
        """Store games, in place of any that have their ids."""
        games, actions, ids = played.games, played.actions, [game.id for game in played.games]
        among = f"IN ({', '.join('?' * len(ids))})"
        own = ((*game[:-1], VERSION, packed) for game, packed in zip(games, actions, strict=True))
        seats = ((game.id, seat, *row[1:]) for game in games for seat, row in enumerate(game.seats))
        with transaction(self.database):
            earlier = list(self.database.execute(f"SELECT id FROM games WHERE id {among}", ids))
            if earlier:  # `seats` has no index, so this reads it all
                self.database.execute(f"DELETE FROM seats WHERE game {among}", ids)
                self.database.execute(f"DELETE FROM terms WHERE game {among}", ids)
            if under.slowest_move or any(row.forfeit for game in games for row in game.seats):
                rows = ((game, *under) for game in ids)
                self.database.executemany("INSERT INTO terms VALUES (?, ?, ?, ?)", rows)
            self.database.executemany("REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?)", own)
            self.database.executemany(f"INSERT INTO seats VALUES (?{', ?' * 9})", seats)
        for [game] in earlier:  # what `fiefdom watch` wrote for it is out of date
            if PAGE.matches(page := self.folder / f"game-{game}.html"):
                with suppress(OSError):
                    page.unlink()

    def append_log(self, entrant: Bundle, output: bytes) -> None:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", entrant.label)[-60:].strip("-") or "agent"
        path = self.folder / LOGS_FOLDER / f"{stem}-{entrant.digest[:8]}.log"
        try:
            path.parent.mkdir(exist_ok=True)
            with path.open("ab") as log:
                log.write(output)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None

    def write_report(self, summary: Mapping[str, Any], examples: Examples) -> None:
        pages = {page.name for page in self.folder.glob("game-*.html")}
        report = render_report(summary, examples, quoted(self.folder.absolute()), pages)
        self.write(REPORT_FILE, report)

    def write_csv(self, games: Iterable[PlayedGame]) -> None:
        """A row for each seat of each game."""
        safe = cache(inert)
        rows = (
            (*game[:-1], seat, safe(agent), digest, safe(nation), *numbers, safe(forfeit or ""))
            for game in games
            for seat, (agent, digest, nation, *numbers, forfeit) in enumerate(game.seats)
        )
        self.write_rows(("game", *PlayedGame._fields[1:-1], "seat", *SeatRecord._fields), rows)
