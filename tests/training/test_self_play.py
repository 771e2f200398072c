from dataclasses import replace

import numpy as np
import pytest
import torch
from support.runs import curves
from support.shipped import few_variants

import fiefdom
from fiefdom import InputError
from fiefdom.agents.policies.weights import under
from fiefdom.agents.seating import LEARNER, Seating
from fiefdom.configs.catalogue import shipped
from fiefdom.training.rollouts.games import EXPLOITER
from fiefdom.training.run.folder import RunFolder

OFTEN = {"ppo.pool.snapshot_steps": 1, "ppo.pool.size": 3, "ppo.pool.share": 0.3}
TABLE = {"players": 8, "map_size": 15, "placement.kind": "rings"}
MIRROR = {"ppo.pool.share": 0, "ppo.pool.exploiter_share": 0}


class Builder:
    def act(self, observation, action_mask):
        return "upgrade:shrine"


@pytest.fixture(scope="module")
def played(quick, tmp_path_factory):
    out = tmp_path_factory.mktemp("played")
    return quick(out, opponent=["idle", "random"], self_play=True, steps=640, overrides=OFTEN)


@pytest.mark.slow
def test_self_play_learns_to_spend_on_what_scores_and_meets_no_bot(
    quick, tiny, tmp_path, monkeypatch
):
    met, enrol = [], Seating.enrol
    monkeypatch.setattr(Seating, "enrol", lambda *given: met.append(given[1].name) or enrol(*given))
    keys = {"num_envs": 64, "batch_size": 256, "learning_rate": 0.02, "n_epochs": 2}
    overrides = {f"ppo.{key}": value for key, value in keys.items()}
    run = quick(tmp_path, opponent=None, self_play=True, steps=20_000, overrides=overrides)
    assert (run.opponents, met) == ([], [str(run.policy), "rule-v0"])  # in the final evaluation
    result = fiefdom.evaluate(tmp_path, tiny, "idle", 50)
    assert np.mean([row.points for row in result.rows]) > 4.8  # of 5


def test_every_seat_is_learnt_from(quick, tmp_path):
    keys = TABLE | MIRROR | {"ppo.num_envs": 16}
    run = quick(tmp_path, opponent=None, self_play=True, steps=1, overrides=keys)
    assert (run.steps, run.episodes) == (16 * 16, 2)


@pytest.mark.parametrize("players", [2, 8])
def test_the_pool_and_the_exploiter_get_their_shares_of_the_seats(learner_of, players):
    keys = (TABLE if players == 8 else {}) | {
        "ppo.pool.share": 0.2,
        "ppo.pool.exploiter_share": 0.1,
    }
    learner = learner_of(opponent=None, self_play=True, overrides=keys)
    holders = np.array([learner.league.line_up(learner.plan.scenario) for _ in range(3000)])
    assert (holders == LEARNER).any(axis=1).all()
    assert (holders >= 0).mean(axis=0) == pytest.approx([0.2] * players, abs=0.03)
    assert (holders == EXPLOITER).mean(axis=0) == pytest.approx([0.1] * players, abs=0.03)


def test_a_share_of_the_games_have_one_member_on_most_sides(learner_of):
    keys = TABLE | MIRROR | {"ppo.pool.majority_share": 0.6}
    learner = learner_of(opponent=["rule", "idle"], self_play=True, overrides=keys)
    holders = np.array([learner.league.line_up(learner.plan.scenario) for _ in range(3000)])
    assert (holders == LEARNER).any(axis=1).all()
    opposed = holders[(holders >= 0).any(axis=1)]
    assert len(opposed) / len(holders) == pytest.approx(0.6, abs=0.03)
    assert (opposed >= 0).mean() == pytest.approx(0.85 * 7 / 8, abs=0.02)
    assert {len(set(game)) for game in opposed.tolist()} == {2}
    assert len(np.unique(opposed.max(axis=1))) == 3  # both bots, and a snapshot


def test_an_early_average_becomes_the_anchor_for_good(learner_of):
    keys = MIRROR | {"ppo.anchor.after_steps": 64}
    learner = learner_of(opponent=None, self_play=True, steps=1000, overrides=keys).learn(64)
    assert learner.versions.anchor is None
    early = learner.learn(64).versions.average.clone()
    assert "train/anchor_kl" not in learner.figures
    learner.learn(128)
    assert learner.figures["train/anchor_kl"] > 0
    torch.testing.assert_close(learner.versions.anchor.state_dict(), early.state_dict())


