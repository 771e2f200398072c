"""Accounts, their passwords and their tokens. Only hashes of either are stored.

A token is a *session*, from signing in, or is *named*, for an agent. A named one can only play.
"""

import asyncio
import hashlib
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from ..database import Database
from ..errors import RequestError, conflict, forbidden, not_found
from ..limits import MAX_ACCOUNTS, MAX_HASHES, MAX_TOKENS, PAGE, SESSION_SECONDS
from .texts import folded

Result = TypeVar("Result")
HASHER = PasswordHasher()


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    admin: bool
    banned: bool
    seat: int | None  # their latest


@dataclass(frozen=True)
class Caller(Account):
    token: str  # its digest
    in_session: bool


@dataclass(frozen=True)
class NamedToken:
    label: str
    created: float  # seconds since 1970


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database, self._hashing, self._hashes = database, asyncio.Lock(), 0

    def get(self, account: int) -> Account:
        if not (row := self._database.row("SELECT * FROM accounts WHERE id = ?", account)):
            raise not_found(f"there is no account {account}")
        return Account(*_fields(row))

    def search(self, text: str, start: int) -> list[Account]:
        query = "SELECT * FROM accounts WHERE instr(folded, ?) ORDER BY folded LIMIT ? OFFSET ?"
        return [
            Account(*_fields(row)) for row in self._database.rows(query, folded(text), PAGE, start)
        ]

    @property
    def has_admin(self) -> bool:
        return bool(self._database.row("SELECT 1 FROM accounts WHERE admin"))

    def check_free(self, name: str) -> None:
        if self._named(name) or re.fullmatch(r"bot ?\d+", folded(name)):
            raise conflict(f"the name {name!r} is taken")
        if self._database.row("SELECT ifnull(max(id), 0) FROM accounts")[0] >= MAX_ACCOUNTS:
            raise conflict(f"this server has its limit of {MAX_ACCOUNTS:,} accounts")

    def create(self, name: str, hashed: str, *, admin: bool = False) -> int:
        """With "" for a hash, no password opens it."""
        self.check_free(name)
        return self._database.write(
            "INSERT INTO accounts (name, folded, password, admin) VALUES (?, ?, ?, ?)",
            *(name, folded(name), hashed, admin),
        )

    async def hash(self, password: str) -> str:
        return await self._in_turn(lambda: HASHER.hash(password))

    async def verify(self, name: str, password: str) -> Account | None:
        """An unknown name takes as long as a wrong password."""
        if not (row := self._named(name)):
            await self.hash(password)
            return None
        if not await self._in_turn(lambda: _matches(row["password"], password)):
            return None
        now = self._named(name)  # it may have been reset, or banned, meanwhile
        if now["banned"]:
            raise forbidden("this account is banned")
        return Account(*_fields(now)) if now["password"] == row["password"] else None

    def set_password(self, account: int, hashed: str) -> None:
        """Whoever knew the old one may have made tokens, so all are revoked."""
        with self._database.writing():
            self._database.write("UPDATE accounts SET password = ? WHERE id = ?", hashed, account)
            self._database.write("DELETE FROM tokens WHERE account = ?", account)

    def set_banned(self, account: int, banned: bool) -> None:
        with self._database.writing():
            self._database.write("UPDATE accounts SET banned = ? WHERE id = ?", banned, account)
            self._database.write("DELETE FROM tokens WHERE account = ? AND ?", account, banned)

    def set_seat(self, account: int, seat: int) -> None:
        self._database.write("UPDATE accounts SET seat = ? WHERE id = ?", seat, account)

    def issue(self, account: int, label: str | None = None) -> str:
        """A new token. A session too many ends the oldest."""
        if label is not None:
            named = [one.label for one in self.tokens(account)]
            if label in named:
                raise conflict(f"you have a token called {label!r}; revoke it, or name another")
            if len(named) >= MAX_TOKENS:
                raise conflict(f"you have your limit of {MAX_TOKENS} tokens; revoke one")
        token = f"fief_{secrets.token_urlsafe(32)}"
        with self._database.writing():
            row = _digest(token), account, label, time.time()
            self._database.write("INSERT INTO tokens VALUES (?, ?, ?, ?)", *row)
            self._database.write(
                "DELETE FROM tokens WHERE digest IN (SELECT digest FROM tokens WHERE account = ? "
                "AND label IS NULL ORDER BY created DESC LIMIT -1 OFFSET ?)",
                *(account, MAX_TOKENS),
            )
        return token

    def tokens(self, account: int) -> list[NamedToken]:
        query = "SELECT label, created FROM tokens WHERE account = ? AND label NOT NULL ORDER BY 2"
        return [NamedToken(*row) for row in self._database.rows(query, account)]

    def revoke(self, account: int, label: str) -> None:
        self._database.write("DELETE FROM tokens WHERE account = ? AND label = ?", account, label)

    def sign_out(self, caller: Caller) -> None:
        self._database.write("DELETE FROM tokens WHERE digest = ?", caller.token)

    def caller(self, token: str) -> Caller | None:
        row = self._database.row(
            "SELECT * FROM tokens JOIN accounts ON account = id WHERE digest = ? "
            "AND (label NOT NULL OR created > ?)",
            *(_digest(token), time.time() - SESSION_SECONDS),
        )
        return Caller(*_fields(row), row["digest"], row["label"] is None) if row else None

    def _named(self, name: str) -> Any:
        return self._database.row("SELECT * FROM accounts WHERE folded = ?", folded(name))

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        """A hash is meant to take time and memory, so one runs at a time, beside the game."""
        if self._hashes >= MAX_HASHES:
            message = "many people are signing in; try again in a moment"
            raise RequestError(HTTPStatus.TOO_MANY_REQUESTS, message, 2)
        self._hashes += 1
        try:
            async with self._hashing:
                return await asyncio.to_thread(work)
        finally:
            self._hashes -= 1


def _fields(row: Any) -> tuple[int, str, bool, bool, int | None]:
    return row["id"], row["name"], bool(row["admin"]), bool(row["banned"]), row["seat"]


def _matches(hashed: str, password: str) -> bool:
    try:
        return HASHER.verify(hashed, password)
    except (VerificationError, InvalidHashError):
        return False


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
