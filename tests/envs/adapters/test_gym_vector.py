"""`make_vec` is held to Gymnasium's own `SyncVectorEnv`."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from numpy.testing import assert_array_equal, assert_equal

from fiefdom import InputError
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

SEEDS = [4, 9, 2]


def both(scenario, mode=AutoresetMode.NEXT_STEP, **options):
    """Ours and Gymnasium's."""
    options = {"num_envs": 3, "scenario": scenario, "opponents": "random", **options}
    stock = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    ours = gym.make_vec("fiefdom/Custom-v0", autoreset_mode=mode, **options)
    return ours, gym.make_vec("fiefdom/Custom-v0", **stock, **options)


def plain(value):
    """NumPy cannot compare the arrays inside an array of objects."""
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    if isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        return [plain(part) for part in value]
    return value


def agree(envs, call):
    ours, stock = map(call, envs)
    assert_equal(plain(ours), plain(stock))
    return ours


def reset_rows(envs, flags, seed=None):
    return agree(envs, lambda env: env.reset(seed=seed, options={"reset_mask": np.array(flags)}))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_episode_steps": 4, "mask_in_obs": True},
        {"max_episode_steps": 6, "observation": "map", "map_radius": 2},  # as the game ends
        {"max_cycles": 3, "max_episode_steps": -1},
    ],
)
def test_each_autoreset_mode_matches_gymnasiums_step_for_step(brawl, mode, options):
    envs = both(brawl, mode, overrides={"ending.steps": 6}, **options)
    assert envs[0].metadata["autoreset_mode"] == envs[0].autoreset_mode == mode
    agree(envs, lambda env: env.reset(seed=SEEDS))
    envs[0].action_space.seed(0)
    endings = np.zeros(3, int)
    for step in range(24):
        if step == 2:  # from here on the games end at different steps
            reset_rows(envs, [False, True, False])
        if step == 9:
            reset_rows(envs, [True, True, False], seed=[None, 7, 8])
        actions = envs[0].sample_actions() if step % 2 else envs[0].action_space.sample()
        _, _, terminated, truncated, _ = agree(envs, lambda env, a=actions: env.step(a))
        endings += (done := terminated | truncated)
        if done.any() and (mode == AutoresetMode.DISABLED or step % 3 == 0):
            reset_rows(envs, done)
    assert endings.min() >= 2


def test_same_step_infos_tell_the_finished_games_scenario_from_the_next(brawl):
    scenarios = [brawl, brawl.model_copy(update={"map_size": 16})]
    envs = both(scenarios, AutoresetMode.SAME_STEP, max_cycles=1)
    agree(envs, lambda env: env.reset(seed=SEEDS))
    infos = [agree(envs, lambda env: env.step([0, 0, 0]))[4] for _ in range(4)]
    assert any((i["scenario_index"] != i["final_info"]["scenario_index"]).any() for i in infos)


def test_seeds_and_generators_match_gymnasiums(brawl):
    envs = both(brawl)
    assert len(set(envs[0].np_random_seed)) == 3
    for seed, expected in (SEEDS, SEEDS), ([None, 5, None], [4, 5, 2]), (None, [4, 5, 2]):
        agree(envs, lambda env, seed=seed: env.reset(seed=seed))
        assert agree(envs, lambda env: env.np_random_seed) == tuple(expected)
        agree(envs, lambda env: [one.random() for one in env.np_random])
    agree(envs, lambda env: env.set_attr("np_random", [*map(np.random.default_rng, range(3))]))
    agree(envs, lambda env: (env.np_random_seed, [one.random() for one in env.np_random]))


def test_one_seed_gives_each_generator_its_first_games_seed(brawl):
    env = GymVectorEnv(brawl, 3)
    env.reset(seed=5)
    assert env.np_random_seed == tuple(world.seed for world in env.get_attr("world"))
    assert env.np_random_seed[0] == 5


def test_call_answers_for_each_game_as_gymnasiums_does(brawl):
    envs = both(brawl, render_mode="ansi")
    agree(envs, lambda env: env.reset(seed=SEEDS))
    names = "action_masks state render seat action_names opponents action_space observation_space"
    for name in names.split():
        assert len(agree(envs, lambda env, name=name: env.call(name))) == 3
    agree(envs, lambda env: [world.digest() for world in env.get_attr("world")])
    agree(envs, lambda env: env.call("hand_over", "learner", agent="idle"))
    with pytest.raises(AttributeError, match="gravity"):
        envs[0].get_attr("gravity")
    with pytest.raises(InputError, match="on the vector environment"):
        envs[0].call("reset")


def test_set_attr_sets_shared_settings_and_a_users_own_attributes(brawl):
    envs = both(brawl, max_episode_steps=3)
    agree(envs, lambda env: env.set_attr("level", [1, 2, 3]))
    assert agree(envs, lambda env: env.get_attr("level")) == (1, 2, 3)
    for max_cycles, length in (2, 2), (None, 3), (9, 3):
        agree(envs, lambda env, steps=max_cycles: env.set_attr("max_cycles", steps))
        agree(envs, lambda env: env.reset(seed=SEEDS))
        cuts = [agree(envs, lambda env: env.step([0, 0, 0]))[3].all() for _ in range(length)]
        assert cuts.index(True) == length - 1


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("max_cycles", [1, 2], "the same max_cycles"),
        ("max_cycles", [1], "one value or 2, not 1"),
        ("opponents", "idle", "opponents is fixed"),
        ("world", None, "world cannot be set"),
    ],
)
def test_set_attr_refuses_what_it_cannot_do(brawl, name, values, cause):
    with pytest.raises(InputError, match=cause):
        GymVectorEnv(brawl, 2).set_attr(name, values)


@pytest.mark.parametrize(
    "wrong", [{"autoreset_mode": "same_step"}, {"max_episode_steps": 0}, {"max_episode_steps": "9"}]
)
def test_a_wrong_keyword_is_named(brawl, wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        GymVectorEnv(brawl, **wrong)


@pytest.mark.parametrize("mask", [[1, 0, 0, 0], [True], [False] * 4, [True, False, False, False]])
def test_a_wrong_reset_mask_is_refused_and_changes_nothing(brawl, mask):
    env = GymVectorEnv(brawl, 4, allies="self", overrides={"players": 4, "teams": [2, 2]})
    env.reset(seed=0)
    env.step([0] * 4)
    with pytest.raises(InputError, match="reset_mask"):
        env.reset(options={"reset_mask": np.array(mask)})
    assert [world.second for world in env.get_attr("world")] == [10] * 4
    env.reset(options={"reset_mask": np.array([False, False, True, True])})
    assert [world.second for world in env.get_attr("world")] == [10, 10, 0, 0]


def test_without_autoreset_a_finished_game_must_be_reset(brawl):
    env = GymVectorEnv(brawl, 2, autoreset_mode="Disabled", max_cycles=1)
    env.reset(seed=0)
    env.step([0, 0])
    env.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(ResetNeeded, match=r"rows \[1\] are over"):
        env.step([0, 0])


def test_a_wrapper_still_finds_the_reset_mask_among_the_options(brawl):
    env = RecordEpisodeStatistics(GymVectorEnv(brawl, 2, autoreset_mode="Disabled"))
    env.reset(seed=0)
    env.step([0, 0])
    env.reset(options={"reset_mask": np.array([True, False])})
    assert_array_equal(env.episode_lengths, [0, 1])
