import numpy as np
import pytest

from fiefdom.arena.intervals import outcome_interval, wilson_interval


@pytest.mark.parametrize(("successes", "trials"), [(1, 29), (15, 148), (81, 263)])
def test_wilsons_bounds_are_where_the_score_test_just_rejects(successes, trials):
    rate = successes / trials
    scores = [
        (rate - p) / np.sqrt(p * (1 - p) / trials) for p in wilson_interval(successes, trials)
    ]
    assert scores == pytest.approx([1.96, -1.96], abs=1e-3)


def test_a_clean_sweep_keeps_an_interval_of_some_width():
    assert wilson_interval(20, 20) == (pytest.approx(20 / (20 + 1.96**2), abs=1e-4), 1.0)
    assert wilson_interval(0, 20)[0] == 0.0
    low, high = outcome_interval([1.0] * 20, np.arange(20) // 2)
    assert 0 < low < 0.9
    assert high == 1.0


def test_one_game_says_nothing_of_the_mean_outcome():
    low, high = outcome_interval([1.0], [0])
    assert low < -0.9
    assert high == 1.0


def test_playing_each_map_again_to_the_same_result_adds_no_confidence():
    outcomes = np.random.default_rng(0).choice([-1.0, 1.0], 50)
    once = outcome_interval(outcomes, np.arange(50))
    assert outcome_interval(outcomes.repeat(8), np.arange(400) // 8) == pytest.approx(once)


@pytest.mark.parametrize(("win_rate", "maps"), [(0.5, 100), (0.9, 25), (0.97, 25)])
def test_the_outcome_interval_covers_the_truth_when_the_map_decides_the_game(win_rate, maps):
    random, truth, covered = np.random.default_rng(0), 2 * win_rate - 1, 0
    for _ in range(1000):
        outcomes = np.where(random.random(maps) < win_rate, 1.0, -1.0).repeat(4)
        low, high = outcome_interval(outcomes, np.arange(4 * maps) // 4)
        covered += low <= truth <= high
    assert covered >= 930
