"""Who is asking. A token comes only in a header, which no other site can make a browser send."""

from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Header, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import ConfigDict

from fiefdom.configs.limits import MAX_MAP_SIZE, MAX_PLAYERS
from fiefdom.configs.schema.base import Settings
from fiefdom.engine.game.values import City, Place
from fiefdom.engine.game.world import Knowledge

from ..errors import RequestError, conflict, forbidden, not_found
from ..limits import REQUESTS
from ..people.accounts import Caller
from ..shown.previews import Previewer
from .site import Site

KEY_PATTERN = r"^[A-Za-z0-9_-]{1,64}$"
_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


@dataclass
class Visitor:
    site: Site
    address: str


@dataclass
class Member:
    site: Site
    account: Caller


@dataclass
class Seated(Member):
    """A member with a seat."""

    seat: int

    @property
    def known(self) -> Knowledge:
        return self.site.game.knowledge(self.seat)

    @property
    def previewer(self) -> Previewer:
        game = self.site.game
        return Previewer(game.worlds.book, self.known, partial(game.world.refusal, self.seat))

    def city(self, place: Place) -> City:
        for city in self.known.cities:
            if city.place == place:
                return city
        raise not_found(f"you have no city at {place}")


async def _visitor(request: Request) -> Visitor:
    site: Site = request.app.state.site
    address = request.client.host if request.client else ""
    site.database.check()
    site.limiter.spend(REQUESTS, address)
    return Visitor(site, address)


async def _member(request: Request, credentials: _Credentials) -> Member:
    site: Site = request.app.state.site
    site.database.check()
    if not (account := credentials and site.accounts.caller(credentials.credentials)):
        await _visitor(request)
        message = "this needs a token that still holds, in the header 'Authorization: Bearer ...'"
        raise RequestError(HTTPStatus.UNAUTHORIZED, message)
    if not site.local:
        site.limiter.spend(REQUESTS, account.id)
    return Member(site, account)


async def _in_session(request: Request, credentials: _Credentials) -> Member:
    member = await _member(request, credentials)
    if not member.account.in_session:
        raise forbidden("an agent's token can only play; sign in for this")
    return member


async def _administrator(request: Request, credentials: _Credentials) -> Member:
    member = await _in_session(request, credentials)
    if not member.account.admin:
        raise forbidden("this is for administrators")
    return member


async def _seated(request: Request, credentials: _Credentials) -> Seated:
    member = await _member(request, credentials)
    if member.account.seat is None:
        raise conflict("you have no seat yet; join with POST /api/seat")
    return Seated(member.site, member.account, member.account.seat)


Anyone = Annotated[Visitor, Depends(_visitor)]
SignedIn = Annotated[Member, Depends(_member)]
InSession = Annotated[Member, Depends(_in_session)]
Administrator = Annotated[Member, Depends(_administrator)]
InSeat = Annotated[Seated, Depends(_seated)]

Coordinate = Annotated[int, Path(ge=0, lt=MAX_MAP_SIZE)]
SeatInPath = Annotated[int, Path(ge=0, lt=MAX_PLAYERS)]
Key = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        pattern=KEY_PATTERN,
        description="Any word that you have not used yet. A retry with the same one acts once.",
    ),
]


class RequestBody(Settings):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a model that is not yet built
