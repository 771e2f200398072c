"""Games that start from positions, and opponents that change between games."""

import pickle
from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.recordings import play_at_random, replay_of

import fiefdom
from fiefdom import BatchEnv, InputError


def make(scenario, opponents="rule", **options):
    return gym.make(
        "fiefdom/Custom-v0", scenario=scenario, opponents=opponents, **options
    ).unwrapped


def played(scenario, rounds, seed=0, **overrides):
    world = fiefdom.World(scenario, seed, overrides=overrides)
    fiefdom.roll_out(world, "rule", rounds)
    return world


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("brawl", {"cities_per_step": "all"}),
        ("brawl", {"cities_per_step": 2, "turns": "sequential"}),
        ("teams", {}),
        pytest.param("highlands", {}, marks=pytest.mark.slow),
        pytest.param("frontier", {}, marks=pytest.mark.slow),
    ],
)
def test_a_continued_game_is_the_game_that_was_never_stopped(brawl, name, overrides, tmp_path):
    scenario = fiefdom.load_scenario(brawl if name == "brawl" else name, overrides)
    first, second = BatchEnv(scenario), BatchEnv(scenario, 3, journal=True)
    first.reset(seed=4), second.reset(seed=9)
    for _ in range(31):
        step = first.step(first.sample_actions())
    first.world().save(tmp_path / "game.world")
    untouched = second.world(1).digest()
    resumed = second.restart([2, 0], start=[first.world(), tmp_path / "game.world"])
    assert resumed.first.all()
    assert second.world(1).digest() == untouched
    assert_array_equal(resumed.obs, step.obs[[0, 0]])
    for _ in range(30):
        actions = first.sample_actions()
        step, other = first.step(actions), second.step(actions.repeat(3, axis=0))
        for part in ("obs", "masks", "rewards", "terminated"):
            assert_array_equal(getattr(other, part)[[0, 2]], getattr(step, part)[[0, 0]])
    assert second.world(0).digest() == second.world(2).digest() == first.world().digest()


def test_a_learner_meets_the_same_seat_and_bots_in_a_position_of_its_own_game():
    env, other = (make("duel", ["rule", "random", "rusher"]) for _ in range(2))
    for seed in range(6):
        _, info = env.reset(seed=seed)
        for _ in range(20):
            env.step(0)
        _, again = other.reset(seed=99, options={"world": env.world})
        assert (again["seat"], again["opponent"]) == (info["seat"], info["opponent"])
        for _ in range(60):
            assert env.step(0)[1] == other.step(0)[1]
        assert env.world.digest() == other.world.digest()


