"""The game as agents take it: features and actions, an imagined world, and text."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Response
from pydantic import Field

from fiefdom.configs.limits import MAX_NAME_LENGTH, MAX_PLANE_RADIUS
from fiefdom.engine.actions.dispatch import WAIT
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.moves import is_mover
from fiefdom.engine.game.world import Knowledge
from fiefdom.envs.text import describe_rules, describe_turn, read_order, write_order
from fiefdom.envs.text.news import describe_news
from fiefdom.envs.text.syntax import MAX_REPLY
from fiefdom.envs.text.words import joined, section

from ..errors import conflict
from ..limits import IMAGINED_SEATS
from ..live.clock import ClockReading
from ..live.orders import Receipt
from .callers import InSeat, Key, RequestBody, SignedIn
from .playing import check_round, queue_order

KEPT_ACCOUNTS = 256  # of what a seat was last told in text, which its news is measured from
router = APIRouter(prefix="/api", tags=["agents"])
_imagining = ThreadPoolExecutor(1)


class ActionRequest(RequestBody):
    action: int | Annotated[str, Field(max_length=4 * MAX_NAME_LENGTH)]  # its index or its name
    second: int  # these two are those of the clock in the observation
    round: int


class TextRequest(RequestBody):
    reply: Annotated[str, Field(max_length=MAX_REPLY)]


@dataclass(frozen=True)
class SeatObservation:
    clock: ClockReading
    has_turn: bool
    finished: bool
    features: list[float]
    mask: list[int]
    planes: list[list[list[float]]] | None


@dataclass(frozen=True)
class TextAccount:
    clock: ClockReading
    news: str  # since the last call
    position: str  # with the choices
    finished: bool


@dataclass(frozen=True)
class TextReceipt:
    order: str  # as it was read
    key: str | None  # None for a wait
    until: int | None  # of a wait, which is left to the caller


@router.get("/observation")
async def observe(
    player: InSeat,
    rule_features: bool | None = None,
    map_radius: Annotated[int | None, Query(ge=1, le=MAX_PLANE_RADIUS)] = None,
) -> SeatObservation:
    """The features and mask that the environments give, and with `map_radius` the planes."""
    game = player.site.game
    pair = np.zeros(1, np.int64), np.array([player.seat], np.int64)
    [features], [mask], [status] = game.worlds.observe(pair, rule_features)
    planes = game.world.planes(player.seat, map_radius).tolist() if map_radius else None
    flags = bool(status["active"]), bool(status["finished"])
    return SeatObservation(
        player.site.clock.read(), *flags, features.tolist(), mask.tolist(), planes
    )


@router.post("/actions", status_code=HTTPStatus.ACCEPTED)
async def act(player: InSeat, key: Key, given: ActionRequest) -> Receipt | None:
    """Queue the exact order that an action stands for. A wait queues nothing, and gives null.

    Its meaning changes with each round, so one that comes too late is a 409.
    """
    game, seat, request = player.site.game, player.seat, given.model_dump_json()
    if earlier := game.orders.earlier(seat, key, request):
        return earlier
    action = game.worlds.book.action_index(given.action)
    check_round(player, given.second, given.round)
    if action == WAIT:
        return None
    if not is_mover(game.worlds, 0, seat) or game.orders.has_plain_order(seat):
        raise conflict("you have no turn left in this round")
    if (order := game.world.decode(seat, action)) is None:
        raise conflict(f"{game.world.action_names[action]} is masked")
    return queue_order(player, key, request, order)


@router.get("/imagined-world", response_class=Response)
async def imagine(player: InSeat) -> Response:
    """A saved world that agrees with all that the player knows, for `World.from_bytes`.

    The rest of it is made up, as by `Knowledge.imagine`.
    """
    site, known = player.site, player.known
    if not site.game.is_playing(player.seat) or not known.cities:
        raise conflict("you have no city in a game that goes on")
    site.limiter.spend(IMAGINED_SEATS, player.account.id, site.game.world.scenario.players)
    saved = await asyncio.get_running_loop().run_in_executor(_imagining, _imagined, known)
    return Response(saved, media_type="application/octet-stream")


@router.get("/text/rules")
async def rules_in_words(member: SignedIn) -> str:
    """As `fiefdom.text_env` gives them."""
    return describe_rules(member.site.game.world.scenario)


@router.post("/text/account")
async def look(player: InSeat) -> TextAccount:
    """The player's news, position and choices in words."""
    site, seat = player.site, player.seat
    position, known = describe_turn(site.game.world, seat, queued=True)
    before = site.last_told.pop(seat, None)
    site.last_told[seat] = replace(known, _information_set=None)
    if len(site.last_told) > KEPT_ACCOUNTS:
        del site.last_told[next(iter(site.last_told))]
    waiting = (one for one in site.game.orders.recent(seat) if one.state == "waiting")
    queue = section(
        "Your orders that await their turn:", (write_order(one.order) for one in waiting)
    )
    position = joined(queue, position, by="\n\n")
    news = describe_news(before, known) if before else ""
    return TextAccount(site.clock.read(), news, position, not site.game.is_playing(seat))


@router.post("/text/orders", status_code=HTTPStatus.ACCEPTED)
async def order_in_words(player: InSeat, key: Key, given: TextRequest) -> TextReceipt:
    """Queue the one order that a language model's reply gives."""
    game, request = player.site.game, given.model_dump_json()
    if earlier := game.orders.earlier(player.seat, key, request):
        return TextReceipt(write_order(earlier.order), key, None)
    order = read_order(game.world.scenario, player.known, given.reply)
    if isinstance(order, Wait):
        return TextReceipt(write_order(order), None, order.until)
    return TextReceipt(write_order(queue_order(player, key, request, order).order), key, None)


def _imagined(known: Knowledge) -> bytes:
    return known.imagine(known.second).to_bytes()
