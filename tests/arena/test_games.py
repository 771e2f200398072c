"""Teams, late joiners and long tables, in everything that measures."""

import numpy as np
import pytest

import fiefdom
from fiefdom.arena.games import rotation, winners
from fiefdom.arena.ratings import win_matrix
from fiefdom.arena.tournament.rows import SeatRecord
from fiefdom.arena.tournament.runner import rank_forfeits_last

SHORT = {"ending.steps": 40}
UNEVEN = SHORT | {"players": 4, "teams": [1, 3]}


def test_a_win_is_sole_first_place_for_a_team():
    ranks = [[1, 2, 2, 4], [2, 1, 1, 4], [1, 1, 1, 4]]
    assert winners(ranks, [1, 2, 1]).tolist() == [[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]]


def test_an_evaluated_agent_plays_each_whole_team_on_one_map():
    result = fiefdom.evaluate("rule", "skirmish", "idle", 2, overrides=UNEVEN)
    assert [(row.seat, row.cities, len(row.opponents)) for row in result.rows] == [
        (0, 1, 3),
        (1, 3, 1),
    ]
    assert result.rows[0].seed == result.rows[1].seed
    assert (result.wins, result.win_rate_by_seat) == (2, (1,) * 4)
    assert [row.outcome for row in result.rows] == pytest.approx([1, 1 / 3])


def test_with_allies_it_plays_each_seat_and_shares_their_win():
    result = fiefdom.evaluate("idle", "teams", "idle", 8, allies="rule", overrides=SHORT)
    assert ([row.seat for row in result.rows], result.wins) == (list(range(8)), 8)
    assert result.rows[1].opponents == ("rule",) * 3 + ("idle",) * 4


@pytest.mark.parametrize(
    ("agents", "labels", "results"),
    [
        (["idle", "rule"], ["idle"] * 4 + ["rule"] * 4, ["loss"] * 4 + ["win"] * 4),
        (["a=idle", "b=idle", "c=idle"], list("abcabcab"), ["draw"] * 8),
    ],
)
def test_a_matchs_agents_take_the_teams_unless_they_outnumber_them(agents, labels, results):
    played = fiefdom.match(agents, "teams", overrides=SHORT)
    by_seat = sorted(played.standings, key=lambda one: one.player)
    assert ([one.label for one in by_seat], [one.result for one in by_seat]) == (labels, results)


def test_a_tournament_rates_a_team_as_one_competitor():
    result = fiefdom.tournament(["rule", "idle"], "teams", 4, workers=1, overrides=SHORT)
    assert {tuple(row.agent for row in game.seats) for game in result.rows} == {
        ("rule",) * 4 + ("idle",) * 4,
        ("idle",) * 4 + ("rule",) * 4,
    }
    assert ([one.win_rate for one in result.standings], result.meetings[0][1]) == ([1, 0], 4)


def test_a_seat_forfeits_for_its_team():
    seats = [SeatRecord("", "", "", rank, 0, 0, 0, 0, None) for rank in (1, 1, 3, 3)]
    ranked = rank_forfeits_last(seats, {1: "why"}, [2, 2])
    assert [(row.rank, row.outcome) for row in ranked] == [(4, -1), (4, -1), (1, 1), (1, 1)]


def test_balance_sets_team_against_team():
    report = fiefdom.balance("teams", 2, agents=["rule", "idle"], workers=1, overrides=SHORT)
    [variant] = report.variants
    assert variant.win_matrix[0][1] == 1
    assert variant.draw_rate == np.mean([len({s.rank for s in g.seats}) == 1 for g in variant.rows])
    assert variant.draw_rate < 1


def test_the_benchmark_counts_a_teams_win():
    result = fiefdom.benchmark("rule", "teams", also="idle", games=2, workers=1, overrides=SHORT)
    assert (result.games, result.also[0].win_rate, result.also[0].score) == (12, 1, 1)


def test_a_demonstrator_has_itself_for_allies():
    data = fiefdom.demonstrations("idle", "teams", "rule", games=2, overrides=SHORT)
    assert (data.starts.tolist(), data.outcomes.tolist()) == ([0, 40, 80], [-1, -1])


@pytest.mark.parametrize("seats", [9, 107, 128, 4096])
def test_any_run_of_a_rotation_has_its_share_of_the_later_seats(seats):
    order = rotation(range(seats))
    assert sorted(order) == list(range(seats))
    late = np.cumsum(np.array(order) >= seats / 2)
    assert np.abs(late - np.arange(1, seats + 1) / 2).max() <= np.log2(seats) / 2


def test_a_short_evaluation_of_a_long_table_meets_late_seats_and_many_maps():
    brief = {"ending.steps": 2, "joining.every_steps": 1, "joining.at_once": 64}
    rows = fiefdom.evaluate("idle", "realm", "idle", 8, overrides=brief).rows
    assert abs(sum(row.seat >= 64 for row in rows) - 4) <= 1
    assert len({row.seed for row in rows}) == 8


def test_an_agent_is_not_evaluated_in_a_seat_that_would_join_after_the_end():
    rows = fiefdom.evaluate("idle", "frontier", "idle", 6, overrides={"ending.steps": 6}).rows
    assert [row.seat for row in rows] == [0, 1, 2, 0, 1, 2]


def test_counting_by_rank_scores_as_comparing_every_pair_does():
    random = np.random.default_rng(0)
    players, ranks = random.integers(4, size=(5, 9)), random.integers(1, 6, size=(5, 9))
    wins = np.zeros((4, 4))
    for game, one, other in np.ndindex(5, 9, 9):
        score = (1 + np.sign(ranks[game, other] - ranks[game, one])) / 2
        wins[players[game, one], players[game, other]] += score
    scores, meetings = win_matrix(players, ranks, 4)
    apart = ~np.eye(4, dtype=bool)
    assert (scores * meetings)[apart] == pytest.approx(wins[apart])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *((name, ["idle"]) for name in ("evaluate", "match", "benchmark", "demonstrations")),
        ("tournament", [["idle", "rule"]]),
        ("balance", []),
    ],
)
def test_a_world_with_no_end_is_refused(name, arguments):
    with pytest.raises(fiefdom.InputError, match="has no step limit"):
        getattr(fiefdom, name)(*arguments, overrides={"ending": {"conquest": False, "steps": None}})
