import numpy as np
import pytest
from numpy.testing import assert_allclose

import fiefdom
from fiefdom.arena.nash import nash_averages


def scores_of(leads):
    """From how far each row is above a half against the later columns."""
    upper = np.triu(leads, 1)
    return 0.5 + upper - upper.T


def test_an_entrant_that_beats_all_is_the_mixture():
    average, share = nash_averages(scores_of([[0, 0.1, 0.4], [0, 0, 0.5], [0, 0, 0]]))
    assert_allclose(share, [1, 0, 0])
    assert_allclose(average, [0.5, 0.4, 0.1])


def test_in_a_cycle_each_share_follows_the_lead_between_the_other_two():
    average, share = nash_averages(scores_of([[0, 0.1, -0.2], [0, 0, 0.5], [0, 0, 0]]))
    assert_allclose(share, np.array([0.5, 0.2, 0.1]) / 0.8)
    assert_allclose(average, 0.5)


@pytest.mark.parametrize(("third", "first_share"), [((0.1, 0.3), 0.5), ((-0.3, 0.1), 0.25)])
def test_of_several_mixtures_it_takes_the_most_even_that_none_beats(third, first_share):
    """Two equals, with these leads over a third."""
    share = nash_averages(scores_of([[0, 0, third[0]], [0, 0, third[1]], [0, 0, 0]])).share
    assert_allclose(share, [first_share, 1 - first_share, 0], atol=1e-6)


@pytest.mark.parametrize("levels", [3, 1001])
def test_none_beats_the_mixture_and_copies_change_no_average(levels):
    """With three levels, sweeps and draws leave many equilibria."""
    random = np.random.default_rng(levels)
    for count in [*range(1, 9)] * 5:
        scores = scores_of(random.choice(np.linspace(-0.5, 0.5, levels), (count, count)))
        average, share = nash_averages(scores)
        assert share.sum() == pytest.approx(1)
        assert (share >= 0).all()
        assert (scores @ share <= 0.5 + 1e-6).all()
        field = random.permutation([*range(count), *random.integers(count, size=6)])
        crowded = nash_averages(scores[np.ix_(field, field)])
        assert_allclose(crowded.average, average[field], atol=1e-4)


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ([[0.5, 0.7], [0.7, 0.5]], "of 0 against 1 and back .* not 0.7 and 0.7"),
        ([[0.5, np.nan], [np.nan, 0.5]], "not nan and nan"),
        ([[0.5, 2], [-1, 0.5]], "not 2 and -1"),
        ([0.5, 0.5], r"not \(2,\)"),
    ],
)
def test_scores_that_are_no_win_matrix_are_refused(scores, cause):
    with pytest.raises(fiefdom.InputError, match=cause):
        nash_averages(scores)


@pytest.mark.slow
def test_a_tournaments_cycle_shares_the_mixture():
    result = fiefdom.tournament(["rusher", "boomer", "turtle", "idle"], games=24, workers=1)
    by_agent = {one.agent: one for one in result.standings}
    assert (by_agent["idle"].nash_average, by_agent["idle"].nash_share) == (0, 0)
    for style in ("rusher", "boomer", "turtle"):
        assert (by_agent[style].nash_average, by_agent[style].nash_share > 0) == (0.5, True)
