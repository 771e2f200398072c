"""Messages between players."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from fiefdom.configs.limits import MAX_PLAYERS
from fiefdom.envs.sides import team_of

from ..errors import conflict, not_found
from ..limits import DAILY_MESSAGES, MESSAGES
from ..people.messages import Message
from ..people.texts import MessageText
from ..shown.state import PlayerName, acquaintances, names_of
from .callers import InSeat, Key, RequestBody, Seated

router = APIRouter(prefix="/api", tags=["messages"])


class MessageRequest(RequestBody):
    recipient: Annotated[int, Field(ge=0, lt=MAX_PLAYERS)] | None  # a seat; null is the alliance
    text: MessageText


class ReadMark(RequestBody):
    number: Annotated[int, Field(ge=0, le=2**53)]


@dataclass(frozen=True)
class MessagePage:
    messages: list[Message]
    players: dict[int, PlayerName]


@router.get("/messages")
async def list_messages(
    player: InSeat, before: Annotated[int | None, Query(ge=1, le=2**53)] = None
) -> MessagePage:
    """Those sent and received, the newest first. For more, give the last number as `before`."""
    messages = player.site.mailboxes.page(player.account.id, before)
    seats = {seat for one in messages for seat in (one.sender, one.recipient) if seat is not None}
    return MessagePage(messages, names_of(player.site.game.seats, sorted(seats)))


@router.post("/messages", status_code=HTTPStatus.CREATED)
async def send_message(player: InSeat, key: Key, given: MessageRequest) -> Message:
    """Write to a player whom you know of, or with a null `recipient` to your allies."""
    site, account = player.site, player.account.id
    if earlier := site.mailboxes.earlier(account, key, given.recipient, given.text):
        return earlier
    readers = _allies(player) if given.recipient is None else [_reader(player, given.recipient)]
    for rate in (MESSAGES, DAILY_MESSAGES):
        site.limiter.spend(rate, account)
    draft = Message(0, site.game.world.second, player.seat, given.recipient, given.text)
    message = site.mailboxes.send(account, key, draft, readers)
    for reader in (account, *readers):
        site.listeners.tell(reader)
    return message


@router.put("/messages/read", status_code=HTTPStatus.NO_CONTENT)
async def mark_read(player: InSeat, given: ReadMark) -> None:
    """All up to this number have been read."""
    player.site.mailboxes.mark_read(player.account.id, given.number)


def _allies(player: Seated) -> list[int]:
    game, politics = player.site.game, player.known.politics
    team = {*team_of(game.world.scenario, player.seat), *(politics.allies if politics else ())}
    if not (seats := team - {player.seat}):
        raise conflict("you have no allies")
    holders = (game.seats.holders[seat] for seat in seats if seat in game.seats.holders)
    return [holder.account for holder in holders if holder.account is not None]


def _reader(player: Seated, seat: int) -> int:
    site, politics = player.site, player.known.politics
    if seat == player.seat:
        raise conflict("that is your own seat")
    listed = politics and seat < len(politics.league) and politics.league[seat].cities
    met = listed or seat in acquaintances(player.known)
    if not (met or site.mailboxes.has_heard_from(player.account.id, seat)):
        raise not_found(f"you know of no player in seat {seat}")
    holder = site.game.seats.holder(seat)
    if holder.account is None:
        raise conflict(f"{holder.name} is a bot, and reads no messages")
    return holder.account
