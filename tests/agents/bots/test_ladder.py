"""The order of the shipped bots. `benchmarks/ladder.py` measures it over more games."""

from itertools import pairwise

import numpy as np
import pytest

import fiefdom

pytestmark = pytest.mark.slow

STYLES = ["rusher", "boomer", "turtle"]


@pytest.mark.parametrize(("winner", "loser"), list(pairwise([*STYLES, STYLES[0]])))
def test_each_style_beats_the_next_in_the_ring(winner, loser):
    assert fiefdom.evaluate(winner, "duel", loser, games=100, seed=0).win_rate >= 0.6


@pytest.mark.parametrize("other", ["rule", *STYLES])
def test_veteran_beats_rule_and_each_style_and_mostly_by_conquest(other):
    result = fiefdom.evaluate("veteran", "duel", other, games=100, seed=0)
    assert result.win_rate >= 0.7
    assert result.ended_by_conquest >= 50
    assert result.illegal_actions == 0


def test_two_veterans_seldom_draw():
    assert fiefdom.evaluate("veteran", "duel", "veteran", games=200, seed=0).draws < 10


def test_the_ladder_keeps_its_order_in_the_skirmish():
    ladder = ["veteran", "rule", "random", "idle"]
    games = [fiefdom.match(ladder * 2, "skirmish", seed) for seed in range(24)]
    outcomes = np.array([[seat.outcome for seat in game.standings] for game in games])
    assert (np.diff(outcomes.reshape(-1, len(ladder)).mean(axis=0)) < 0).all()


def test_a_style_is_rule_with_other_defaults():
    style = fiefdom.make_agent("turtle:buildings=70")
    assert (style.parameters.military, style.parameters.walls) == (30, 30)
    spelled = "rule:" + ",".join(f"{name}={value}" for name, value in style.parameters)
    first, second = (fiefdom.match([bot, "rule"], "duel", 0) for bot in (style, spelled))
    assert first.world.digest() == second.world.digest()
