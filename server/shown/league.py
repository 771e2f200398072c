"""The league table, a page at a time."""

from bisect import bisect_left
from dataclasses import dataclass
from operator import attrgetter

from fiefdom.engine.game.political_values import LeagueEntry

from ..limits import PAGE
from ..live.seats import Seats
from ..people.texts import folded
from .state import PlayerName, names_of


@dataclass(frozen=True)
class RankedEntry(LeagueEntry):
    rank: int  # by points; equals share it


@dataclass(frozen=True)
class LeaguePage:
    rows: list[RankedEntry]
    matches: int  # of the search, on all pages
    own_rank: int | None
    players: dict[int, PlayerName]


def league_page(
    league: tuple[LeagueEntry, ...], seats: Seats, player: int, search: str, start: int
) -> LeaguePage:
    """Of the players who have a city."""
    living = sorted(filter(attrgetter("cities"), league), key=attrgetter("points"), reverse=True)

    def rank(entry: LeagueEntry) -> int:
        return 1 + bisect_left(living, -entry.points, key=lambda one: -one.points)

    found = living
    if wanted := folded(search):
        found = [one for one in living if wanted in seats.holders[one.player].name.casefold()]
    rows = [RankedEntry(**vars(one), rank=rank(one)) for one in found[start : start + PAGE]]
    named = sorted({seat for one in rows for seat in (one.player, *one.allies)})
    own = rank(league[player]) if league[player].cities else None
    return LeaguePage(rows, len(found), own, names_of(seats, named))
