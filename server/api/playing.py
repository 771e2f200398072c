"""Taking a seat, seeing the game, and giving orders."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from fiefdom.configs.limits import MAX_PLAYERS
from fiefdom.configs.schema.base import Name
from fiefdom.configs.version import VERSION
from fiefdom.engine.actions.verbs import Order
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.envs.text import describe_refusal
from fiefdom.viewer.goals import progress_in_world

from ..errors import conflict, not_found
from ..limits import MAX_NAME
from ..live.orders import Receipt, can_be_planned
from ..live.seats import SeatHolder
from ..people.texts import TypedName
from ..shown.description import describe_for_clients
from ..shown.league import LeaguePage, league_page
from ..shown.previews import CityOffers, Preview
from ..shown.state import PlayerState, SeatAffairs, SeatOutcome, state_of
from .callers import (
    KEY_PATTERN,
    Anyone,
    Coordinate,
    InSeat,
    Key,
    Member,
    RequestBody,
    Seated,
    SignedIn,
)

HEARTBEAT_SECONDS = 15  # so that a client can tell a quiet stream from a broken one
router = APIRouter(prefix="/api", tags=["playing"])
seat_router = APIRouter(prefix="/api", tags=["playing"])  # not for `fiefdom play`
KeyInPath = Annotated[str, Path(pattern=KEY_PATTERN)]


class SeatRequest(RequestBody):
    nation: Name | None = None
    direction: Name | None = None  # from the map's centre, such as "north-east"
    city: TypedName | None = None  # its name


class CaretakerRequest(RequestBody):
    on: bool


class Renaming(RequestBody):
    name: TypedName


class OrderInQuestion(RequestBody):
    order: Annotated[Order, Field(discriminator="verb")]


class OrderRequest(OrderInQuestion):
    planned: bool = False  # an upgrade, training or research that waits until it is possible
    second: int | None = None  # with these two, it is refused once that round is over
    round: int = 0


@dataclass(frozen=True)
class About:
    name: str
    description: str
    version: str
    local: bool  # it is `fiefdom play`'s


@dataclass(frozen=True)
class Membership:
    name: str
    admin: bool
    seat: int | None
    can_join: bool
    replay: str | None  # in `fiefdom play`, once the game is over: the page's address
    replay_file: str | None
    faults: list[str]  # of the agents there


@router.get("/about")
async def about(visitor: Anyone) -> About:
    """What this server plays."""
    scenario = visitor.site.game.world.scenario
    return About(scenario.name, scenario.description, VERSION, visitor.site.local)


@router.get("/game", response_model=dict)
async def describe(member: SignedIn) -> Response:
    """The rules, as `scenario`, and the names, icons and colours to draw them with."""
    return Response(_description(member.site.game.worlds.book), media_type="application/json")


@router.get("/me")
async def me(member: SignedIn) -> Membership:
    """Whose token this is."""
    account, ended = member.account, member.site.ended
    page = f"/replay/{ended.secret}" if ended else None
    file = str(ended.file) if ended and ended.file else None
    admin = account.admin and account.in_session
    facts = account.name, admin, account.seat, _can_join(member)
    return Membership(*facts, page, file, member.site.faults)


@seat_router.post("/seat", status_code=HTTPStatus.CREATED)
async def join(member: SignedIn, given: SeatRequest) -> PlayerState:
    """Get a city. A player who is out may start again."""
    site, account, game = member.site, member.account, member.site.game
    if account.seat is not None and game.is_playing(account.seat):
        raise conflict(f"you have seat {account.seat} already")
    with site.database.writing():
        seat = game.join(SeatHolder(account.name, account.id), given.nation, given.direction)
        site.accounts.set_seat(account.id, seat)
        seated = Seated(site, account, seat)
        if given.city:
            game.seats.name_city(seat, seated.known.cities[0].place, given.city)
    site.listeners.tell(account.id)
    return await state(seated)


@seat_router.put("/seat/caretaker", status_code=HTTPStatus.NO_CONTENT)
async def set_caretaker(player: InSeat, given: CaretakerRequest) -> None:
    """Hand the seat to a bot, or take it back. Orders that are waiting stay until then."""
    game = player.site.game
    game.seats.assign(player.seat, agent=game.bots.agents[0] if given.on else None)
    player.site.listeners.tell(player.account.id)


@router.get("/state")
async def state(player: InSeat) -> PlayerState:
    """All that the player knows."""
    site, seat, game = player.site, player.seat, player.site.game
    goal, row = game.world.scenario.goal, game.worlds.table("players")[0, seat]
    progress = progress_in_world(game.world) if goal and goal.seat == seat else None
    result = SeatOutcome(int(row["rank"]), float(row["outcome"]), game.world.ending)
    affairs = SeatAffairs(
        clock=site.clock.read(),
        orders=game.orders.recent(seat),
        unread=site.mailboxes.unread(player.account.id),
        caretaker=game.seats.holders[seat].agent is not None,
        score=progress and progress.score,
        result=result if result.rank else None,
    )
    return state_of(player.known, game.seats, affairs)


@router.get("/events", response_class=StreamingResponse)
async def events(member: SignedIn) -> StreamingResponse:
    """Server-sent events, each with the clock as its data.

    `clock` comes at once, after each round, and every 15 seconds. `news` takes its place when
    something else has changed for the account, such as its messages.
    """
    member.site.listeners.check_room(member.account.id)
    headers = {"X-Accel-Buffering": "no"}  # or nginx would hold them back
    return StreamingResponse(_events(member), media_type="text/event-stream", headers=headers)


@router.get("/league")
async def league(
    player: InSeat,
    search: Annotated[str, Query(max_length=MAX_NAME)] = "",
    start: Annotated[int, Query(ge=0, le=MAX_PLAYERS)] = 0,
) -> LeaguePage:
    """Everyone's points, cities and allies, best first. Only a game with alliances shows them."""
    politics = player.known.politics
    if not politics or not politics.league:
        raise not_found("this game has no league table: only those with alliances do")
    return league_page(politics.league, player.site.game.seats, player.seat, search, start)


