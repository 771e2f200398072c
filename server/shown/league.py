"""The league table, a page at a time."""

from dataclasses import dataclass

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
    living = sorted((one for one in league if one.cities), key=lambda one: -one.points)
    ranks: dict[int, int] = {}  # by points
    for place, one in enumerate(living, 1):
        ranks.setdefault(one.points, place)
    if wanted := folded(search):
        living = [one for one in living if wanted in seats.holders[one.player].name.casefold()]
    rows = [RankedEntry(**vars(one), rank=ranks[one.points]) for one in living[start:][:PAGE]]
    named = sorted({seat for one in rows for seat in (one.player, *one.allies)})
    own = ranks[league[player].points] if league[player].cities else None
    return LeaguePage(rows, len(living), own, names_of(seats, named))