def test_a_resumed_run_keeps_its_anchor_unless_it_is_lifted(quick, learner_of, tmp_path):
    given = {"opponent": None, "self_play": True, "overrides": {"ppo.anchor.after_steps": 1}}
    anchors = []
    for steps in (256, 512):
        quick(tmp_path, steps=steps, resume=bool(anchors), **given)
        anchors.append(under("anchor.", RunFolder(tmp_path).load().state))
    assert anchors[0]
    torch.testing.assert_close(*anchors)
    given["overrides"] = {"ppo.anchor.after_steps": None}
    lifted = learner_of(out=tmp_path, steps=1024, resume=True, **given).learn(64)
    assert "train/anchor_kl" not in lifted.figures


def test_a_run_against_bots_takes_no_anchor(learner_of):
    learner = learner_of(steps=1000, overrides={"ppo.anchor.after_steps": 1}).learn(256)
    assert learner.versions.anchor is None


def test_a_late_joiner_has_no_steps_before_it_joins(learner_of):
    keys = TABLE | MIRROR | {"joining": {"at_start": 4, "every_steps": 6, "at_once": 4}}
    keys |= {"ppo.num_envs": 8, "ppo.n_steps": 12}
    learner = learner_of(opponent=None, self_play=True, overrides=keys).learn(1)
    assert learner.counters.steps == 4 * 12 + 4 * 6


def test_in_sequential_turns_a_seat_counts_its_own_and_the_discount_goes_by_the_clock(learner_of):
    keys = MIRROR | {"turns": "sequential", "ppo.num_envs": 2, "ppo.gamma": 0.5}
    games = learner_of(opponent=None, self_play=True, overrides=keys).games
    rounds = [(games.count_turns(), *games.play(np.zeros(2, np.int64))[1]) for _ in range(4)]
    assert rounds == [(1, 1, 1), (1, 0.5, 0.5)] * 2


@pytest.mark.parametrize(("turns", "rounds"), [("simultaneous", 1), ("sequential", 2)])
def test_first_games_are_spread_over_all_stages_of_the_clock(learner_of, turns, rounds):
    keys = MIRROR | {
        "turns": turns,
        "ending.steps": 16,
        "ppo.num_envs": 8,
        "ppo.n_steps": 4 * rounds,
    }
    learner = learner_of(opponent=None, self_play=True, overrides=keys, steps=10**4).learn(3 * 32)
    assert [learner.games.batch.world(index).second // 60 for index in range(4)] == [12, 8, 4, 0]


def test_the_critic_also_learns_from_some_seats_that_have_no_turn(learner_of):
    keys = MIRROR | {"turns": "sequential", "ppo.num_envs": 2}
    buffer = learner_of(opponent=None, self_play=True, overrides=keys).learn(1).buffer
    assert sorted(buffer.masks[:2].sum(axis=1) > 1) == [False, True]


def test_in_a_drill_the_other_seat_keeps_its_bot(learner_of):
    batch = learner_of(scenario="drill-raid", opponent=None, self_play=True).games.batch
    assert [batch.labels(world) for world in range(2)] == [["learner", "idle"]] * 2


@pytest.mark.slow
@pytest.mark.parametrize("self_play", [False, True])
@pytest.mark.parametrize("name", [name for name in shipped("scenario") if "massive" not in name])
def test_every_shipped_scenario_trains(learner_of, name, self_play):
    overrides = {"ppo.num_envs": 2, "ppo.n_steps": 32} | few_variants(name)
    given = {"preset": None, "overrides": overrides, "steps": 10**5}
    learner = learner_of(scenario=name, opponent=None, self_play=self_play, **given)
    before = learner.checkpoint().state["weights.actor.bias"]
    assert not torch.equal(learner.learn(1).checkpoint().state["weights.actor.bias"], before)


def test_the_pool_keeps_its_size_and_its_newest_snapshot(played):
    saved = RunFolder(played.out).load()
    assert (len(saved.standings.snapshots), saved.standings.snapshots[-1]) == (3, played.steps)
    assert torch.equal(saved.pool[f"{played.steps}.0.weight"], saved.state["average.0.weight"])


def test_a_seed_fixes_self_play(quick, played, tmp_path):
    again = quick(tmp_path, opponent=["idle", "random"], self_play=True, steps=640, overrides=OFTEN)
    assert again.policy.read_bytes() == played.policy.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 8])
