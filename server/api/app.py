"""The application: its routes, and how each kind of error is answered."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.base import explain_faults
from fiefdom.configs.version import VERSION

from ..errors import RequestError
from ..limits import MAX_BODY_BYTES
from . import admin, agents, client, local, playing, sessions, talking
from .guards import OriginGuard
from .site import Site

DESCRIPTION = (
    "Play a seat in a live world. Send a token as `Authorization: Bearer TOKEN`. A place is "
    "[x, y], or as a key 'x,y'. Times are the game's seconds, unless they are called real."
)


@dataclass(frozen=True)
class Failure:
    error: str


def make_app(site: Site, public_url: str | None = None) -> FastAPI:
    failure: dict[str, Any] = {"model": Failure, "description": "It names the cause."}
    app = FastAPI(
        title="Fiefdom",
        version=VERSION,
        description=DESCRIPTION,
        docs_url=None,  # these two would load scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        max_body_size=MAX_BODY_BYTES,
        responses={"4XX": failure, "5XX": failure},
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    served = (playing.seat_router, sessions.router, talking.router, admin.router)
    for router in (playing.router, agents.router, *([local.router] if site.local else served)):
        app.include_router(router)
    app.include_router(client.router)
    app.get("/healthz", tags=["playing"])(health)
    for kind in (InputError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(OriginGuard, public_url)
    return app


async def health(request: Request) -> dict[str, str]:
    """A 503 says why the world has stopped."""
    request.app.state.site.database.check()
    return {"status": "ok"}


async def _answer(request: Request, error: Exception) -> Response:
    headers: Mapping[str, str] | None = None
    status, message = int(HTTPStatus.BAD_REQUEST), str(error)
    if isinstance(error, RequestValidationError):
        status, message = HTTPStatus.UNPROCESSABLE_ENTITY, str(explain_faults(error.errors(), ""))
    elif isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestError):
        status = error.status
        headers = {"Retry-After": str(error.retry_seconds)} if error.retry_seconds else None
    if status == HTTPStatus.UNAUTHORIZED:
        headers = {"WWW-Authenticate": "Bearer"}
    return Response(json.dumps({"error": message}), status, headers, "application/json")
