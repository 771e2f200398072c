"""A player's position: their knowledge, with the names that people have given."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from fiefdom.engine.game.knowledge import AlliedCity, IncomingAttack, KnownFacts
from fiefdom.engine.game.political_values import Politics
from fiefdom.engine.game.values import Army, City, KnownCity, Place, Report

from ..live.clock import ClockReading
from ..live.orders import Receipt
from ..live.seats import Seats


@dataclass(frozen=True)
class PlayerName:
    name: str
    bot: bool  # one of the server's bots plays the seat
    person: bool  # an account has it, and reads its messages


@dataclass(frozen=True)
class SeatOutcome:
    rank: int
    outcome: float  # from -1 (last) to 1 (first)
    ending: str | None  # None if the player is out of a game that goes on


@dataclass(frozen=True)
class SeatAffairs:
    """What the server keeps of a seat, beside the game."""

    clock: ClockReading
    orders: list[Receipt]
    unread: int  # messages
    caretaker: bool  # a bot has the seat
    score: int | None  # towards the goal of a drill
    result: SeatOutcome | None


@dataclass(frozen=True)
class PlayerState(SeatAffairs):
    """From `player` on, the fields are those of `fiefdom.Knowledge`, but for the last two.

    `politics` lists only the players in `players`. The whole league table has its own route.
    """

    player: int
    players_alive: int
    cities: tuple[City, ...]
    armies: tuple[Army, ...]
    incoming: tuple[IncomingAttack, ...]
    allies: tuple[AlliedCity, ...]
    rivals: tuple[KnownCity, ...]
    events: tuple[KnownCity, ...]
    reports: tuple[Report, ...]
    terrain: dict[Place, str]
    other_cities: tuple[City, ...]
    other_armies: tuple[Army, ...]
    politics: Politics | None
    players: dict[int, PlayerName]
    city_names: dict[Place, str]


_KNOWN = PlayerState.__annotations__.keys() & KnownFacts.__annotations__.keys() - {"politics"}


def state_of(known: KnownFacts, seats: Seats, affairs: SeatAffairs) -> PlayerState:
    met, politics, names = acquaintances(known), known.politics, seats.city_names
    if politics:
        league = tuple(politics.league[seat] for seat in met) if politics.league else ()
        protected = {seat: politics.protected[seat] for seat in met if seat in politics.protected}
        politics = replace(politics, league=league, protected=protected)
    owned = ((city.owner, city.place) for city in (*known.cities, *known.allies, *known.rivals))
    return PlayerState(
        **vars(affairs),
        **{name: getattr(known, name) for name in _KNOWN},
        politics=politics,
        players=names_of(seats, met),
        city_names={key[1]: names[key] for key in owned if key in names},
    )


def acquaintances(known: KnownFacts) -> list[int]:
    """The seats that a player's knowledge speaks of, beside the league table."""
    seats = {known.player, *(city.owner for city in (*known.allies, *known.rivals))}
    seats |= {seat for report in known.reports for seat in (report.attacker, report.defender)}
    if politics := known.politics:
        seats |= {*politics.allies, *politics.dealings, *(one.owner for one in politics.wonders)}
        seats |= {one.recipient for one in politics.shipments}
    return sorted(seat for seat in seats if seat is not None)


def names_of(seats: Seats, wanted: Iterable[int]) -> dict[int, PlayerName]:
    known = ((seat, seats.holders[seat]) for seat in wanted if seat in seats.holders)
    return {seat: PlayerName(one.name, bool(one.agent), bool(one.account)) for seat, one in known}
