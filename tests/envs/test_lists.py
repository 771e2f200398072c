"""Environments over a list of scenarios, and the rule features."""

import copy
import math
import pickle

import gymnasium as gym
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fiefdom
from fiefdom import BatchEnv, InputError, World
from fiefdom.configs.limits import MAX_SCENARIOS
from fiefdom.engine.game import worlds

SEEDS = list(range(8))


@pytest.fixture(scope="module")
def family():
    """They differ in numbers, in the sizes of their tables, and in how long they last."""
    small = fiefdom.load_scenario("duel", {"ending.steps": 40})
    large = {"map_size": 31, "game.caps.reports": 20, "game.sight": 30, "step_seconds": 200}
    return [small, fiefdom.vary(fiefdom.load_scenario(small, large), 1, 1), "drill-defend"]


def same_rows(step, world, alone):
    for name in set(step._fields) - {"scenario_index"}:
        assert_array_equal(getattr(step, name)[world], getattr(alone, name)[0], name)


def test_each_game_is_the_one_that_its_scenario_alone_would_give(family):
    batch = BatchEnv(family, len(SEEDS), {1: "rule"}, threads=2, rule_features=True)
    step = batch.reset(SEEDS)
    drawn = step.scenario_index.tolist()
    lone = {
        drawn.index(index): BatchEnv(one, 1, {1: "rule"}, rule_features=True)
        for index, one in enumerate(family)
    }
    for world, env in lone.items():
        same_rows(step, world, env.reset(SEEDS[world]))
    for turn in range(40):
        actions = batch.sample_actions()
        step = batch.step(actions)
        for world, env in lone.items():
            same_rows(step, world, env.step(actions[world : world + 1]))
            if step.world_done[world] or turn == 20:
                assert_array_equal(batch.state()[world], env.state()[0])
                assert batch.world(world).digest() == env.world().digest()
                assert batch.world(world).knowledge(0) == env.world().knowledge(0)
        lone = {world: env for world, env in lone.items() if not step.world_done[world]}


def test_each_episode_draws_anew_and_evenly_whatever_the_seat(family):
    env = gym.make_vec("fiefdom/Custom-v0", 200, scenario=family[:2], max_cycles=1)
    first = env.reset(seed=0)[1]["scenario_index"]
    seats = env.batch.seats[:, 0].copy()
    last, second = (env.step(np.zeros(200, int))[4]["scenario_index"] for _ in range(2))
    assert_array_equal(first, last)
    for other in (0, second, seats):
        assert 0.35 < np.mean(first == other) < 0.65


def test_every_adapter_draws_the_same_scenario_from_a_seed(family):
    single = gym.make("fiefdom/Custom-v0", scenario=family).unwrapped
    parallel, aec = fiefdom.parallel_env(family), fiefdom.aec_env(family)
    stock = fiefdom.sb3_vec_env(family, 2)
    for seed, index in zip(SEEDS, BatchEnv(family, 8).reset(SEEDS).scenario_index, strict=True):
        aec.reset(seed)
        stock.seed(seed)
        stock.reset()
        infos = [
            single.reset(seed=seed)[1],
            parallel.reset(seed)[1]["player_1"],
            aec.infos["player_0"],
            stock.step(np.zeros(2, int))[3][0],
        ]
        assert [info["scenario_index"] for info in infos] == [index] * 4
        assert single.world.scenario == parallel.world.scenario == single.scenarios[index]


def test_a_step_of_mixed_scenarios_needs_no_python_between_its_rounds(family, monkeypatch):
    batch = BatchEnv(family, 8, {1: "rule"})
    batch.reset(SEEDS)
    monkeypatch.delattr(worlds.Worlds, "play")
    batch.step(batch.sample_actions())
    assert all(batch.world(index).second > 0 for index in range(8))


def test_each_scenario_brings_its_own_opponent_and_seat():
    env = gym.make_vec("fiefdom/Custom-v0", 8, scenario=["duel", "drill-raid"])
    drawn = env.reset(seed=SEEDS)[1]["scenario_index"]
    assignments = [{tuple(env.batch.labels(w)) for w in np.flatnonzero(drawn == i)} for i in (0, 1)]
    assert assignments == [{("learner", "rule"), ("rule", "learner")}, {("learner", "idle")}]


