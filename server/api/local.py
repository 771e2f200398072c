"""What only `fiefdom play` has: its one player runs the clock, and gets the replay."""

import asyncio
import secrets
from typing import Annotated, Literal

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import Field

from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.waits import Waits
from fiefdom.engine.state.rules import NEVER

from ..errors import not_found
from ..limits import MAX_SPEED, MIN_SPEED
from ..live.clock import ClockReading
from .callers import Anyone, InSeat, RequestBody
from .site import Site

QUIET_STEPS = 15  # a skip to the next event stops after so many, since stock piles up unused
router = APIRouter(tags=["clock"])


class ClockRequest(RequestBody):
    paused: bool | None = None
    speed: Annotated[float, Field(ge=MIN_SPEED, le=MAX_SPEED)] | None = None


class SkipRequest(RequestBody):
    to: Literal["turn", "event", "end"]


@router.put("/api/clock")
async def set_own_clock(player: InSeat, given: ClockRequest) -> ClockReading:
    """Pause the game, let it go on, or change its speed."""
    player.site.clock.set(paused=given.paused, speed=given.speed)
    return player.site.clock.read()


@router.post("/api/clock/skip")
async def skip(player: InSeat, given: SkipRequest) -> ClockReading:
    """Play on at once: for a round, until there is news as for a `Wait`, or to the game's end."""
    site, world = player.site, player.site.game.world
    if given.to == "end":
        await play_to_the_end(site)
    elif given.to == "turn":
        site.clock.play_now()
    else:
        waits, until = (
            Waits(site.game.worlds),
            world.second + QUIET_STEPS * world.scenario.step_seconds,
        )
        waits.begin((0, player.seat), Wait(until=min(until, NEVER - 1)))
        while waits.waiting() and not site.database.fault:
            site.clock.play_now()
            await asyncio.sleep(0)
    return site.clock.read()


@router.get("/replay/{secret}", include_in_schema=False)
async def replay(visitor: Anyone, secret: str) -> HTMLResponse:
    ended = visitor.site.ended
    if not ended or not secrets.compare_digest(secret.encode(), ended.secret.encode()):
        raise not_found("there is no such replay")
    return HTMLResponse(ended.page, headers={"Content-Security-Policy": "frame-ancestors 'none'"})


async def play_to_the_end(site: Site) -> None:
    while not site.game.world.over and not site.database.fault:
        site.clock.play_now()
        await asyncio.sleep(0)
