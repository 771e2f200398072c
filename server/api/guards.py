"""What every request passes first: it must be meant for this server, and come from its own pages.

A page elsewhere cannot read a token. But it could sign a visitor in, or reach a server on their own
machine under a name that it has pointed there. So hosts and origins are checked too.
"""

import ipaddress
import socket
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class OriginGuard:
    app: ASGIApp
    public_url: str | None = None  # under which a proxy serves it

    def __post_init__(self) -> None:
        public = urlsplit(self.public_url or "")
        usual_port = {"http": ":80", "https": ":443"}.get(public.scheme, "")
        self._origin = f"{public.scheme}://{public.netloc}".lower().removesuffix(usual_port)
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own.partition('.')[0]}.local", public.hostname or own}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        fault = scope["type"] == "http" and self._fault(Headers(scope=scope), scope["path"])
        app = JSONResponse({"error": fault}, HTTPStatus.FORBIDDEN) if fault else self.app
        await app(scope, receive, send_guarded)

    def _fault(self, headers: Headers, path: str) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_own(host):
            return "this server does not go by that name; start it with --public-url"
        if origin is not None and origin.lower() not in (f"http://{host}", self._origin):
            return "requests from other sites' pages are refused; behind a proxy, give --public-url"
        if path != "/" and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return "requests from other sites' pages are refused"
        return None

    def _is_own(self, host: str) -> bool:
        """Nobody can point an address elsewhere, so any will do."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name) is not None
        return False