@pytest.mark.parametrize("form", ["act", "act_batch"])
def test_a_users_agent_is_set_up_with_the_scenario_in_play(family, form):
    def action(agent):
        return "upgrade:farm" if agent.size == 31 else "upgrade:vault"

    methods = {"act": lambda self, *_: action(self)}
    if form == "act_batch":
        methods = {form: lambda self, seen, *_: [action(self)] * len(seen)}
    methods["setup"] = lambda self, task: setattr(self, "size", task.scenario.map_size)
    batch = BatchEnv(family[:2], 8, {1: type("Agent", (), methods)}, journal=True)
    batch.reset(SEEDS)
    drawn = batch.step(np.zeros((8, 1), int)).scenario_index
    ordered = [batch.world(world).journal[2].subject for world in range(8)]
    assert ordered == [("vault", "farm")[index] for index in drawn]


def test_copies_files_pictures_and_replays_follow_the_drawn_scenario(family, tmp_path):
    seed = BatchEnv(family, 8).reset(SEEDS).scenario_index.tolist().index(1)
    env, alone = (
        gym.make("fiefdom/Custom-v0", scenario=one, render_mode="rgb_array", **more).unwrapped
        for one, more in ((family, {"record": tmp_path / "games"}), (family[1], {}))
    )
    for one in (env, alone):
        one.reset(seed=seed)
        one.step("upgrade:mine")
    assert_array_equal(env.render(), alone.render())
    env.world.save(tmp_path / "saved")
    twins = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env), alone]
    for world in (World.load(tmp_path / "saved"), env.world.clone()):
        assert world.digest() == alone.world.digest()
    for one in (env, *twins):
        for _ in range(15):
            one.step("wait")
        assert one.world.digest() == env.world.digest()
    env.close()
    replay = fiefdom.Replay.load(next((tmp_path / "games").glob("*.replay")))
    assert replay.cities(16) == env.world.cities()


def test_the_smaller_scenarios_world_loads_and_grows_apart_from_the_batch(family, tmp_path):
    batch = BatchEnv(family, 8)
    world = batch.world(batch.reset(SEEDS).scenario_index.tolist().index(0))
    world.save(tmp_path / "saved")
    clone = world.clone()
    clone.location[0].reserve(100, 100)
    assert World.load(tmp_path / "saved").digest() == clone.digest() == world.digest()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"players": 3, "placement.kind": "rings"}, "it has 3 players where the first has 2"),
        ({"slots.own": 2}, "it has site0.present where the first has own2.present"),
        ({"game.train_amounts": [2, "half", "max"]}, "train:scout:2 where the first has"),
        ({"rule_features": True}, "it has rules.typical_stock where the first has nothing"),
    ],
)
def test_a_list_that_does_not_fit_together_is_refused_with_the_reason(change, reason):
    with pytest.raises(InputError, match=f"scenario 1 of the list, .*{reason}"):
        BatchEnv(["drill-raid", fiefdom.load_scenario("duel", change)])


@pytest.mark.parametrize("length", [0, MAX_SCENARIOS + 1])
def test_a_list_of_the_wrong_length_is_refused(length):
    with pytest.raises(InputError, match=f"1 to {MAX_SCENARIOS} scenarios, not {length}"):
        BatchEnv(["no such scenario"] * length)


def test_rule_features_follow_the_others_as_a_named_and_bounded_group():
    env, ordinary = (gym.make("fiefdom/DrillRaid-v0", rule_features=on) for on in (True, False))
    (seen, _), (without, _) = env.reset(seed=0), ordinary.reset(seed=0)
    names, group = env.unwrapped.feature_names, env.unwrapped.feature_groups["rules"]
    assert seen in env.observation_space
    assert_array_equal(seen[: group.slice.start], without)
    assert_array_equal(seen, env.unwrapped.world.observe(0))
    assert {name.partition(".")[0] for name in names[group.slice]} == {"rules"}
    assert group.slice.stop == len(seen) == len(set(names))
    cost, typical_stock = math.sqrt(110), math.sqrt(800 / 2)
    expected = cost / (cost + typical_stock)
    assert seen[names.index("rules.unit.knight.cost.gold")] == pytest.approx(expected)
    assert env.unwrapped.scenario.digest == ordinary.unwrapped.scenario.digest


def test_every_number_that_varies_shows_in_the_rule_features():
    def seen(scenario, overrides=None):
        return BatchEnv(scenario, overrides=overrides, rule_features=True).task.book.rule_features

    def leaves(value, path):
        if not isinstance(value, dict):
            return {path: value}
        return {k: v for key in value for k, v in leaves(value[key], f"{path}.{key}").items()}

    original = fiefdom.load_scenario("drill-raid")
    before, after = (
        leaves(s.game.model_dump(), "game") for s in (original, fiefdom.vary(original, 0, 1))
    )
    changed = {key: after[key] for key in after if after[key] != before[key]}
    kinds = {(key.split(".")[1], *key.split(".")[3:4]): key for key in changed}
    assert len(kinds) >= 13
    for key in kinds.values():
        assert seen(original, {key: changed[key]}) != seen(original), key
