"""Registering, signing in, and tokens."""

import secrets
from contextlib import ExitStack
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from ..errors import RequestError, forbidden
from ..limits import GUESSES, MAX_NAME, REGISTRATIONS, SIGN_INS, SPREAD_GUESSES
from ..people.accounts import Account, NamedToken
from ..people.texts import NewPassword, Password, TypedName, folded
from .callers import Anyone, InSession, RequestBody, Visitor

router = APIRouter(prefix="/api", tags=["accounts"])


class Registration(RequestBody):
    name: TypedName
    password: NewPassword
    invitation: Annotated[str, Field(max_length=100)] | None = None


class SignIn(RequestBody):
    name: TypedName
    password: Password


class PasswordChange(RequestBody):
    old: Password
    new: NewPassword


class TokenRequest(RequestBody):
    label: TypedName


@dataclass(frozen=True)
class IssuedToken:
    token: str  # it is shown only this once


@router.post("/accounts", status_code=HTTPStatus.CREATED)
async def register(visitor: Anyone, given: Registration) -> IssuedToken:
    """Make an account, and sign in."""
    site = visitor.site
    site.accounts.check_free(given.name)
    site.limiter.spend(REGISTRATIONS, visitor.address)
    hashed = await site.accounts.hash(given.password)
    if admin := given.invitation is not None:
        secret = (site.invitation or secrets.token_hex()).encode()
        if not secrets.compare_digest(secret, str(given.invitation).encode()):
            raise forbidden("this invitation is used up, or is from an earlier start of the server")
    with site.database.writing():
        token = site.accounts.issue(site.accounts.create(given.name, hashed, admin=admin))
        site.database.log(f"{given.name} has registered{', as an administrator' * admin}.")
    site.invitation = None if admin else site.invitation
    return IssuedToken(token)


@router.post("/sessions", status_code=HTTPStatus.CREATED)
async def sign_in(visitor: Anyone, given: SignIn) -> IssuedToken:
    """Get a token for 30 days."""
    visitor.site.limiter.spend(SIGN_INS, visitor.address)
    account = await _verified(visitor, given.name, given.password, HTTPStatus.UNAUTHORIZED)
    return IssuedToken(visitor.site.accounts.issue(account.id))


@router.delete("/sessions/current", status_code=HTTPStatus.NO_CONTENT)
async def sign_out(member: InSession) -> None:
    """Revoke the token that this request has."""
    member.site.accounts.sign_out(member.account)
    member.site.listeners.close(member.account.id)


@router.put("/password")
async def change_password(member: InSession, given: PasswordChange) -> IssuedToken:
    """This revokes all the account's tokens, and gives a new one."""
    site, account = member.site, member.account
    site.limiter.spend(SIGN_INS, account.id)
    hashed = await site.accounts.hash(given.new)
    await _verified(Visitor(site, ""), account.name, given.old, HTTPStatus.FORBIDDEN)
    site.accounts.set_password(account.id, hashed)
    site.listeners.close(account.id)
    return IssuedToken(site.accounts.issue(account.id))


@router.get("/tokens")
async def list_tokens(member: InSession) -> list[NamedToken]:
    """Those that were made for agents."""
    return member.site.accounts.tokens(member.account.id)


@router.post("/tokens", status_code=HTTPStatus.CREATED)
async def make_token(member: InSession, given: TokenRequest) -> IssuedToken:
    """One for an agent. It lasts until it is revoked, and can only play."""
    return IssuedToken(member.site.accounts.issue(member.account.id, given.label))


@router.delete("/tokens", status_code=HTTPStatus.NO_CONTENT)
async def revoke_token(
    member: InSession, label: Annotated[str, Query(max_length=MAX_NAME)]
) -> None:
    """It stops working at once."""
    member.site.accounts.revoke(member.account.id, label)
    member.site.listeners.close(member.account.id)


async def _verified(visitor: Visitor, name: str, password: str, status: HTTPStatus) -> Account:
    """A guess is counted before it is checked, or many at once would all pass."""
    limiter, key = visitor.site.limiter, folded(name)
    with ExitStack() as refunds:
        for rate, who in ((GUESSES, (key, visitor.address)), (SPREAD_GUESSES, (key,))):
            limiter.spend(rate, who)
            refunds.callback(limiter.spend, rate, who, -1)
        if (account := await visitor.site.accounts.verify(name, password)) is None:
            refunds.pop_all()
    if account is None:
        raise RequestError(status, "the name or the password is wrong")
    return account
