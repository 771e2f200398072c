"""A tournament's folder: who may write to it, and the files beside the results."""

import csv
import io
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from fiefdom.agents.hosted.bundles import Bundle
from fiefdom.agents.hosted.contents import CSV_FILE, LOCK_FILE, REPORT_FILE, RESULTS_FILE
from fiefdom.arena.tournament.ledger import Ledger, check_same_tournament, is_blank
from fiefdom.arena.tournament.results import Results, connect
from fiefdom.arena.tournament.rows import PlayedGame, SeatRow
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import atomic_write
from fiefdom.configs.scenario import Scenario
from fiefdom.configs.text import inert
from fiefdom.viewer.report import render_report

LOGS_FOLDER = "logs"


def check_folder(folder: Path, scenario: Scenario, seed: int) -> None:
    """Refuse a folder in which this tournament would replace anything. Writes nothing."""
    if os.path.exists(folder / RESULTS_FILE):
        with connect(folder / RESULTS_FILE) as database:
            if not is_blank(database):
                check_same_tournament(Results(database, folder / RESULTS_FILE), scenario, seed)
                return
    for name in (CSV_FILE, REPORT_FILE):
        if os.path.exists(folder / name):
            raise InputError(f"{folder / name} is not this tournament's; choose another folder")


@contextmanager
def claim_folder(folder: Path | None) -> Iterator[Path]:
    """The folder, for this process alone to write in. With none, a temporary one."""
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # The system lets go of the lock when its process ends, however it ends.
            stack.enter_context(FileLock(folder / LOCK_FILE, timeout=0))
        except Timeout:
            raise InputError(f"another process is playing a tournament in {folder}") from None
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        yield folder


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


def write_report(folder: Path, summary: Mapping[str, Any]) -> None:
    with atomic_write(folder / REPORT_FILE) as file:
        file.write(render_report(summary).encode())


def write_csv(folder: Path, games: Iterable[PlayedGame]) -> None:
    """A row for each seat of each game."""
    safe = cache(inert)
    with atomic_write(folder / CSV_FILE) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(("game", *PlayedGame._fields[1:-1], "seat", *SeatRow._fields))
        writer.writerows(
            (*game[:-1], seat, safe(agent), digest, safe(nation), *numbers, safe(forfeit or ""))
            for game in games
            for seat, (agent, digest, nation, *numbers, forfeit) in enumerate(game.seats)
        )
        text.detach()
