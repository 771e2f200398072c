"""Where long runs keep their games: a folder that one process writes to, with an SQLite file."""

import csv
import errno
import io
import json
import os
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, SoftFileLease, Timeout

from fiefdom.agents.hosted.contents import LOCK_FILE, RESULTS_FILE
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, atomic_write, check_replaceable

BUSY_SECONDS = 60  # how long a reader of the file may hold up a write, or a writer a read
LEASE_SECONDS = 20.0  # a lease that is not renewed for so long has lost its process
WAIT_SECONDS = LEASE_SECONDS + 5  # for a lease to show whether it is being renewed
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)


def check_own_folder(
    folder: Path,
    kind: str,
    files: Mapping[str, FileKind],
    check_same: Callable[[sqlite3.Connection, Path], None],
) -> None:
    """Refuse a folder in which a run would replace anything. Writes nothing.

    `check_same` raises if the results that are there are another run's. Where there are none, the
    run's other `files` must be missing too.
    """
    for name, file_kind in files.items():
        check_replaceable(folder / name, file_kind)
    if os.path.exists(folder / RESULTS_FILE):
        with connect(folder / RESULTS_FILE) as database:
            if not is_blank(database):
                check_same(database, folder / RESULTS_FILE)
                return
    for name in files:
        if os.path.exists(folder / name):
            raise InputError(f"{folder / name} is not this {kind}'s; choose another folder")


@contextmanager
def claim_folder(folder: Path | None, lock: str = LOCK_FILE) -> Iterator[Path]:
    """The folder, for the one run that holds `lock` to write in. With none, a temporary one."""
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()  # now, and not once the games are played
            _lock(folder / lock, stack)
        except Timeout:
            raise InputError(
                f"another process is playing games in {folder}; wait, or name another folder"
            ) from None
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        yield folder


def _lock(path: Path, stack: ExitStack) -> None:
    """Take a lock that does not outlast its process, however that ends."""
    try:
        stack.enter_context(FileLock(path, timeout=0, fallback_to_soft=False))
    except OSError as error:
        if error.errno not in _NO_FLOCK:
            raise
        # filelock's own fallback stays for good if its holder was killed on another machine.
        lease = Path(f"{path}.lease")
        with suppress(FileNotFoundError):  # nor does it take over a lease that was never filled in
            if not (left := lease.stat()).st_size and time.time() - left.st_mtime > LEASE_SECONDS:
                lease.unlink()
        stack.enter_context(
            SoftFileLease(lease, lease_duration=LEASE_SECONDS, timeout=WAIT_SECONDS)
        )


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Whatever SQLite objects to in the block is raised as `InputError`."""
    try:
        with closing(sqlite3.connect(path, BUSY_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot use it for results: {error}") from None


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    with database:
        database.execute("BEGIN")
        yield


def is_blank(database: sqlite3.Connection) -> bool:
    """A file is blank when it is new, or its first transaction was cut short."""
    return not database.execute("SELECT name FROM sqlite_master").fetchall()


def create_store(
    database: sqlite3.Connection,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    tables: Sequence[str],
) -> None:
    """Make the tables, and one named `kind` that holds the header, with its values as JSON."""
    fields = {"format": f"fiefdom-{kind}", "version": version, **header}
    with transaction(database):
        for table in (f"{kind} (key TEXT PRIMARY KEY, value TEXT NOT NULL)", *tables):
            database.execute(f"CREATE TABLE {table}")
        rows = [(key, json.dumps(value)) for key, value in fields.items()]
        database.executemany(f"INSERT INTO {kind} VALUES (?, ?)", rows)


def read_header(database: sqlite3.Connection, kind: str) -> dict[str, Any]:
    """Empty if the file has none of this kind."""
    if not database.execute("SELECT name FROM sqlite_master WHERE name = ?", (kind,)).fetchall():
        return {}
    rows = database.execute(f"SELECT key, value FROM {kind}")
    try:
        return {key: json.loads(value) for key, value in rows}
    except (TypeError, ValueError):
        return {}


def changed_rules(path: Path) -> InputError:
    """The error for adding games to a file whose own no longer play as they did."""
    return InputError(
        f"the games in {path} no longer play as they did: this Fiefdom's rules differ from those "
        "of the one that wrote them. They are kept, but none can be added; use a new folder"
    )


def write_rows(
    path: Path, kind: FileKind, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Write a CSV file. The caller makes users' text inert."""
    with atomic_write(path, kind) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(header)
        writer.writerows(rows)
        text.detach()
