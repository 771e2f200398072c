"""The administrator's tool: bots, accounts, the clock, backups and the log.

Managing bots follows Engel's (2016, section 6.4).
"""

import asyncio
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from pydantic import Field

from fiefdom.agents.bots.npc.oversight import ChosenStrategy, TownPlan
from fiefdom.configs.schema.base import Name
from fiefdom.engine.game.values import Place

from ..database import FILE, copy_database
from ..errors import conflict, not_found
from ..limits import MAX_ACCOUNTS, MAX_NAME, PAGE
from ..live.clock import ClockReading
from ..live.seats import SeatHolder
from ..people.accounts import Account
from .callers import Administrator, Coordinate, Key, Member, RequestBody, SeatInPath
from .local import ClockRequest

BACKUPS = "backups"
router = APIRouter(prefix="/api/admin", tags=["admin"])
RosterName = Annotated[str, Field(max_length=200)]  # one of the overview's `agents`
AccountInPath = Annotated[int, Path(ge=1, le=MAX_ACCOUNTS)]
Search = Annotated[str, Query(max_length=MAX_NAME)]
Start = Annotated[int, Query(ge=0, le=MAX_ACCOUNTS)]


class BotRequest(RequestBody):
    agent: RosterName
    nation: Name | None = None
    direction: Name | None = None


class AgentAssignment(RequestBody):
    agent: RosterName | None  # null takes the bot off
    paused: bool = False


class StrategyChoice(RequestBody):
    strategy: ChosenStrategy | None  # null leaves it to the bot


class Ban(RequestBody):
    banned: bool


@dataclass(frozen=True)
class Overview:
    clock: ClockReading
    lag: float  # real seconds by which the last round ended late
    seats: int
    people: int
    bots: int
    agents: list[str]


@dataclass(frozen=True)
class SeatSummary(SeatHolder):
    seat: int = 0
    cities: int = 0
    points: int = 0
    is_npc: bool = False


@dataclass(frozen=True)
class NpcCity:
    place: Place
    points: int
    chosen: ChosenStrategy | None
    plan: TownPlan


@dataclass(frozen=True)
class ResetPassword:
    password: str  # it is shown only this once


@dataclass(frozen=True)
class Backup:
    folder: str  # within the data folder. It is a data folder itself


@dataclass(frozen=True)
class LogLine:
    id: int
    time: float  # seconds since 1970
    text: str


@router.get("/overview")
async def overview(admin: Administrator) -> Overview:
    """The clock, the seats that are taken, and the agents that may be given one."""
    game, clock = admin.site.game, admin.site.clock
    people = sum(one.account is not None for one in game.seats.holders.values())
    counts = game.world.scenario.players, people, len(game.seats.holders) - people
    return Overview(clock.read(), clock.lag, *counts, game.roster.names)


@router.put("/clock")
async def set_clock(admin: Administrator, given: ClockRequest) -> ClockReading:
    """Pause the world, let it go on, or change its speed."""
    clock = admin.site.clock
    clock.set(paused=given.paused, speed=given.speed)
    _log(
        admin, f"set the world {'paused' if clock.paused else 'running'}, at speed {clock.speed:g}"
    )
    return clock.read()


@router.get("/seats")
async def list_seats(
    admin: Administrator, search: Search = "", start: Start = 0
) -> list[SeatSummary]:
    """A page of those whose name or agent holds `search`."""
    holders, wanted = admin.site.game.seats.holders, search.casefold()
    found = [
        seat
        for seat, one in holders.items()
        if wanted in f"{one.name} {one.agent or ''}".casefold()
    ]
    return [_summary(admin, seat) for seat in sorted(found)[start:][:PAGE]]


@router.post("/seats", status_code=HTTPStatus.CREATED)
async def add_bot(admin: Administrator, key: Key, given: BotRequest) -> SeatSummary:
    """The first use of an agent may take a minute, to compile it."""
    game = admin.site.game
    await asyncio.to_thread(game.roster.prepare, given.agent)
    if earlier := game.database.row("SELECT seat FROM seats WHERE key = ?", key):
        return _summary(admin, earlier["seat"])
    seat = game.join(SeatHolder("", agent=given.agent), given.nation, given.direction, key)
    _log(admin, f"added {given.agent} in seat {seat}")
    return _summary(admin, seat)


