"""What one player knows of politics: as the engine's own records, and as Python values."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..jit.records import Record, Table, table
from ..mechanics.cities import loyalty_of
from ..mechanics.politics.market import pool_size, price_at
from ..mechanics.politics.shipments import idle_merchants
from ..state.codes import NONE, Leg
from ..state.politics import PublicRecord
from ..tables.rulebook import GameNames, Rulebook
from .values import Place, as_mappings, place


@dataclass(frozen=True)
class LeagueEntry:
    """A player's line in the league table."""

    player: int
    points: int
    cities: int
    allies: tuple[int, ...]
    allied_second: int | None  # since when they have had allies
    leaves_second: int | None  # when the notice that they gave runs out

    def can_recruit(self, max_size: int) -> bool:
        return self.cities > 0 and not self.leaves_second and len(self.allies) + 1 < max_size


@dataclass(frozen=True)
class HeardWord:
    word: str
    second: int
    about: Place | None  # None too if the hearer did not know the city


@dataclass(frozen=True)
class Dealings:
    """What a player remembers of another."""

    their_invitation: int | None  # until when it is open
    own_invitation: int | None
    word: HeardWord | None  # their last
    attacked_second: int | None  # when they last attacked the player or an ally
    attacked_from: Place | None
    parted_second: int | None  # when their alliance with the player last ended
    deserted: bool  # it was the player who left
    received: int  # from their shipments, over all resources


@dataclass(frozen=True)
class KnownWonder:
    place: Place
    owner: int
    level: int


@dataclass(frozen=True)
class Shipment:
    home: Place
    target: Place
    recipient: int
    returning: bool
    merchants: int
    arrival_second: int
    cargo: dict[str, int]


@dataclass(frozen=True)
class Politics:
    """What a player knows of politics. A part that the game lacks is empty."""

    allies: tuple[int, ...]
    league: tuple[LeagueEntry, ...]  # by seat
    invitations: tuple[int, ...]  # inviters who have room; "accept:invitation0" is for the first
    dealings: dict[int, Dealings]  # by player
    protected: dict[int, int]  # by player: until when
    wonders: tuple[KnownWonder, ...]  # highest first
    prices: dict[str, float]
    shipments: tuple[Shipment, ...]  # the player's own
    merchants: dict[Place, int]  # at home, in each of the player's cities
    loyalty: dict[Place, int]  # of those cities


class LeagueRow(Record):
    """All that is public of a seat. Without a league table, points and cities are 0."""

    alliance: int
    points: int
    cities: int
    public: PublicRecord


class PoliticalFacts(NamedTuple):
    """Tables that are empty in a game without politics."""

    league: Table  # by seat. All players share it, so nothing may write to it
    diplomacy: Table  # the player's row
    relations: Table
    shipments: Table  # a run for each of the player's cities, in the order of their turns
    pools: Table


class _LeagueBytes(bytes):
    """A league table as a cache's key. To compare it is many times quicker than to hash it."""

    __hash__ = bytes.__len__


def city_rows_of(world: Any, seat: int) -> list[int]:
    """In the order of their turns."""
    following, rows = world.cities["links"]["next_turn"], [int(world.players["hand"][seat])]
    for _ in range(world.players["city_count"][seat]):
        rows.append(int(following[rows[-1]]))
    return rows[:-1]


def political_facts(book: Rulebook, world: Any, seat: int, cities: list[int]) -> PoliticalFacts:
    """`cities` are the rows of the player's."""
    rules, seats = book.rules.politics, len(world.diplomacy)
    league = table(LeagueRow, seats)
    public = np.dtype((np.void, PublicRecord.dtype.itemsize))  # as bytes, it is copied at once
    league["public"].view(public)[:] = world.diplomacy["public"].view(public)
    league["alliance"] = world.players["alliance"][:seats]
    if rules.alliance_size:
        league["points"], league["cities"] = (
            world.players["points"][:-1],
            world.players["city_count"][:-1],
        )
    first, cap = seat * rules.relation_rows, rules.shipment_cap
    shipments = [row * cap + index for row in cities for index in range(cap)]
    return PoliticalFacts(
        _shared_league(_LeagueBytes(league.tobytes())),
        world.diplomacy[seat : seat + 1].copy(),
        world.relations[first : first + rules.relation_rows].copy(),
        world.shipments[np.array(shipments, np.int64)],
        world.pools.copy(),
    )


@lru_cache(maxsize=1)  # in a large world, it is nine tenths of what each player knows
def _shared_league(packed: _LeagueBytes) -> Table:
    return np.frombuffer(bytearray(packed), LeagueRow.dtype)


