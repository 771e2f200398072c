from types import SimpleNamespace

from fiefdom.engine.game.political_values import LeagueEntry
from fiefdom.server.live.seats import SeatHolder
from fiefdom.server.shown.league import league_page

STANDINGS = {"ann": (5, 1), "bob": (9, 2), "cy": (9, 0), "dan": (5, 1), "eve": (2, 1)}
LEAGUE = tuple(
    LeagueEntry(seat, points, cities, (), None, None)
    for seat, (points, cities) in enumerate(STANDINGS.values())
)
SEATS = SimpleNamespace(holders=dict(enumerate(map(SeatHolder, STANDINGS))))


def ranks(player=0, search="", start=0):
    page = league_page(LEAGUE, SEATS, player, search, start)
    return [(one.player, one.rank) for one in page.rows], page.matches, page.own_rank


def test_equals_share_a_rank_and_a_player_who_is_out_has_none():
    assert ranks(player=2) == ([(1, 1), (0, 2), (3, 2), (4, 4)], 4, None)


def test_a_search_and_a_later_page_keep_the_ranks_of_the_whole_table():
    assert ranks(player=4, search="AN", start=1) == ([(3, 2)], 2, 4)
