"""Learners who join late, stop playing, or hand their seat to a bot."""

import pickle

import numpy as np
import pytest

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv
from fiefdom.viewer.replays.verification import first_difference

LATE = {"joining": {"at_start": 1, "every_steps": 3}, "ending.steps": 9}
ENDLESS = {"ending": {"conquest": False, "steps": None}}
each_order = pytest.mark.parametrize("turns", ["simultaneous", "sequential"])


class Builder:
    def act_view(self, view):
        return "upgrade:keep" if "upgrade:keep" in view.legal_actions else "wait"


def test_a_late_joiner_is_an_agent_from_the_start_and_waits_until_it_joins(brawl):
    env = fiefdom.parallel_env(brawl, {0: "idle"}, overrides=LATE)
    infos, free = env.reset(seed=0)[1], []
    while env.agents:
        free.append([infos[name]["action_mask"].sum() > 1 for name in ("player_1", "player_2")])
        infos = env.step(dict.fromkeys(env.agents, "wait"))[4]
    assert free == [[False, False]] * 3 + [[True, False]] * 3 + [[True, True]] * 3


@each_order
def test_a_lone_learners_episode_begins_at_its_first_turn(brawl, turns):
    env = GymVectorEnv(brawl, 3, "idle", overrides=LATE | {"turns": turns})
    _, infos = env.reset(seed=[0, 1, 2])
    assert [env.batch.world(index).second for index in range(3)] == [0, 30, 60]
    for _ in range(3):
        assert (infos["action_mask"].sum(axis=1) > 1).all()
        _, _, terminated, _, infos = env.step(np.zeros(3, int))
    assert terminated.tolist() == [False, False, True]
    assert env.step(np.zeros(3, int))[4]["action_mask"][2].sum() > 1


def test_no_seed_picks_a_seat_that_would_join_too_late(brawl):
    env = GymVectorEnv(brawl, 12, "idle", overrides=LATE | {"ending.steps": 6})
    env.reset(seed=list(range(12)))
    assert set(env.batch.seats.flat) == {0, 1}


def test_a_game_that_ends_before_the_first_turn_is_an_episode_of_one_step(brawl):
    env = GymEnv(brawl, Builder, seat=2, overrides=LATE | {"ending.points": 1}, reward="outcome")
    assert env.reset(seed=0)[1]["action_mask"].sum() == 1
    assert env.step("wait")[1:3] == (-0.5, True)


def test_a_player_is_added_to_a_recorded_world_with_no_end(brawl, tmp_path):
    keys = ENDLESS | {"joining": {"at_start": 1}}
    env = GymEnv(brawl, Builder, seat=2, overrides=keys, max_cycles=4, record=tmp_path)
    env.reset(seed=0)
    env.step("wait")
    assert (env.world.add_player(), env.world.add_player(), env.world.second) == (1, 2, 10)
    assert env.step("wait")[4]["action_mask"].sum() > 1
    assert [env.step("upgrade:keep")[2:4] for _ in range(2)] == [(False, False), (False, True)]
    assert all(env.world.counters(seat)["upgrades"] for seat in range(3))
    [file] = tmp_path.iterdir()
    assert first_difference(fiefdom.Replay.load(file)) is None


@each_order
@pytest.mark.parametrize("caretaker", [None, "idle"])
def test_an_inactive_learner_waits_a_step_at_a_time(brawl, turns, caretaker):
    inactivity = {"steps": {"min": 2, "max": 2}, "seats": [1], "caretaker": caretaker}
    keys = ENDLESS | {"inactivity": inactivity, "turns": turns}
    env = GymEnv(brawl, "idle", seat=1, overrides=keys)
    env.reset(seed=0)
    free = [env.step("wait")[4]["action_mask"].sum() > 1 for _ in range(5)]
    assert (free, env.world.second) == ([True, False, False, False, False], 50)


