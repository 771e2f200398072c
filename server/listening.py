"""Running a site: uvicorn, with the clock and other work beside it on its event loop."""

import asyncio
import gc
import ipaddress
import socket
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

import uvicorn

from fiefdom.configs.errors import InputError

from .api.app import make_app
from .api.site import Site
from .database import logger

LOOPBACK = "127.0.0.1"
GRACE_SECONDS = 5  # for the requests that are under way when it is told to stop
Work = Callable[[], Coroutine[Any, Any, None]]


def listen(host: str, port: int) -> socket.socket:
    """It comes before any slow work, so that a port that is taken is told of at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"cannot listen on {host} at port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit it
    return listener


def address_of(listener: socket.socket) -> str:
    """As a browser on this machine would write it."""
    host, port = listener.getsockname()[:2]
    host = LOOPBACK if host == "0.0.0.0" else "::1" if host == "::" else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


class SiteServer(uvicorn.Server):
    def __init__(
        self,
        site: Site,
        work: Sequence[Work] = (),
        closing: Work | None = None,
        public_url: str | None = None,
    ) -> None:
        """`work` runs while it serves, and `closing` once it has stopped."""
        config = uvicorn.Config(
            make_app(site, public_url),
            http="httptools",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=public_url
            is not None,  # or anyone on this machine could claim an address
            timeout_keep_alive=75,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)
        self.site, self._work, self._closing = site, (site.clock.run, *work), closing

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._tasks = [asyncio.create_task(self._watch(work)) for work in self._work]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._tasks:
            task.cancel()
        self.site.listeners.close()
        await super().shutdown(sockets)
        if self._closing:
            await self._watch(self._closing)

    def run_here(self, listener: socket.socket) -> None:
        """As the process's whole job."""
        gc.collect()
        gc.freeze()  # or each full collection would go over the compiler's objects, and stall all
        gc.set_threshold(200_000)  # most objects here are players' knowledge, which has no cycles
        self.run([listener])

    async def _watch(self, work: Work) -> None:
        try:
            await work()
        except Exception:
            if not self.site.database.fault:
                logger.exception("the server's own work has failed")
            self.site.database.stop("the server's own work has failed")
            self.site.listeners.close()