@router.put("/seats/{seat}")
async def assign(admin: Administrator, seat: SeatInPath, given: AgentAssignment) -> SeatSummary:
    """Give a seat to an agent, pause that, or take it off. A person can take their seat back."""
    game = admin.site.game
    holder = game.seats.holder(seat)
    if given.agent is not None:
        await asyncio.to_thread(game.roster.prepare, given.agent)
    game.seats.assign(seat, agent=given.agent, paused=given.paused)
    _log(admin, f"gave seat {seat} to {given.agent or 'no bot'}{', paused' * given.paused}")
    if holder.account is not None:
        admin.site.listeners.tell(holder.account)
    return _summary(admin, seat)


@router.get("/seats/{seat}/cities")
async def npc_cities(admin: Administrator, seat: SeatInPath) -> list[NpcCity]:
    """The strategy and goal of each city of a seat that `npc` is playing."""
    seats = admin.site.game.seats
    if not seats.holder(seat).agent or not seats.has_npc(seat):
        raise conflict(f"no npc is playing seat {seat}")
    return [
        NpcCity(one.place, one.points, seats.strategies.get((seat, one.place)), plan)
        for one in admin.site.game.knowledge(seat).cities
        if (plan := seats.plan_of(seat, one.place))
    ]


@router.put("/seats/{seat}/cities/{x}/{y}", status_code=HTTPStatus.NO_CONTENT)
async def choose_strategy(
    admin: Administrator, seat: SeatInPath, x: Coordinate, y: Coordinate, given: StrategyChoice
) -> None:
    """It holds until it is changed."""
    if (x, y) not in [city.place for city in await npc_cities(admin, seat)]:
        raise not_found(f"seat {seat} has no city at {x, y}")
    admin.site.game.seats.choose_strategy(seat, (x, y), given.strategy)
    _log(admin, f"made the strategy of {x, y} {given.strategy or 'its own choice'}")


@router.get("/accounts")
async def list_accounts(
    admin: Administrator, search: Search = "", start: Start = 0
) -> list[Account]:
    """A page of those whose name holds `search`."""
    return admin.site.accounts.search(search, start)


@router.put("/accounts/{account}/ban")
async def ban(admin: Administrator, account: AccountInPath, given: Ban) -> Account:
    """A ban revokes the account's tokens and cancels its orders. Its cities stay."""
    site, target = admin.site, _another(admin, account)
    with site.database.writing():
        site.accounts.set_banned(account, given.banned)
        if given.banned and target.seat is not None:
            site.game.orders.cancel(target.seat)
        _log(admin, f"{'banned' if given.banned else 'lifted the ban on'} {target.name}")
    site.listeners.close(account)
    return site.accounts.get(account)


@router.post("/accounts/{account}/password")
async def reset_password(admin: Administrator, account: AccountInPath) -> ResetPassword:
    """Give the account a random password, and revoke its tokens."""
    site, target, password = admin.site, _another(admin, account), secrets.token_urlsafe(12)
    site.accounts.set_password(account, await site.accounts.hash(password))
    site.listeners.close(account)
    _log(admin, f"reset the password of {target.name}")
    return ResetPassword(password)


@router.post("/backups", status_code=HTTPStatus.CREATED)
async def back_up(admin: Administrator) -> Backup:
    """Copy the world while it runs."""
    path, folder = admin.site.database.path, f"{BACKUPS}/{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
    await asyncio.to_thread(copy_database, path, path.parent / folder / FILE)
    _log(admin, f"made the backup {folder}")
    return Backup(folder)


@router.get("/log")
async def read_log(
    admin: Administrator, before: Annotated[int, Query(ge=1, le=2**53)] = 2**53
) -> list[LogLine]:
    """The newest lines first. For more, give the last id as `before`."""
    query = "SELECT * FROM log WHERE id < ? ORDER BY id DESC LIMIT ?"
    return [LogLine(*row) for row in admin.site.database.rows(query, before, PAGE)]


def _summary(admin: Member, seat: int) -> SeatSummary:
    game = admin.site.game
    row, holder = game.worlds.table("players")[0, seat], vars(game.seats.holders[seat])
    counts: dict[str, Any] = {"cities": int(row["city_count"]), "points": int(row["points"])}
    return SeatSummary(**holder, seat=seat, is_npc=bool(game.seats.has_npc(seat)), **counts)


def _another(admin: Member, account: int) -> Account:
    if account == admin.account.id:
        raise conflict("that is your own account")
    return admin.site.accounts.get(account)


def _log(admin: Member, deed: str) -> None:
    admin.site.database.log(f"{admin.account.name} {deed}.")
