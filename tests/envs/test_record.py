"""The `record` option: one file for each episode, however it ends."""

import numpy as np
import pytest

import fiefdom
from fiefdom import BatchEnv, InputError, Replay
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv
from fiefdom.viewer.replays.verification import first_difference

SHORT = {"ending.steps": 4}


def replays(folder):
    return [Replay.load(path) for path in sorted(folder.iterdir())]


def lengths(folder):
    return [(replay.header.steps, replay.header.ending) for replay in replays(folder)]


def test_a_finished_episode_is_written_at_once_and_shows_the_game(brawl, conquer, tmp_path):
    env = GymEnv(brawl, "idle", seat=2, record=tmp_path / "new" / "games")
    observation, info = env.reset(seed=5)
    over = False
    while not over:
        observation, _, over, _, info = env.step(conquer(observation, info["action_mask"]))
    [replay] = replays(tmp_path / "new" / "games")
    assert (replay.header.seed, replay.header.ending) == (5, "conquest")
    assert [seat.label for seat in replay.header.players] == ["idle", "idle", "learner"]
    assert replay.cities(replay.header.steps) == env.world.cities()
    assert first_difference(replay) is None


def test_truncation_reset_and_close_each_write_an_episode_once(brawl, tmp_path):
    env = GymEnv(brawl, record=tmp_path, max_cycles=3)
    for steps in (3, 0, 2, 1):
        env.reset()
        for _ in range(steps):
            env.step(0)
    env.close()
    env.close()
    assert lengths(tmp_path) == [(3, None), (2, None), (1, None)]


@pytest.mark.parametrize(
    ("make", "wait", "last"),
    [
        (GymVectorEnv, lambda env: env.step([0]), 1),  # one step goes on the reset
        (BatchEnv, lambda env: env.step([[0, 0, 0]]), 1),
        (fiefdom.sb3_vec_env, lambda env: env.step(np.array([0])), 2),
    ],
)
def test_an_environment_that_resets_itself_writes_each_episode(brawl, tmp_path, make, wait, last):
    env = make(brawl, overrides=SHORT, record=tmp_path)
    env.reset()
    for _ in range(6):
        wait(env)
    env.close()
    assert lengths(tmp_path) == [(4, "time"), (last, None)]


def test_pettingzoo_environments_record(brawl, tmp_path):
    parallel = fiefdom.parallel_env(brawl, overrides=SHORT, record=tmp_path)
    parallel.reset()
    while parallel.agents:
        parallel.step(dict.fromkeys(parallel.agents, 0))
    aec = fiefdom.aec_env(brawl, record=tmp_path)
    aec.reset()
    for _ in range(7):
        aec.step(0)
    aec.close()
    assert lengths(tmp_path) == [(4, "time"), (2, None)]


@pytest.mark.parametrize(
    ("chosen", "worlds"), [({}, [0]), ({"record_worlds": range(1, 3)}, [1, 2])]
)
def test_only_the_chosen_worlds_are_recorded_and_none_plays_otherwise(
    brawl, tmp_path, chosen, worlds
):
    options = {
        "num_worlds": 4,
        "bots": {1: "random"},
        "threads": 2,
        "overrides": {"cities_per_step": 2},
    }
    unrecorded, recorded = (
        BatchEnv(brawl, **options),
        BatchEnv(brawl, record=tmp_path, **chosen, **options),
    )
    for env in (unrecorded, recorded):
        env.reset(seed=0)
        for _ in range(15):
            env.step(env.sample_actions())
        env.close()
    for index in range(4):
        assert unrecorded.world(index).digest() == recorded.world(index).digest()
    assert [one.cities(one.header.steps) for one in replays(tmp_path)] == [
        unrecorded.world(index).cities() for index in worlds
    ]


def test_an_order_given_to_the_live_world_is_in_that_episode_alone(brawl, tmp_path):
    env = GymEnv(brawl, "idle", seat=0, record=tmp_path, max_cycles=1)
    env.reset(seed=0)
    env.world.order(
        0, fiefdom.orders.Train(city=env.world.view(0).city.place, unit="lord", count=1)
    )
    env.world.clone().advance(10)
    env.step(0)
    env.reset(seed=0)
    env.step(0)
    garrisons = [replay.knowledge(0, 1).cities[0].garrison for replay in replays(tmp_path)]
    assert garrisons == [{"lord": 1}, {}]


@pytest.mark.parametrize("worlds", [[2], [-1], [], "all", 1, [0.0]])
def test_worlds_that_are_not_there_are_refused(brawl, tmp_path, worlds):
    with pytest.raises(InputError, match="record_worlds is a list of numbers from 0 to 1"):
        BatchEnv(brawl, 2, record=tmp_path, record_worlds=worlds)


def test_a_folder_that_cannot_be_made_is_refused_before_any_game(brawl, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot keep replays in"):
        GymEnv(brawl, record=tmp_path / "file")
    with pytest.raises(InputError, match="need a folder's path, not True"):
        GymEnv(brawl, record=True)
