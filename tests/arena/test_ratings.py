import math
import runpy
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from fiefdom.arena.ratings import rate, win_matrix
from fiefdom.configs.errors import InputError

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "ratings.py"))
Design, simulate, coverage = (BENCHMARK[name] for name in ("Design", "simulate", "coverage"))


def duels(*results):
    """Players, ranks and a group for each game, from (first, second, wins, draws, losses)."""
    players, ranks = [], []
    for first, second, wins, draws, losses in results:
        players += [[first, second]] * (wins + draws + losses)
        ranks += [[1, 2]] * wins + [[1, 1]] * draws + [[2, 1]] * losses
    return np.array(players), np.array(ranks), np.arange(len(players))


def width(ratings):
    return ratings.high - ratings.low


def assert_sound(ratings):
    assert np.isfinite([ratings.low, ratings.rating, ratings.high]).all()
    assert (ratings.low <= ratings.rating).all()
    assert (ratings.rating <= ratings.high).all()
    assert (width(ratings) > 1).all()
    assert ratings.rating.mean() == pytest.approx(1500)


@pytest.mark.parametrize(("wins", "draws", "losses"), [(30, 0, 10), (20, 20, 0), (40, 0, 0)])
def test_two_entrants_are_apart_by_their_odds_with_one_draw_added(wins, draws, losses):
    lead = 400 * math.log10((wins + draws / 2 + 0.5) / (losses + draws / 2 + 0.5))
    ratings = rate(*duels((0, 1, wins, draws, losses)), 2)
    assert ratings.rating == pytest.approx([1500 + lead / 2, 1500 - lead / 2])


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_ratings_recover_known_strengths_and_their_order(seats):
    truth, *games = simulate(Design(5, seats, 16_000), np.random.default_rng(3))
    ratings = rate(*games, 5)
    assert ratings.rating == pytest.approx(truth, abs=10)
    assert ratings.rating.argsort().tolist() == truth.argsort().tolist()


@pytest.mark.slow
@pytest.mark.parametrize("design", [Design(25, 2, 144, 0.9), Design(25, 4, 200, 0.9)])
def test_intervals_cover_the_truth_when_games_on_a_map_share_their_luck(design):
    # Three standard errors of 300 intervals are 3.8 points.
    assert 0.912 <= coverage(design, 300, seed=0) <= 0.988


def test_the_interval_from_few_maps_is_as_wide_as_students():
    wins = np.array([4, 6] * 5) * 20  # of 200 games on each of 10 maps
    parts = [duels((0, 1, won, 0, 200 - won)) for won in wins]
    players, ranks, _ = map(np.concatenate, zip(*parts, strict=True))
    error = 4 * (wins / 200).std(ddof=1) / math.sqrt(10) * 200 / math.log(10)  # of half the lead
    ratings = rate(players, ranks, np.arange(10).repeat(200), 2)
    assert width(ratings) == pytest.approx(2 * 2.262 * error, rel=0.1)


def test_repeats_of_a_game_within_its_group_do_not_narrow_the_interval():
    games = duels((0, 1, 120, 0, 80))
    repeated = [np.repeat(column, 4, axis=0) for column in games]
    assert width(rate(*repeated, 2)) == pytest.approx(width(rate(*games, 2)), rel=0.05)


def test_a_tournament_on_one_map_is_resampled_game_by_game():
    players, ranks, groups = duels((0, 1, 120, 0, 80))
    error = 200 / math.log(10) * math.sqrt(1 / 120 + 1 / 80)  # of half the lead
    ratings = rate(players, ranks, groups * 0, 2)
    assert width(ratings) == pytest.approx(2 * 1.96 * error, rel=0.15)


@pytest.mark.parametrize("count", [12, 120])
def test_the_order_of_the_games_changes_nothing(count):
    random = np.random.default_rng(0)
    _, *games = simulate(Design(5, 3, count), random)
    order = random.permutation(len(games[0]))
    shuffled = rate(*(column[order] for column in games), 5)
    np.testing.assert_equal(vars(shuffled), vars(rate(*games, 5)))


def test_the_order_of_the_entrants_changes_no_rating():
    _, players, ranks, groups = simulate(Design(5, 2, 50), np.random.default_rng(0))
    backwards = rate(4 - players, ranks, groups, 5)
    assert backwards.rating[::-1] == pytest.approx(rate(players, ranks, groups, 5).rating)


def test_winning_and_losing_everything_are_rated_alike():
    players, ranks, groups = duels((0, 1, 20, 0, 0), (0, 2, 20, 0, 0), (1, 2, 12, 0, 8))
    won, lost = rate(players, ranks, groups, 3), rate(players, 3 - ranks, groups, 3)
    assert_sound(won)
    assert won.rating - 1500 == pytest.approx(1500 - lost.rating)


def test_a_short_clean_sweep_proves_little_and_a_long_one_much():
    assert rate(*duels((0, 1, 1, 0, 0)), 2).low[0] < 1500 < rate(*duels((0, 1, 20, 0, 0)), 2).low[0]


def test_a_ladder_of_thirty_without_an_upset_is_finite_and_in_order():
    ladder = duels(*((better, worse, 200, 0, 0) for better, worse in combinations(range(30), 2)))
    ratings = rate(*ladder, 30)
    assert_sound(ratings)
    assert (np.diff(ratings.rating) < 0).all()


def test_entrants_that_never_meet_or_never_play_are_finite():
    ratings = rate(*duels((0, 1, 60, 0, 40), (2, 3, 100, 0, 0)), 5)
    assert_sound(ratings)
    assert ratings.low[4] < 1300 < 1700 < ratings.high[4]


def test_before_any_game_all_are_rated_at_the_anchor():
    ratings = rate(np.empty((0, 2)), np.empty((0, 2)), [], 3)
    assert_sound(ratings)
    assert ratings.rating == pytest.approx(1500)


def test_a_clear_lead_shows_though_a_hopeless_third_widens_both_intervals():
    ratings = rate(*duels((0, 1, 560, 0, 440), (0, 2, 1000, 0, 0), (1, 2, 1000, 0, 0)), 3)
    assert ratings.low[0] < ratings.high[1]
    assert ratings.ahead[0, 1] > 0.99
    assert ratings.ahead[1, 0] < 0.01


def test_each_pair_of_rival_seats_is_one_meeting_and_a_tie_is_a_half():
    score, meetings = win_matrix([[0, 1, 1, 2]], [[2, 1, 4, 2]], 4)
    assert meetings.tolist() == [[0, 2, 1, 0], [2, 0, 2, 0], [1, 2, 0, 0], [0, 0, 0, 0]]
    np.testing.assert_equal(score, np.where(meetings, 0.5, np.nan))


def test_the_win_matrix_gives_the_row_its_score_against_the_column():
    score, _ = win_matrix(*duels((0, 1, 6, 2, 2))[:2], 2)
    assert (score[0, 1], score[1, 0]) == (0.7, 0.3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, 2]], [[1, 2]], [0], 2), "from 0 to 1"),
        (([[0, -1]], [[1, 2]], [0], 2), "from 0 to 1"),
        (([[0, 1]], [[0, 1]], [0], 2), "ranks are numbered from 1"),
        (([[0, 1]], [[1, math.nan]], [0], 2), "ranks must be whole numbers"),
        (([[0, 1]], [[1, 2, 3]], [0], 2), "games, seats"),
        (([[0, 1]], [[1, 2]], [0, 1], 2), "each of the 1 games"),
        (([[0, 0]], [[1, 2]], [0], 1), "at least 2 entrants"),
    ],
)
def test_malformed_results_are_refused_with_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        rate(*arguments)
