"""The statistics, on simulated scores whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from fiefdom.arena.fibich import inference
from fiefdom.arena.fibich.design import VARIANTS, Variant
from fiefdom.arena.fibich.findings import findings
from fiefdom.arena.fibich.games import RESULT, ExperimentGame


def noisy(means, repeats, seed):
    """Scores by variant, repeat and player."""
    shape = len(means), repeats, len(means[0])
    return np.asarray(means)[:, None] + np.random.default_rng(seed).normal(size=shape)


def found(scores, variants=VARIANTS, measure="outcome"):
    results = np.zeros(scores.shape, RESULT)
    results[measure] = scores
    return findings(
        {
            variant: [ExperimentGame(variant, 0, 0, "time", 1, players) for players in games]
            for variant, games in zip(variants, results, strict=False)
        }
    )


def test_the_test_seldom_rejects_when_one_player_ties_for_best_everywhere():
    means = np.zeros((6, 8))
    means[:3, 1:4] = means[3:, 4:] = -2  # only player 0 is never behind, and never alone ahead
    runs = [max(inference.p_of_being_best(noisy(means, 20, seed))) for seed in range(600)]
    assert 0.025 < np.mean(np.array(runs) < 0.05) < 0.075


def test_champions_that_differ_by_luck_show_nothing():
    summary = found(noisy(np.zeros((8, 107)), 20, 0))
    assert len({one["champion"] for one in summary["variants"]}) > 4
    assert not summary["hypothesis"]["supported"]
    assert summary["hypothesis"]["gain_low"] < 0 < summary["hypothesis"]["gain_high"]
    assert summary["hypothesis"]["significant_gains"] == 0
    # The best of 106 means of ten is near 0.8, and the other games take that back.
    assert abs(np.mean([one["champion_score"] for one in summary["variants"]])) < 0.3


def test_specialists_are_found_and_measured_against_the_all_rounder():
    means = np.zeros((3, 107))
    means[:, 7], means[0, 1], means[1, 2], means[:, 106] = 3, 5, 5, (9, 4, 1.5)
    summary = found(noisy(means, 60, 0))
    test, variants = summary["hypothesis"], summary["variants"]
    assert (test["supported"], test["all_rounder"], test["hardest_to_refute"]) == (True, 7, 7)
    assert test["gain_low"] < (2 + 2 + 0) / 3 < test["gain_high"]
    assert [one["champion"] for one in variants] == [1, 2, 7]
    assert [one["gain_significant"] for one in variants] == [True, True, False]
    assert [one["random_place"] for one in variants] == [1, 2, 2]


def test_one_set_that_is_best_everywhere_is_not_refuted():
    means = np.zeros((3, 107))
    means[:, 7] = 2
    test = found(noisy(means, 20, 0))["hypothesis"]
    assert (test["supported"], test["hardest_to_refute"], test["gain"]) == (False, 7, 0)


def test_his_games_are_ranked_by_his_measures():
    scores = np.zeros((1, 4, 107))
    scores[..., 2], scores[..., 50], scores[..., 106] = 5, 9, 3
    [game] = found(scores, [Variant(50, 20, 30)], "cities_captured")["reported"]
    assert (game["champion"], game["his_winner"], game["his_winner_place"]) == (50, 2, 2)
    assert (game["random_place"], game["random_ties"], game["his_random_place"]) == (3, 0, 11)


def test_intervals_and_p_values_are_students():
    values = np.array([0.3, -0.1, 0.8, 0.4, 0.2])
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert inference.estimate(values) == pytest.approx((0.32, *interval))
    one_sided = stats.ttest_1samp(values, 0, alternative="greater")
    assert inference.p_of_gain(values) == pytest.approx(one_sided.pvalue)
    assert inference.p_of_gain(np.full(2, 0.5)) == 1


def test_holm_stops_at_the_first_p_value_that_fails():
    # The bars are 0.05 / 4, / 3, / 2 and / 1.
    assert inference.holm([0.04, 0.012, 0.03, 0.016]) == [False, True, False, True]


def test_a_places_interval_spans_the_players_that_it_cannot_be_told_from():
    [games] = noisy([[9, 0, 0, 0, -9]], 50, 0)
    games[:, 1:4] -= games[:, 1:4].mean(axis=0)
    assert inference.place_interval(games, 2) == (2, 4)
    assert inference.place_interval(games, 0) == (1, 1)
