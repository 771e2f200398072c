"""Training with teammates, and on several scenarios."""

import csv

import numpy as np
import pytest

import fiefdom
from fiefdom.agents.seating import LEARNER

TRIOS = {"players": 6, "teams": [3, 3], "map_size": 15, "placement": {"kind": "rings"}}


class Builder:
    def act(self, observation, action_mask):
        return "upgrade:shrine"


def last_point(run):
    return list(csv.DictReader((run.out / "curve.csv").read_text().splitlines()))[-1]


def test_one_policy_plays_and_learns_from_whole_teams(quick, tmp_path):
    run = quick(tmp_path, opponent="idle", overrides=TRIOS | {"ppo.num_envs": 7}, imitate=Builder)
    assert (run.ppo["num_envs"], run.steps, run.allies) == (6, 192, [])
    assert {row.opponents for row in run.evaluation.rows} == {("idle",) * 3}


def test_in_self_play_a_team_has_one_holder_and_one_result(learner_of):
    keys = TRIOS | {"ppo.num_envs": 24, "ppo.pool.share": 1, "ppo.pool.exploiter_share": 0}
    learner = learner_of(opponent="idle", self_play=True, overrides=keys)
    by_team = learner.games.holders.reshape(4, 2, 3)
    assert (np.ptp(by_team, axis=2) == 0).all()
    assert ((by_team[..., 0] == LEARNER).sum(axis=1) == 1).all()
    assert learner.learn(1).league.wins.sum() == learner.counters.episodes == 4


def test_in_self_play_named_allies_sit_beside_the_learner(learner_of):
    keys = TRIOS | {"ppo.num_envs": 24, "ppo.pool.share": 0}
    learner = learner_of(opponent=None, allies=Builder, self_play=True, overrides=keys)
    labels = [learner.games.batch.labels(world) for world in range(4)]
    assert {tuple(sorted(team)) for team in np.reshape(labels, (8, 3))} == {
        ("Builder", "Builder", "learner")
    }
    assert learner.learn(1).counters.steps == 16 * 8


def test_in_a_large_game_the_learner_takes_a_quarter_of_the_seats(learner_of):
    keys = {"players": 12, "map_size": 21, "placement": {"kind": "rings"}, "ppo.num_envs": 24}
    batch = learner_of(overrides=keys).games.batch
    assert batch.seats.shape == (8, 3)
    assert (np.diff(batch.seats) == 4).all()
    assert len(np.unique(batch.seats)) > 3
    assert batch.labels(0).count("random") == 9


def test_a_larger_teams_win_counts_though_its_outcome_is_under_1(quick, tmp_path):
    keys = TRIOS | {"teams": [1, 5], "learner.seat": 1}
    run = quick(tmp_path, opponent="idle", allies=Builder, overrides=keys)
    assert (float(last_point(run)["win_rate"]), float(last_point(run)["outcome"])) == (1, 0.2)
    assert (run.allies, run.evaluation.allies, run.evaluation.wins) == (
        ["Builder"],
        ("Builder",),
        4,
    )


@pytest.mark.slow
def test_each_of_several_scenarios_is_played_against_its_own_opponents(quick, tiny, tmp_path):
    both = [
        fiefdom.load_scenario(tiny, {"ending.steps": steps, "learner.opponents": [bot]})
        for steps, bot in ((4, "idle"), (8, "random"))
    ]
    quick(tmp_path, both, None, imitate="random")
    run = quick(tmp_path, None, None, resume=True, steps=256)
    assert 4 < float(last_point(run)["length"]) < 8
    assert [(one.against, one.games, one.rows[0].steps) for one in run.evaluations] == [
        (("idle-v0",), 2, 4),
        (("random-v0",), 2, 8),
    ]
    with pytest.raises(fiefdom.InputError, match="another scenario"):
        quick(tmp_path, both[0], None, resume=True)


def test_a_world_with_no_end_is_refused(quick, tmp_path):
    with pytest.raises(fiefdom.InputError, match="has no step limit"):
        quick(tmp_path, overrides={"ending.steps": None})
