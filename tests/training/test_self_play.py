from dataclasses import replace

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import fiefdom
from fiefdom import InputError
from fiefdom.training import ppo
from fiefdom.training.learner import actor_weights, state_of
from fiefdom.training.plan import other_agents
from fiefdom.training.runs import RunFolder

OFTEN = {"ppo.pool.snapshot_steps": 64, "ppo.pool.size": 3}


class Builder:
    def act(self, observation, action_mask):
        return "upgrade:shrine"


@pytest.fixture(scope="module")
def played(quick, tmp_path_factory):
    out = tmp_path_factory.mktemp("played")
    return quick(out, opponent=["idle", "random"], self_play=True, steps=640, overrides=OFTEN)


def test_the_pool_keeps_its_size_and_its_newest_snapshot(played):
    saved = RunFolder(played.out).load()
    assert (len(saved.standings.snapshots), saved.standings.snapshots[-1]) == (3, 640)
    assert torch.equal(saved.pool["pool.640.0.weight"], saved.state["weights.actor.0.weight"])


def test_a_seed_fixes_self_play(quick, played, tmp_path):
    again = quick(tmp_path, opponent=["idle", "random"], self_play=True, steps=640, overrides=OFTEN)
    assert again.policy.read_bytes() == played.policy.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 8])
def test_those_who_beat_the_learner_are_rated_higher_and_met_more(quick, tmp_path, players):
    table = {"players": 8, "map_size": 15, "placement.kind": "rings"} if players == 8 else {}
    settings = table | {"ppo.pool.snapshot_steps": 512, "ppo.num_envs": 16}
    settings |= {"ppo.learning_rate": 1e-9}
    run = quick(
        tmp_path, opponent=["idle", Builder], self_play=True, steps=2048, overrides=settings
    )
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    last = {tag: log.Scalars(tag)[-1].value for tag in log.Tags()["scalars"]}
    idle, builder = run.opponents
    assert last[f"ratings/{idle}"] < last["ratings/learner"] < last[f"ratings/{builder}"]
    assert last[f"opponents/{builder}"] > 3 * last[f"opponents/{idle}"]
    wins = np.array(RunFolder(tmp_path).load().standings.wins)
    assert (wins + wins.T)[-1, 1] > 2 * (wins + wins.T)[-1, 0]


def test_an_opponent_that_is_named_twice_is_shown_with_both_its_shares(played):
    plan = RunFolder(played.out).load().plan.model_copy(update={"opponents": ["idle-v0"] * 2})
    learner = ppo._make_learner(plan, other_agents(None, None, plan, []), None, 0)
    learner.games.league.update(0, actor_weights(state_of(learner)))
    figures = learner.games.league.figures()
    assert figures["opponents/idle-v0"] == pytest.approx(2 / 3)
    assert figures["opponents/snapshots"] == pytest.approx(1 / 3)


def test_a_snapshot_keeps_its_seat_for_the_whole_game_though_it_leaves_the_pool(played):
    plan = RunFolder(played.out).load().plan
    learner = ppo._make_learner(plan, other_agents(None, None, plan, []), None, 0)
    games, league, weights = learner.games, learner.games.league, actor_weights(state_of(learner))
    league.update(1, weights)
    games.batch.odds = np.array([0, 0, 1.0])
    games.reset(0)
    rivals = np.arange(4), 1 - games.batch.seats[:, 0]
    for step in range(1, 13):
        league.wins[2, -1], league.wins[-1, 2] = 0, 99  # the oldest is the weakest
        league.update(100 * step, weights)
        games.play(np.zeros(4, np.int64), 0)
        assert league.seated[rivals].tolist() == [1] * 4
    assert 1 not in league.snapshots
    games.play(np.zeros(4, np.int64), 0)
    assert set(league.seated[np.arange(4), 1 - games.batch.seats[:, 0]]) <= set(league.live)


def test_a_resume_with_other_bots_keeps_the_results_of_those_that_stay(
    quick, played, tiny, tmp_path
):
    before = RunFolder(played.out).load()
    RunFolder(tmp_path).save(before, fiefdom.BatchEnv(tiny).task)
    quick(tmp_path, opponent=[Builder, "idle"], resume=True, steps=640)
    wins = RunFolder(tmp_path).load().standings.wins
    assert wins[0] == [0] * 6
    assert wins[1][2:] == before.standings.wins[0][2:]


def test_a_checkpoint_with_a_damaged_pool_is_refused(quick, played, tiny, tmp_path):
    saved = RunFolder(played.out).load()
    pool = {name: tensor for name, tensor in saved.pool.items() if name != "pool.640.0.bias"}
    RunFolder(tmp_path).save(replace(saved, pool=pool), fiefdom.BatchEnv(tiny).task)
    with pytest.raises(InputError, match=r"checkpoint\.safetensors: damaged"):
        quick(tmp_path, resume=True)
