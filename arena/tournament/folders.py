"""A tournament's folder: the files beside the results, and which folders it refuses."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.agents.hosted.contents import CSV_FILE, REPORT_FILE, RESULTS_FILE
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, quoted, write_text
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.text import inert
from fiefdom.viewer.page.render import PAGE
from fiefdom.viewer.report import Examples, render_report, report_kind

from ..stores import check_own_folder, connect, write_rows
from .ledger import Ledger, check_same_tournament
from .results import Results
from .rows import PlayedGame, SeatRow

LOGS_FOLDER = "logs"
FILES = {
    CSV_FILE: FileKind("a tournament's list of games", rb"game,seed,ending,steps,seat,agent,"),
    REPORT_FILE: report_kind("tournament"),
}


def check_folder(folder: Path, scenario: Scenario, seed: int) -> None:
    def check_same(database: sqlite3.Connection, path: Path) -> None:
        check_same_tournament(Results(database, path), scenario, seed)

    check_own_folder(folder, "tournament", FILES, check_same)


@contextmanager
def open_ledger(folder: Path, scenario: Scenario, seed: int) -> Iterator[Ledger]:
    with connect(folder / RESULTS_FILE) as database:
        yield Ledger(database, folder / RESULTS_FILE, scenario, seed)


def append_log(folder: Path, entrant: Bundle, output: bytes) -> None:
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", entrant.label)[-60:].strip("-") or "agent"
    path = folder / LOGS_FOLDER / f"{stem}-{entrant.digest[:8]}.log"
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("ab") as log:
            log.write(output)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def remove_pages(folder: Path, games: Iterable[str]) -> None:
    """Remove what `fiefdom watch` wrote for games that have since been played again."""
    for game in games:
        if PAGE.matches(page := folder / f"game-{game}.html"):
            with suppress(OSError):
                page.unlink()


def write_report(folder: Path, summary: Mapping[str, Any], examples: Examples) -> None:
    pages = {page.name for page in folder.glob("game-*.html")}
    report = render_report(summary, examples, quoted(folder.absolute()), pages)
    write_text(folder / REPORT_FILE, FILES[REPORT_FILE], report)


def write_csv(folder: Path, games: Iterable[PlayedGame]) -> None:
    """A row for each seat of each game."""
    safe = cache(inert)
    rows = (
        (*game[:-1], seat, safe(agent), digest, safe(nation), *numbers, safe(forfeit or ""))
        for game in games
        for seat, (agent, digest, nation, *numbers, forfeit) in enumerate(game.seats)
    )
    header = "game", *PlayedGame._fields[1:-1], "seat", *SeatRow._fields
    write_rows(folder / CSV_FILE, FILES[CSV_FILE], header, rows)
