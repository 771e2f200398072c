"""Training with teammates, and on several scenarios."""

import csv

import numpy as np
import pytest

import fiefdom
from fiefdom.training import ppo
from fiefdom.training.learner import actor_weights, state_of
from fiefdom.training.plan import other_agents
from fiefdom.training.runs import RunFolder

TRIOS = {"players": 6, "teams": [3, 3], "map_size": 15, "placement": {"kind": "rings"}}


class Builder:
    def act(self, observation, action_mask):
        return "upgrade:shrine"


def last_point(run):
    return list(csv.DictReader((run.out / "curve.csv").read_text().splitlines()))[-1]


@pytest.fixture(scope="module")
def team_run(quick, tmp_path_factory):
    out, keys = tmp_path_factory.mktemp("team"), TRIOS | {"ppo.num_envs": 7}
    return quick(out, opponent="idle", overrides=keys, self_play=True, imitate=Builder)


def test_one_policy_plays_and_learns_from_whole_teams(team_run):
    assert (team_run.ppo["num_envs"], team_run.steps, team_run.allies) == (6, 192, [])
    assert {row.opponents for row in team_run.evaluation.rows} == {("idle",) * 3}


def test_in_self_play_a_rival_team_is_one_snapshot_and_one_result(team_run):
    plan = RunFolder(team_run.out).load().plan
    learner = ppo._make_learner(plan, other_agents(None, None, plan, []), None, 0)
    games, league = learner.games, learner.games.league
    for steps in (0, 10**7):
        league.update(steps, actor_weights(state_of(learner)))
    games.batch.odds = np.array([0, 1.0])
    for seed in range(4):
        games.reset(seed)
        assert (np.ptp(league.seated[:2].reshape(4, 3), axis=1) == 0).all()
    for _ in range(12):
        games.play(np.zeros(6, int), 0)
    assert league.wins.sum() == games.stats.games == 2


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