@each_order
def test_a_bot_plays_a_seat_for_a_while_and_the_learner_is_paid(brawl, turns, tmp_path):
    keys = {"ending.steps": 8, "turns": turns}
    env = GymEnv(
        brawl, "idle", seat=0, overrides=keys, reward="outcome", on_illegal="raise", record=tmp_path
    )
    env.reset(seed=0)
    assert env.hand_over("learner", Builder)[1]["action_mask"].sum() == 1
    masks = [env.step("found:site0")[4]["action_mask"].sum() for _ in range(3)]
    assert (masks, env.world.second, len(env.world.cities())) == ([1] * 3, 30, 3)
    assert env.hand_over(0, None)[1]["action_mask"].sum() > 1
    env.step("train:soldier:1")
    env.hand_over("player_0", "idle")
    assert [env.step("wait")[1:3] for _ in range(4)] == [(0, False)] * 3 + [(1, True)]
    replay = fiefdom.Replay.load(*tmp_path.iterdir())
    assert replay.header.players[0].label == "learner / Builder / idle"
    assert first_difference(replay) is None
    assert env.reset()[1]["action_mask"].sum() > 1


@each_order
def test_the_aec_environment_asks_an_agent_that_has_taken_its_seat_back(brawl, turns):
    env = fiefdom.aec_env(brawl, {2: "idle"}, overrides={"turns": turns})
    env.reset(seed=0)
    for name in env.agents:
        env.hand_over(name, "idle")
    while env.world.second < 20:
        assert env.last()[4]["action_mask"].sum() == 1
        env.step("wait")
    env.hand_over("player_1", None)
    while env.world.second < 30:
        env.step("found:site0")
    assert [one.cities for one in env.world.standings()] == [1, 2, 1]


def test_a_hand_over_holds_in_the_worlds_named_and_survives_pickling(brawl):
    batch = fiefdom.BatchEnv(brawl, 2, {2: "idle"})
    batch.reset(seed=0)
    batch.hand_over(2, Builder)
    step = batch.hand_over(1, "random", worlds=[1])
    assert (step.active.tolist(), step.rewards.any()) == ([[True, True], [True, False]], False)
    copy = pickle.loads(pickle.dumps(batch))
    for one in (batch, copy) * 10:
        one.step(np.zeros((2, 2), int))
    assert copy.labels(1) == ["learner", "random", "Builder"]
    assert copy.world(1).digest() == batch.world(1).digest()


def test_handing_over_in_every_game_loads_a_bot_once(brawl):
    env = fiefdom.sb3_vec_env(brawl, 2, "idle")
    for _ in range(3):
        env.reset()
        env.hand_over("learner", "spare=idle")
        assert env.action_masks().sum() == 2
    assert len(env.batch.seating.agents) == 2


@pytest.mark.parametrize(
    ("seat", "agent", "cause"),
    [(2, None, "began as a bot's"), (3, "idle", "unknown seat"), (0, "idl", "unknown agent")],
)
def test_a_wrong_hand_over_is_refused_and_changes_nothing(brawl, seat, agent, cause):
    env = fiefdom.parallel_env(brawl, {2: "idle"})
    env.reset(seed=0)
    with pytest.raises(fiefdom.InputError, match=cause):
        env.hand_over(seat, agent)
    assert env.batch.labels() == ["learner", "learner", "idle"]


def test_a_reset_returns_when_the_map_closes_before_the_learner_can_join():
    endless = {"ending": {"conquest": False, "steps": None}, "teams": [1, 5]}
    late = endless | {"joining.every_steps": 100}
    env = GymEnv("frontier", overrides=late, opponents="idle", seat=4)
    _, info = env.reset(seed=0)
    assert (info["action_mask"].sum(), env.world.standings()[4].cities) == (1, 0)


def test_handing_over_to_an_agent_that_fails_to_import_changes_nothing(brawl, tmp_path):
    (tmp_path / "broken.py").write_text("1 / 0")
    env = GymEnv(brawl, "idle")
    env.reset(seed=0)
    with pytest.raises(fiefdom.InputError, match="ZeroDivisionError"):
        env.hand_over("learner", f"{tmp_path / 'broken.py'}:Agent")
    env.step(0)
    assert env.batch.labels()[env.seat] == "learner"
