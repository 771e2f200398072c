"""Calling a server's API. A call that fails on the way is made again, and acts once."""

import json
import logging
import re
import secrets
import time
from collections.abc import Generator, Iterator
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import urlsplit

from fiefdom.configs.errors import InputError, needs_extra
from fiefdom.configs.text import printable

with needs_extra("server", "playing on a server"):
    import httpx2

TOKEN_VARIABLE = "FIEFDOM_TOKEN"
SILENCE_SECONDS = 45  # after which a connection is taken to be lost
PATIENCE_SECONDS = 600  # for a server that has answered before, and may be restarting
MAX_ANSWER_BYTES = 2**28
PASSING = (429, 502, 503, 504)
logger = logging.getLogger("fiefdom.server")


class ServerRefusedError(InputError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class ServerLink:
    def __init__(self, url: str, token: str | None, patience: float = PATIENCE_SECONDS) -> None:
        token = (token or "").strip().strip("\"'")
        if not re.fullmatch(r"[A-Za-z0-9_-]+", token):
            raise InputError(
                f"put a token in the environment variable {TOKEN_VARIABLE}; "
                "the page Account makes one"
            )
        try:
            parts = urlsplit(url.strip())
            self.url = f"{parts.scheme}://{parts.netloc}"
            is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError
            self._http = httpx2.Client(
                base_url=self.url,
                headers={"Authorization": f"Bearer {token}"},
                timeout=SILENCE_SECONDS,
                trust_env=not is_local,  # or a proxy would be shown the token
            )
        except (ValueError, httpx2.InvalidURL):
            raise InputError(f"{url!r:.80} is no address, such as http://127.0.0.1:8000") from None
        self._patience, self._answered = patience, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, path: str, **query: Any) -> Any:
        given = {key: value for key, value in query.items() if value is not None}
        return self._json(self.fetch("GET", path, params=given))

    def post(self, path: str, **body: Any) -> Any:
        key = {"Idempotency-Key": secrets.token_urlsafe(12)}
        return self._json(self.fetch("POST", path, json=body, headers=key))

    def take_seat(self, nation: str | None = None, direction: str | None = None) -> int:
        """The account's, which joins if it has never had one."""
        if self.get("me")["seat"] is None:
            try:
                self.post("seat", nation=nation, direction=direction)
            except ServerRefusedError:  # a retry is refused, if the first try got through
                if self.get("me")["seat"] is None:
                    raise
        return int(self.get("me")["seat"])

    def fetch(self, method: str, path: str, **request: Any) -> bytes:
        return b"".join(self._pieces(method, path, request, by_line=False))

    def clocks(self) -> Generator[dict[str, Any], None, None]:
        """The clock as it is now, then after each round, and at least every 15 seconds."""
        while True:
            for line in self._pieces("GET", "events", {}, by_line=True):
                if line.startswith(b"data:"):
                    yield self._json(line.removeprefix(b"data:"))
            time.sleep(0.2)

    def _pieces(self, method: str, path: str, request: Any, *, by_line: bool) -> Iterator[bytes]:
        pause, last_heard = 0.1, time.monotonic()
        while True:
            try:
                with self._http.stream(method, f"/api/{path}", **request) as answer:
                    if answer.is_success:
                        self._answered = True
                        lines = map(str.encode, answer.iter_lines())
                        for piece in lines if by_line else [self._body(answer)]:
                            yield piece
                            last_heard = time.monotonic()
                        return
                    fault: Exception = self._refusal(answer)
            except httpx2.HTTPError as error:
                fault = InputError(f"cannot reach {self.url}: {error or type(error).__name__}")
            lasting = isinstance(fault, ServerRefusedError) and fault.status not in PASSING
            if lasting or not self._answered or time.monotonic() - last_heard > self._patience:
                raise fault
            if pause < 0.2:
                logger.warning(f"{fault}; trying again")
            time.sleep(pause)
            pause = min(2 * pause, 5)

    def _body(self, answer: httpx2.Response) -> bytes:
        body = bytearray()
        for piece in answer.iter_bytes():
            body += piece
            if len(body) > MAX_ANSWER_BYTES:
                raise InputError(f"{self.url} has sent over {MAX_ANSWER_BYTES:,} bytes")
        return bytes(body)

    def _json(self, body: bytes) -> Any:
        try:
            return json.loads(body)
        except ValueError:
            raise InputError(f"{self.url} is no Fiefdom server: it answers with no JSON") from None

    def _refusal(self, answer: httpx2.Response) -> ServerRefusedError:
        try:
            message = printable(str(json.loads(self._body(answer))["error"]))
        except (ValueError, TypeError, KeyError):
            message = f"{self.url} answers {answer.status_code}, and not as a Fiefdom server does"
        if answer.status_code == HTTPStatus.UNAUTHORIZED:
            message = f"{self.url} does not know the token in {TOKEN_VARIABLE}, or has revoked it"
        return ServerRefusedError(answer.status_code, message)