@router.get("/cities/{x}/{y}")
async def offers(player: InSeat, x: Coordinate, y: Coordinate) -> CityOffers:
    """What one of the player's cities could build, train and research."""
    return player.previewer.offers(player.city((x, y)))


@router.put("/cities/{x}/{y}/name", status_code=HTTPStatus.NO_CONTENT)
async def rename(player: InSeat, x: Coordinate, y: Coordinate, given: Renaming) -> None:
    """Everyone who knows of the city sees its name."""
    player.site.game.seats.name_city(player.seat, player.city((x, y)).place, given.name)
    player.site.listeners.tell(player.account.id)


@router.post("/preview")
async def preview(player: InSeat, given: OrderInQuestion) -> Preview:
    """What an order would cost and do. Nothing changes."""
    return player.previewer.preview(given.order)


@router.post("/orders", status_code=HTTPStatus.ACCEPTED)
async def give_order(player: InSeat, key: Key, given: OrderRequest) -> Receipt:
    """Queue an exact order for the seat's next free turn. One that is refused now is a 409."""
    request = given.model_dump_json()
    if earlier := player.site.game.orders.earlier(player.seat, key, request):
        return earlier
    if given.second is not None:
        check_round(player, given.second, given.round)
    return queue_order(player, key, request, given.order, planned=given.planned)


@router.get("/orders/{key}")
async def find_order(player: InSeat, key: KeyInPath) -> Receipt:
    """What has become of an order."""
    return player.site.game.orders.find(player.seat, key)


@router.delete("/orders/{key}")
async def cancel_order(player: InSeat, key: KeyInPath) -> Receipt:
    """Cancel it, if it is still waiting."""
    player.site.game.orders.cancel(player.seat, key)
    return player.site.game.orders.find(player.seat, key)


def check_round(player: Seated, second: int, round_: int) -> None:
    clock = player.site.clock.read()
    if (second, round_) != (clock.second, clock.round):
        raise conflict(f"that round is over; it is second {clock.second}, round {clock.round}")


def queue_order(
    player: Seated, key: str, request: str, order: Order, *, planned: bool = False
) -> Receipt:
    site, game, seat = player.site, player.site.game, player.seat
    if game.seats.holders[seat].agent:
        raise conflict("a bot has your seat; take it back first")
    refusal = game.world.refusal(seat, order)
    if refusal and not (planned and can_be_planned(order, refusal)):
        raise conflict(describe_refusal(game.world.scenario, player.known, order, refusal))
    if planned and not can_be_planned(order, refusal):
        raise conflict("only an upgrade, training or research can be planned")
    receipt = game.orders.add(seat, key, request, order, planned=planned)
    if not site.local or refusal:
        return receipt
    for _ in range(game.world.scenario.players):  # nobody else is waiting, so its turn comes now
        if game.orders.find(seat, key).state == "waiting" and not game.world.over:
            had_turn = seat in game.world.movers
            site.clock.play_now()
            if had_turn:
                break
    return game.orders.find(seat, key)


def _can_join(member: Member) -> bool:
    game, seat = member.site.game, member.account.seat
    return not member.site.local and game.has_room and (seat is None or not game.is_playing(seat))


@lru_cache(maxsize=1)
def _description(book: Rulebook) -> bytes:
    return json.dumps(describe_for_clients(book), separators=(",", ":")).encode()


async def _events(member: Member) -> AsyncIterator[str]:
    site = member.site
    with site.listeners.listening(member.account.id) as listener:
        while not listener.closed and not site.database.fault:
            kind, listener.has_news = "news" if listener.has_news else "clock", False
            listener.clear()
            yield f"event: {kind}\ndata: {json.dumps(vars(site.clock.read()))}\n\n"
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await listener.wait()
