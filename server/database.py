"""The one SQLite file that holds a world. Nothing is acknowledged until it is on the disk."""

import json
import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from fiefdom.arena.stores import FORMAT_VERSION, is_blank, read_header, transaction
from fiefdom.configs.errors import InputError
from fiefdom.configs.text import printable

from .errors import RequestError
from .limits import KEPT_LOG_LINES

FILE = "world.sqlite"
KIND = "server"
BUSY_SECONDS = 5  # that another program may hold the file's write lock, before the world stops
TABLES = (
    f"TABLE {KIND} (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "TABLE snapshots (round INTEGER PRIMARY KEY, world BLOB NOT NULL)",
    """TABLE rounds (id INTEGER PRIMARY KEY AUTOINCREMENT, second INTEGER NOT NULL,
        actions BLOB NOT NULL, interventions TEXT NOT NULL)""",
    """TABLE seats (seat INTEGER PRIMARY KEY, name TEXT NOT NULL, account INTEGER, agent TEXT,
        paused INTEGER NOT NULL, key TEXT UNIQUE)""",
    """TABLE cities (seat INTEGER, x INTEGER, y INTEGER, name TEXT, strategy TEXT,
        PRIMARY KEY (seat, x, y))""",
    """TABLE orders (id INTEGER PRIMARY KEY, seat INTEGER NOT NULL, key TEXT NOT NULL,
        request TEXT NOT NULL, body TEXT NOT NULL, planned INTEGER NOT NULL, state TEXT NOT NULL,
        reason TEXT NOT NULL, second INTEGER NOT NULL, UNIQUE (seat, key))""",
    "INDEX orders_by_seat ON orders (seat, id)",
    """TABLE accounts (id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE,
        password TEXT NOT NULL, admin INTEGER NOT NULL, banned INTEGER NOT NULL DEFAULT 0,
        seat INTEGER, messages_read INTEGER NOT NULL DEFAULT 0)""",
    """TABLE tokens (digest TEXT PRIMARY KEY, account INTEGER NOT NULL, label TEXT,
        created REAL NOT NULL, UNIQUE (account, label))""",
    """TABLE messages (account INTEGER, number INTEGER, key TEXT, second INTEGER NOT NULL,
        sender INTEGER NOT NULL, recipient INTEGER, text TEXT NOT NULL,
        PRIMARY KEY (account, number), UNIQUE (account, key))""",
    "TABLE log (id INTEGER PRIMARY KEY, time REAL NOT NULL, text TEXT NOT NULL)",
)
logger = logging.getLogger("fiefdom.server")


class Database:
    """After a failed write, memory may be ahead of the file. So the world stops for good."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.connection, self.path = connection, path
        self.fault: str | None = None  # why the world has stopped

    @property
    def is_blank(self) -> bool:
        return is_blank(self.connection)

    def create(self, **settings: Any) -> None:
        with self.writing():
            for table in TABLES:
                self.connection.execute(f"CREATE {table}")
            self.set(format=f"fiefdom-{KIND}", version=FORMAT_VERSION, **settings)

    def settings(self) -> dict[str, Any]:
        return read_header(self.connection, self.path, KIND)

    def set(self, **settings: Any) -> None:
        with self.writing():
            for key, value in settings.items():
                self.write(f"REPLACE INTO {KIND} VALUES (?, ?)", key, json.dumps(value))

    def rows(self, query: str, *values: Any) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def row(self, query: str, *values: Any) -> Any:
        """The first, or None."""
        return next(iter(self.rows(query, *values)), None)

    def write(self, statement: str, *values: Any) -> int:
        """Return the id of any new row."""
        with self.writing():
            return self.connection.execute(statement, values).lastrowid or 0

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All that the outermost block writes is kept, or none of it. It must not `await`."""
        if self.connection.in_transaction:
            yield
            return
        self.check()
        try:
            with transaction(self.connection):
                yield
        except sqlite3.Error as error:
            self.stop(f"its data could not be written ({error})")
            self.check()

    def log(self, text: str) -> None:
        """A line for the administrator."""
        with self.writing():
            line = self.write("INSERT INTO log (time, text) VALUES (?, ?)", time.time(), text)
            self.write("DELETE FROM log WHERE id <= ?", line - KEPT_LOG_LINES)
        logger.info(printable(text))

    def stop(self, cause: str) -> None:
        if not self.fault:
            self.fault = (
                f"the world has stopped, because {cause}. All that was acknowledged is kept, "
                "and the world goes on when its server is started again"
            )
            logger.error(printable(self.fault))

    def check(self) -> None:
        if self.fault:
            raise RequestError(HTTPStatus.SERVICE_UNAVAILABLE, self.fault)


@contextmanager
def open_database(path: Path | None) -> Iterator[Database]:
    """With no path, it is in memory. A file of another kind or a newer format is left as it is."""
    try:
        connection = sqlite3.connect(
            path or ":memory:", BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        with closing(connection):
            connection.row_factory = sqlite3.Row
            database = Database(connection, path or Path(FILE))
            if not database.is_blank:
                database.settings()
            if path:
                with suppress(OSError):  # some file systems have no permissions
                    path.chmod(0o600)  # it holds passwords' hashes, and private messages
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # or macOS leaves it in the drive's cache
            yield database
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot use it for a world: {error}") from None


def copy_database(source: Path, target: Path) -> None:
    """A whole copy of one moment, made beside the server's own writes. It is for any thread."""
    draft = target.with_suffix(".part")
    try:
        target.parent.mkdir(parents=True)
        draft.touch(0o600)
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
            live.backup(copy)
        draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            target.parent.rmdir()
        cause = getattr(error, "strerror", None) or error
        raise RequestError(HTTPStatus.INSUFFICIENT_STORAGE, f"no backup: {cause}") from None