def read_politics(
    book: Rulebook, world: Any, seat: int, facts: PoliticalFacts | None = None
) -> Politics | None:
    """None in a game without any. Give the seat's `facts` if they are at hand."""
    rules, game, now = book.rules, book.scenario.game, int(world.second)
    if not rules.politics.present:
        return None
    rows = city_rows_of(world, seat)
    homes = dict(sorted((place(world.cities["tile"][row]), row) for row in rows))
    facts = facts or political_facts(book, world, seat, rows)
    dealings = read_dealings(book, facts, now)
    protected = facts.league["public"]["protected_second"]
    shielded = np.flatnonzero(protected > now)
    league = read_league_table(facts.league) if game.alliances else ()
    inviters = [
        (-one.their_invitation, other)
        for other, one in dealings.items()
        if one.their_invitation and league[other].can_recruit(rules.politics.alliance_size)
    ]
    resources = enumerate(book.resources if game.market else ())
    return Politics(
        allies=allies_of(facts.league, seat),
        league=league,
        invitations=tuple(other for _, other in sorted(inviters)),
        dealings=dealings,
        protected=dict(zip(shielded.tolist(), protected[shielded].tolist(), strict=True)),
        wonders=read_wonders(book, world),
        prices={
            name: float(price_at(rules, at, pool_size(rules, world, at))) for at, name in resources
        },
        shipments=tuple(read_shipments(book, world, [*homes.values()])),
        merchants={
            home: int(idle_merchants(rules, world, row))
            for home, row in homes.items()
            if game.shipments
        },
        loyalty={
            home: int(loyalty_of(rules, world, world.cities[row]))
            for home, row in homes.items()
            if game.loyalty
        },
    )


def read_wonders(book: Rulebook, world: Any) -> tuple[KnownWonder, ...]:
    if not book.scenario.game.wonder:
        return ()
    cities = world.cities[: world.city_rows]
    levels = cities["levels"][:, book.rules.politics.wonder]
    rows = np.flatnonzero(levels)
    order = rows[np.lexsort((cities["tile"][rows], -levels[rows]))]
    return tuple(
        KnownWonder(place(cities["tile"][row]), int(cities["owner"][row]), int(levels[row]))
        for row in order
    )


def read_shipments(book: Rulebook, world: Any, homes: list[int]) -> list[Shipment]:
    """Those of the cities in these rows."""
    cap = book.rules.politics.shipment_cap
    return [
        Shipment(
            home=place(world.cities["tile"][home]),
            target=place(row["tile"]),
            recipient=int(row["recipient"]),
            returning=bool(row["leg"] == Leg.BACK),
            merchants=int(row["merchants"]),
            arrival_second=int(row["arrival_second"]),
            cargo={
                name: amount for name, amount in book.name_amounts(row["cargo"]).items() if amount
            },
        )
        for home in homes
        for row in world.shipments[home * cap : (home + 1) * cap]
        if row["leg"] != Leg.UNUSED
    ]


def allies_of(league: Table, seat: int) -> tuple[int, ...]:
    members = np.flatnonzero(league["alliance"] == league["alliance"][seat]).tolist()
    return tuple(member for member in members if member != seat)


def read_league_table(league: Table) -> tuple[LeagueEntry, ...]:
    return _league_entries(_LeagueBytes(league.tobytes()))


@lru_cache(maxsize=1)  # every player of a world is shown the same table
def _league_entries(packed: _LeagueBytes) -> tuple[LeagueEntry, ...]:
    league, members = _shared_league(packed), defaultdict(list)
    public, columns = league["public"], (league[name] for name in ("alliance", "points", "cities"))
    rows = np.column_stack([*columns, public["allied_second"], public["leaves_second"]]).tolist()
    for seat, row in enumerate(rows):
        members[row[0]].append(seat)

    def entry(seat: int, alliance: int, points: int, cities: int, since: int, leaves: int) -> Any:
        allies = tuple(member for member in members[alliance] if member != seat)
        allied, leaving = since if allies else None, leaves * bool(cities) or None
        return LeagueEntry(seat, points, cities, allies, allied, leaving)

    return tuple(entry(seat, *row) for seat, row in enumerate(rows))


def read_dealings(names: GameNames, facts: PoliticalFacts, now: int) -> dict[int, Dealings]:
    def read(row: Any, topic: int) -> Dealings:
        theirs, own = int(row["invited_second"]), int(row["inviting_second"])
        about, attacked = None if topic == NONE else place(topic), int(row["attacked_second"])
        word = row["word"] and HeardWord(
            names.words[row["word"] - 1], int(row["word_second"]), about
        )
        return Dealings(
            their_invitation=theirs if theirs > now else None,
            own_invitation=own if own > now else None,
            word=word or None,
            attacked_second=attacked or None,
            attacked_from=place(row["attack_source"]) if attacked else None,
            parted_second=int(row["parted_second"]) or None,
            deserted=bool(row["deserted"]),
            received=int(row["received"]),
        )

    own = facts.diplomacy[0]
    relations = as_mappings(facts.relations)
    rows = zip((own["others"] - 1).tolist(), relations, own["topics"] - 1, strict=False)
    found = {other: read(row, topic) for other, row, topic in rows if other != NONE}
    return dict(sorted(found.items()))