def test_each_listed_world_gets_its_own_position_and_none_is_a_new_game():
    batch, worlds = BatchEnv("duel", 3), [played("duel", rounds) for rounds in (5, 9)]
    batch.reset(seed=0)
    batch.restart([2, 1, 0], start=[worlds[0], None, worlds[1]])
    step = batch.scenario.step_seconds
    assert [batch.world(index).second // step for index in range(3)] == [9, 0, 5]
    assert worlds[0].digest() == played("duel", 5).digest()


def test_a_position_with_more_cities_than_the_batch_has_rows_for(brawl):
    world, batch = fiefdom.World(brawl, 0, overrides={"ending.steps": 500}), BatchEnv(brawl, 2)
    while len(world.cities()) < 20:
        world.step(["found:site0"] * 3)
    batch.reset(seed=0, start=[None, world])
    assert batch.world(1).cities() == world.cities()
    assert batch.world(0).digest() == fiefdom.World(brawl, 0).digest()


@pytest.mark.slow
def test_a_position_crosses_size_classes(brawl, monkeypatch):
    world = played(brawl, 30)
    with monkeypatch.context() as patch:
        patch.setattr("fiefdom.engine.state.sizes.SMALL", fiefdom.engine.state.sizes.LARGEST)
        batch = BatchEnv(brawl)
    batch.reset(start=world)
    assert batch.world().location[0].book.sizes != world.location[0].book.sizes
    assert batch.world().digest() == world.digest()


def test_a_position_may_be_seen_through_other_slots_and_end_sooner(brawl):
    world = played(brawl, 30)
    env = make(brawl, overrides={"slots.rivals": 1, "ending.steps": 32}, seat=1)
    observation, _ = env.reset(options={"world": world})
    same = played(brawl, 0, **{"slots.rivals": 1})
    assert observation.shape == same.observe(0).shape
    assert env.world.cities() == world.cities()
    assert [env.step(0)[2] for _ in range(2)] == [False, True]


def test_a_list_of_scenarios_plays_a_position_by_its_own(brawl):
    slow = fiefdom.load_scenario(brawl, {"step_seconds": 20})
    env = make([brawl, slow])
    for index, scenario in enumerate([brawl, slow]):
        assert env.reset(options={"world": played(scenario, 2)})[1]["scenario_index"] == index


def test_any_step_of_a_replay_is_a_position(brawl):
    world, clones = play_at_random(brawl, 3, rounds=30, every=10)
    replay = replay_of(world)
    assert {step: replay.position(step).digest() for step in clones} == {
        step: clone.digest() for step, clone in clones.items()
    }
    with pytest.raises(InputError, match="a step is a number from 0 to 30"):
        replay.position(31)
    replay.tables["stocks"]["stock"] += 1
    with pytest.raises(InputError, match="as it was recorded"):
        replay.position(10)


def test_games_draw_their_starts_from_a_pool_by_weight():
    env = fiefdom.sb3_vec_env("duel", 100, ["idle", "random"], max_cycles=1)
    env.env_method("set_starts", [None, played("duel", 1), played("duel", 2)], weights=[1, 3, 0])
    env.seed(0)
    env.reset()
    starts = Counter()
    for _ in range(4):
        infos = env.step(np.zeros(100, int))[3]
        starts.update(world.second // env.scenario.step_seconds for world in env.get_attr("world"))
    assert starts.keys() == {0, 1}
    assert starts[1] == pytest.approx(300, abs=30)
    assert sum(info["opponent"] for info in infos) == pytest.approx(50, abs=20)
    env.set_starts(None)
    env.step(np.zeros(100, int))
    assert not any(world.second for world in env.get_attr("world"))


def test_sb3s_options_hold_for_one_reset():
    env = fiefdom.sb3_vec_env("duel", 2)
    env.set_options([{}, {"world": (world := played("duel", 3))}])
    world.step()
    with pytest.raises(InputError, match="differs"):
        env.set_options({"world": fiefdom.World("teams")})
    for steps in (3, 0):
        env.reset()
        assert [w.second // env.scenario.step_seconds for w in env.get_attr("world")] == [0, steps]


@pytest.fixture(scope="module")
def one_down(brawl, conquer):
    """A position in which one player is out, and their seat."""
    world = fiefdom.World(brawl, 0)
    while not (out := [one.player for one in world.standings() if one.rank]):
        world.step({0: conquer(world.observe(0), world.action_mask(0))})
    return world, out[0]


def test_a_seat_that_is_out_is_passed_over_or_refused(brawl, one_down):
    world, out = one_down
    world = world.clone()
    world.location[0].headers["seed"] = out  # so that it is the learner's by rights
    assert make(brawl).reset(options={"world": world})[1]["seat"] == (out + 1) % 3
    with pytest.raises(InputError, match=f"your seat, {out}, is out"):
        make(brawl, seat=out).reset(options={"world": world})
    with pytest.raises(InputError, match="every seat of yours is out"):
        BatchEnv(brawl, bots={s: "idle" for s in range(3) if s != out}).reset(start=world)


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (lambda: fiefdom.World("polis"), r"from polis-v0, .* in .*game\.resources"),
        (lambda: played("duel", 0, **{"game.caps.reports": 3}), r"in game\.caps; only"),
        (lambda: played("duel", None), "game is over"),
        (lambda: played("duel", 4), r"past this scenario's ending\.steps, 3"),
        (lambda: "no.world", r"no\.world"),
        (lambda: 7, "a position is a World"),
        (lambda: [None], "one position or 2, not 1"),
    ],
)
def test_a_bad_position_is_refused_by_name_and_changes_nothing(start, cause):
    batch, twin = (BatchEnv("duel", 2, overrides={"ending.steps": 3}) for _ in range(2))
    batch.reset(seed=0), twin.reset(seed=0)
    start = start()
    for call in (lambda: batch.restart([0, 1], start), lambda: batch.reset(5, start)):
        with pytest.raises(InputError, match=cause):
            call()
    assert batch.world(1).digest() == twin.world(1).digest()
    assert_array_equal(batch.reset().obs, twin.reset().obs)


def test_a_recorded_world_takes_no_position(tmp_path):
    batch, world = BatchEnv("duel", 2, record=tmp_path), played("duel", 1)
    batch.reset(start=[None, world])
    for call in (lambda: batch.restart([0], world), lambda: batch.set_starts(world)):
        with pytest.raises(InputError, match="world 0 is recorded"):
            call()


def test_new_opponents_come_with_each_worlds_next_game_by_their_weights():
    env = fiefdom.sb3_vec_env("duel", 200, "idle", max_cycles=2)
    env.seed(0)
    env.reset()
    env.set_opponents(["rule", "idle", "random"], weights=[1, 0, 3])
    assert env.opponents == ["idle", "rule", "random"]
    steps = [env.step(np.zeros(200, int))[3] for _ in range(3)]
    assert {info["opponent"] for infos in steps[:2] for info in infos} == {0}
    for index, info in enumerate(steps[2]):
        labels = env.batch.labels(index)
        assert labels[info["seat"]] == "learner"
        assert labels[1 - info["seat"]] == env.opponents[info["opponent"]]
    met = Counter(info["opponent"] for info in steps[2])
    assert met.keys() == {1, 2}
    assert met[2] == pytest.approx(150, abs=20)


def test_an_opponent_that_is_set_plays_as_one_that_was_given():
    given, changed = make("duel", "random"), make("duel", "idle")
    changed.set_opponents("random")
    changed = pickle.loads(pickle.dumps(changed))
    for env in given, changed:
        env.reset(seed=1)
        for _ in range(30):
            env.step(0)
    assert given.world.digest() == changed.world.digest()


def test_a_file_is_read_anew_keeps_its_place_and_the_old_agent_is_let_go(tmp_path):
    file, env = tmp_path / "bot.py", make("duel", "idle", seat=0)
    for action, queued in (("wait", 0), ("upgrade:mine", 1), ("wait", 0), ("wait", 0)):
        file.write_text(f"class Bot:\n    def act(self, *_):\n        return {action!r}\n")
        env.set_opponents(file)
        assert env.reset()[1]["opponent"] == 1
        env.step(0)
        city = env.world.view(1).city
        assert len(city.build_queue) + city.points == queued
    assert env.opponents == ["idle", file]
    assert len(env.batch.seating._drivers) == 2  # the last game's, and this one's


def test_a_batchs_bot_seats_draw_from_the_list_by_team():
    batch = BatchEnv("teams", 20, bots=dict.fromkeys(range(1, 8), "idle"))
    batch.set_opponents(["rule", "random"])
    batch.reset(seed=0)
    rivals = [batch.labels(index)[batch.scenario.sides[1].start :] for index in range(20)]
    size = batch.scenario.teams[1]
    assert {tuple(labels[:size]) for labels in rivals} == {("rule",) * size, ("random",) * size}
    met = [batch.opponents[place] for place in batch.opponent_indices()]
    assert met == [labels[0] for labels in rivals]
    with pytest.raises(InputError, match="no seat is a bot's"):
        BatchEnv().set_opponents("rule")


@pytest.mark.parametrize(
    ("opponents", "weights", "cause"),
    [
        (["rule", "random"], [1, -1], "that of 'random' must be 0 or more, not -1"),
        (["rule", "random"], [1, float("nan")], "that of 'random'"),
        (["rule", "random"], [0, 0], "at least one must be above 0"),
        (["rule", "random"], [1], "a list of 2"),
        (["rule", "rulle"], None, "unknown agent 'rulle'"),
        (type("Far", (), {"observation": "map", "map_radius": 99, "act": id}), None, "radius"),
        ([], None, "name at least one"),
    ],
)
def test_bad_opponents_are_refused_by_name_and_change_nothing(opponents, weights, cause):
    env = make("duel", "idle")
    env.reset(seed=0)
    with pytest.raises(InputError, match=cause):
        env.set_opponents(opponents, weights)
    env.step(0)
    assert (env.opponents, env.reset()[1]["opponent"]) == (["idle"], 0)


@pytest.mark.parametrize(
    "overrides", [{"fog": False}, {"slots.hostile": 2}, {"handicaps": {1: {"income": 2}}}]
)
def test_a_position_may_be_played_without_fog_or_with_a_handicap(brawl, overrides, tmp_path):
    world, batch = played(brawl, 20), BatchEnv(brawl, overrides=overrides)
    batch.reset(start=world)
    factor = 2 if "handicaps" in overrides else 1
    assert batch.world().view(1).income == factor * world.view(1).income
    batch.world().save(tmp_path / "game.world")
    assert_array_equal(
        fiefdom.World.load(tmp_path / "game.world").observe(1), batch.world().observe(1)
    )
    back = BatchEnv(brawl)
    back.reset(start=batch.world())
    assert back.world().digest() == world.digest()


def test_every_environment_starts_from_a_position_and_names_seats_and_opponents(brawl):
    world = played(brawl, 3)
    options, bots = {"world": world}, {0: "idle", 2: "random"}
    for env in fiefdom.parallel_env(brawl, bots), fiefdom.aec_env(brawl, bots):
        env.set_opponents("rule")
        returned = env.reset(options=options)
        info = (returned[1] if returned else env.infos)["player_1"]
        assert env.world.digest() == world.digest()
        assert (info["seat"], env.opponents[info["opponent"]]) == (1, "rule")
    assert fiefdom.parallel_env(brawl).reset()[1]["player_2"]["opponent"] == -1
    text = fiefdom.text_env(brawl)
    text.set_opponents("idle")
    observation, info = text.reset(options=options)
    assert ("Second 30 " in observation, text.opponents[info["opponent"]]) == (True, "idle")


def test_a_vector_environment_gives_positions_only_to_the_games_that_it_resets(brawl):
    envs = gym.make_vec("fiefdom/Custom-v0", 3, scenario=brawl)
    envs.reset(seed=0, options={"world": [None, played(brawl, 1), played(brawl, 2)]})
    _, infos = envs.reset(options={"world": played(brawl, 5), "reset_mask": np.arange(3) == 1})
    assert [world.second for world in envs.get_attr("world")] == [0, 50, 20]
    assert infos["seat"][1] == envs.get_attr("seat")[1]


def test_an_object_is_frozen_as_it_was_when_it_was_set():
    class Learner:
        action = "wait"

        def act(self, *_):
            return self.action

    env, learner = make("duel", "idle", seat=0), Learner()
    for queued in (0, 1):
        env.set_opponents(learner)
        learner.action = "upgrade:mine"
        env.reset(seed=0)
        env.step(0)
        assert len(env.world.view(1).city.build_queue) == queued
    assert env.opponents == ["idle", learner]


def test_an_opponent_with_no_weight_is_no_teammate_either():
    env = fiefdom.sb3_vec_env("teams", 8)
    env.set_opponents(["random", "idle"], weights=[1, 0])
    env.reset()
    assert {name for index in range(8) for name in env.batch.labels(index)} == {"learner", "random"}


def test_a_learner_with_no_city_starts_at_the_positions_own_second(brawl, conquer):
    world = fiefdom.World(brawl, 0, overrides={"teams": [1, 2]})
    while not (landless := [one.player for one in world.standings() if not one.cities]):
        world.step({0: conquer(world.observe(0), world.action_mask(0))})
    env = make(world.scenario, seat=landless[0])
    env.reset(options={"world": world})
    assert env.world.digest() == world.digest()
