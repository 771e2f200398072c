"""Where long runs keep their games: a folder that one process writes to, with an SQLite file."""

import csv
import errno
import io
import json
import os
import sqlite3
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, NoReturn

from filelock import FileLock, SoftFileLease, Timeout

from fiefdom.agents.hosted.contents import CSV_FILE, LOCK_FILE, RESULTS_FILE
from fiefdom.configs.errors import InputError
from fiefdom.configs.files import (
    FileKind,
    atomic_write,
    check_format,
    check_replaceable,
    user_path,
    write_text,
)
from fiefdom.configs.schema.scenario import Scenario

FORMAT_VERSION = 1
BUSY_SECONDS = 60  # how long a reader of the file may hold up a write, or a writer a read
LEASE_SECONDS = 20.0  # a lease that is not renewed for so long has lost its process
WAIT_SECONDS = LEASE_SECONDS + 5  # for a lease to show whether it is being renewed
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)


class Store(ABC):
    """The folder of a run that can be resumed. With no `out`, the games are kept only for a while.

    Making one refuses a folder in which the run would replace anything, and writes nothing.
    """

    KIND: ClassVar[str]  # names the format, and the table that holds the header
    TABLES: ClassVar[Sequence[str]]
    FILES: ClassVar[Mapping[str, FileKind]]  # that lie beside the results

    def __init__(self, out: str | Path | None, scenario: Scenario, seed: int) -> None:
        self.out, self.scenario, self.seed = None if out is None else user_path(out), scenario, seed
        if self.out:
            self._check_folder(self.out)

    @abstractmethod
    def header(self) -> dict[str, Any]:
        """All that the games follow from."""

    @abstractmethod
    def check_same(self, database: sqlite3.Connection, path: Path) -> None:
        """Refuse the results of another run.

        The stored scenario is digested afresh, so a setting that came later is no difference.
        """

    @contextmanager
    def open(self) -> Iterator[None]:
        """Claim the folder. Start the run in a blank file, or go on with the one that is there."""
        with claim_folder(self.out) as self.folder:
            self.path = self.folder / RESULTS_FILE
            with connect(self.path) as self.database:
                if is_blank(self.database):
                    self._create()
                self.check_same(self.database, self.path)
                yield

    def refuse_changed_rules(self) -> NoReturn:
        raise InputError(
            f"the games in {self.path} no longer play as they did: this Fiefdom's rules differ "
            "from those that wrote them. They are kept, but none can be added; use a new folder"
        )

    def write(self, name: str, text: str) -> None:
        write_text(self.folder / name, self.FILES[name], text)

    def write_rows(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Write the CSV file. The caller makes users' text inert."""
        with atomic_write(self.folder / CSV_FILE, self.FILES[CSV_FILE]) as file:
            text = io.TextIOWrapper(file, "utf-8", newline="")
            csv.writer(text).writerows(chain([header], rows))
            text.detach()

    def _check_folder(self, folder: Path) -> None:
        for name, kind in self.FILES.items():
            check_replaceable(folder / name, kind)
        if os.path.exists(path := folder / RESULTS_FILE):
            with connect(path) as database:
                if not is_blank(database):
                    self.check_same(database, path)
                    return
        for name in self.FILES:
            if os.path.exists(path := folder / name):
                raise InputError(f"{path} is not this {self.KIND}'s; choose another folder")

    def _create(self) -> None:
        header = {"format": f"fiefdom-{self.KIND}", "version": FORMAT_VERSION, **self.header()}
        with transaction(self.database):
            for table in (f"{self.KIND} (key TEXT PRIMARY KEY, value TEXT NOT NULL)", *self.TABLES):
                self.database.execute(f"CREATE TABLE {table}")
            rows = [(key, json.dumps(value)) for key, value in header.items()]
            self.database.executemany(f"INSERT INTO {self.KIND} VALUES (?, ?)", rows)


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


def read_header(database: sqlite3.Connection, path: Path, kind: str) -> dict[str, Any]:
    """Refuses a file of another kind, or of a newer format."""
    header = {}
    if database.execute("SELECT name FROM sqlite_master WHERE name = ?", (kind,)).fetchall():
        rows = database.execute(f"SELECT key, value FROM {kind}")
        with suppress(TypeError, ValueError):
            header = {key: json.loads(value) for key, value in rows}
    check_format(path, header, kind, FORMAT_VERSION)
    return header