def test_those_who_beat_the_learner_are_rated_higher_and_met_more(quick, tmp_path, players):
    settings = (TABLE if players == 8 else {}) | {"ppo.num_envs": 16 * players}
    settings |= {"ppo.pool.snapshot_steps": 512, "ppo.pool.share": 1, "ppo.learning_rate": 1e-9}
    settings |= {"ppo.pool.exploiter_share": 0}
    run = quick(
        tmp_path, opponent=["idle", Builder], self_play=True, steps=2048, overrides=settings
    )
    last = {tag: [*curve.values()][-1] for tag, curve in curves(tmp_path).items()}
    idle, builder = run.opponents
    assert last[f"ratings/{idle}"] < last["ratings/learner"] < last[f"ratings/{builder}"]
    assert last[f"opponents/{builder}"] > 3 * last[f"opponents/{idle}"]
    wins = np.array(RunFolder(tmp_path).load().standings.wins)
    assert (wins + wins.T)[-1, 1] > 2 * (wins + wins.T)[-1, 0]


def test_an_opponent_that_is_named_twice_is_shown_with_both_its_shares(learner_of):
    figures = learner_of(opponent=["idle"] * 2, self_play=True).league.figures()
    assert figures["opponents/idle-v0"] == pytest.approx(2 / 3)
    assert figures["opponents/snapshots"] == pytest.approx(1 / 3)


def test_a_snapshot_keeps_its_seat_for_the_whole_game_though_it_leaves_the_pool(learner_of):
    keys = OFTEN | {"ppo.pool.share": 1, "ppo.pool.exploiter_share": 0}
    learner = learner_of(opponent=None, self_play=True, overrides=keys)
    games, league = learner.games, learner.league
    seated = games.holders.copy()
    for step in range(1, 13):
        league.wins[0, -1], league.wins[-1, 0] = 0, 99  # the oldest is the weakest
        league.update(100 * step, games.batch.holders)
        games.play(np.zeros(4, np.int64))
        assert (games.holders == seated).all()
    assert seated.max() == 0
    assert 0 in league.networks.keys() - league.snapshots.keys()
    games.play(np.zeros(4, np.int64))
    league.update(1200, games.batch.holders)
    assert 0 not in league.networks


def test_an_exploiter_learns_from_its_own_seats_and_then_joins_the_pool(quick, tmp_path):
    keys = {"ppo.pool.exploiter_share": 0.5, "ppo.pool.share": 0, "ppo.pool.exploiter_steps": 192}
    quick(tmp_path, opponent=None, self_play=True, steps=256, overrides=keys)
    saved = RunFolder(tmp_path).load()
    assert (saved.standings.snapshots, saved.standings.exploiters) == ([0, 192], [192])
    for other in (saved.pool["0.0.weight"], saved.state["weights.0.weight"]):
        assert not torch.equal(saved.pool["192.0.weight"], other)
    assert all(0 <= score <= 1 for score in curves(tmp_path)["exploiter/score"].values())


def test_a_game_starts_anew_once_no_seat_that_learns_is_left(learner_of):
    keys = {"players": 3, "placement.kind": "rings", "ppo.num_envs": 3, "ppo.pool.share": 1}
    keys |= {"ppo.pool.exploiter_share": 0, "ending.steps": 720, "map_size": 11}
    games = learner_of(
        scenario="duel", opponent=["rusher"] * 50, self_play=True, overrides=keys
    ).games
    [own] = np.flatnonzero(games.holders == LEARNER)
    while not games.results["done"][own]:
        games.play(np.zeros(3, np.int64))
    assert games.ended.all()
    assert not games.results["done"].all()
    games.play(np.zeros(3, np.int64))
    assert games.batch.world(0).second == 0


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
    pool = {name: tensor for name, tensor in saved.pool.items() if name != f"{played.steps}.0.bias"}
    RunFolder(tmp_path).save(replace(saved, pool=pool), fiefdom.BatchEnv(tiny).task)
    with pytest.raises(InputError, match=r"checkpoint\.safetensors: damaged"):
        quick(tmp_path, resume=True)
