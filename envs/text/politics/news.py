"""What is new in politics: the difference between what a player knew of it and what they know."""

from collections.abc import Iterator

from fiefdom.engine.game.knowledge import KnownFacts
from fiefdom.engine.game.political_values import Politics, Shipment

from ..words import amounts, players
from .position import notice, quoted


def political_news(before: KnownFacts, known: KnownFacts) -> Iterator[str]:
    old, new = before.politics, known.politics
    if not old or not new:
        return
    if known.player in old.protected.keys() - new.protected.keys():
        yield "Your protection has ended."
    yield from _alliance(known, old, new)
    yield from _wonders(known, old, new)
    yield from _dealings(before, known, old, new)
    yield from _merchants(known, old, new)
    yield from _neighbours(known, old, new)


def _alliance(known: KnownFacts, old: Politics, new: Politics) -> Iterator[str]:
    yield from (
        f"Player {seat} is no longer your ally." for seat in old.allies if seat not in new.allies
    )
    yield from (f"Player {seat} is now your ally." for seat in new.allies if seat not in old.allies)
    for was, one in zip(old.league, new.league, strict=True):
        if one.player in new.allies and one.leaves_second not in (None, was.leaves_second):
            yield f"Player {one.player} is leaving you: their {notice(one, known.second)}."


def _wonders(known: KnownFacts, old: Politics, new: Politics) -> Iterator[str]:
    """The player's own are in the news of their cities."""
    standing = {one.place for one in new.wonders}
    for one in new.wonders:
        if one not in old.wonders and one.owner != known.player:
            yield f"Player {one.owner} now holds a wonder of level {one.level} in {one.place}."
    for one in old.wonders:
        if one.place not in standing and one.owner != known.player:
            yield f"The wonder in {one.place} is gone."


def _dealings(before: KnownFacts, known: KnownFacts, old: Politics, new: Politics) -> Iterator[str]:
    reported = {(report.attacker, report.second) for report in known.reports}
    for seat, one in new.dealings.items():
        was, attacked = old.dealings.get(seat), one.attacked_second
        if attacked and attacked > before.second and (seat, attacked) not in reported:
            yield f"Player {seat} attacked an ally of yours, from {one.attacked_from}."
        if seat in new.invitations and not (was and was.their_invitation == one.their_invitation):
            yield f"Player {seat} invites you into an alliance."
        if one.word and not (was and was.word == one.word):
            yield f"Player {seat} says {quoted(one.word)}."
        if (gift := one.received - (was.received if was else 0)) > 0:
            yield f"Player {seat}'s merchants brought you {gift} in all."
        until = was.own_invitation if was and seat not in new.allies else None
        if until and until <= known.second:
            yield f"Your invitation to player {seat} has lapsed."


def _merchants(known: KnownFacts, old: Politics, new: Politics) -> Iterator[str]:
    def party(one: Shipment) -> object:
        return one.home, one.target, one.recipient, one.merchants

    turned = {
        party(one): one for one in new.shipments if one.returning and one not in old.shipments
    }
    for one in old.shipments:
        if one.arrival_second > known.second or one.home not in new.merchants:
            continue
        back = None if one.returning else turned.get(party(one))
        if not back:
            cargo = f" with {amounts(one.cargo)}" * bool(one.returning and one.cargo)
            yield f"Merchants came home to {one.home} from {one.target}{cargo}."
        elif back.cargo:
            yield f"Your shipment to {one.target} turned back, as the city has changed hands."
        else:
            yield f"Your shipment of {amounts(one.cargo)} reached {one.target}."


def _neighbours(known: KnownFacts, old: Politics, new: Politics) -> Iterator[str]:
    """Of the rivals whose cities the player knows, since a league may be long."""
    owners = {city.owner for city in known.rivals}.difference(old.allies)
    for was, one in zip(old.league, new.league, strict=True):
        if one.player in owners and one.allies != was.allies:
            now = f"is now allied with {players(one.allies)}" if one.allies else "has no allies now"
            yield f"Player {one.player} {now}."
