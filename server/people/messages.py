"""Messages in free text. Each reader has a copy, numbered among their own.

So a number tells nothing of others' messages, and joining an alliance does not open its past.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from ..database import Database
from ..errors import conflict
from ..limits import PAGE

_FIELDS = "number, second, sender, recipient, text"


@dataclass(frozen=True)
class Message:
    number: int
    second: int
    sender: int  # a seat
    recipient: int | None  # None for the sender's alliance
    text: str


class Mailboxes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def earlier(self, account: int, key: str, recipient: int | None, text: str) -> Message | None:
        """The message that this same request has sent already, if it is a retry."""
        query = f"SELECT {_FIELDS} FROM messages WHERE account = ? AND key = ?"
        row = self._database.row(query, account, key)
        if row and (row["recipient"], row["text"]) != (recipient, text):
            raise conflict(f"the key {key!r} was used for another message")
        return Message(*row) if row else None

    def send(self, account: int, key: str, message: Message, readers: Iterable[int]) -> Message:
        """Return the sender's copy. The number that `message` has does not count."""
        with self._database.writing():
            for reader in sorted({account, *readers}):
                self._database.write(
                    "INSERT INTO messages SELECT ?, ifnull(max(number), 0) + 1, ?, ?, ?, ?, ? "
                    "FROM messages WHERE account = ?",
                    *(reader, key if reader == account else None, message.second, message.sender),
                    *(message.recipient, message.text, reader),
                )
        return self.page(account, None)[0]

    def page(self, account: int, before: int | None) -> list[Message]:
        """The newest first."""
        rows = self._database.rows(
            f"SELECT {_FIELDS} FROM messages WHERE account = ? AND number < ? "
            "ORDER BY number DESC LIMIT ?",
            *(account, before or 2**62, PAGE),
        )
        return [Message(*row) for row in rows]

    def has_heard_from(self, account: int, seat: int) -> bool:
        query = "SELECT 1 FROM messages WHERE account = ? AND sender = ? LIMIT 1"
        return bool(self._database.row(query, account, seat))

    def unread(self, account: int) -> int:
        [count] = self._database.row(
            "SELECT count(*) FROM messages WHERE account = ? AND key IS NULL "
            "AND number > (SELECT messages_read FROM accounts WHERE id = ?)",
            *(account, account),
        )
        return int(count)

    def mark_read(self, account: int, number: int) -> None:
        self._database.write(
            "UPDATE accounts SET messages_read = max(messages_read, min(?, "
            "(SELECT ifnull(max(number), 0) FROM messages WHERE account = ?))) WHERE id = ?",
            *(number, account, account),
        )
