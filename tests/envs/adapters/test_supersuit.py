import numpy as np
import pytest
import supersuit
from pettingzoo.utils import aec_to_parallel
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported

import fiefdom
from fiefdom.envs.adapters.supersuit import MaskableVecEnv


def converted(scenario, **options):
    return aec_to_parallel(fiefdom.aec_env(scenario, **options))


def concatenated(make=fiefdom.parallel_env, **options):
    env = make("duel", **options)
    env.reset(seed=0)
    return supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 3)


def seeds_of(envs):
    return [one.par_env.world.seed for one in envs.vec_envs]


def test_copies_of_a_seeded_environment_play_games_of_their_own():
    envs, seeds = concatenated(max_cycles=1), []
    envs.reset()
    for _ in range(4):
        seeds += seeds_of(envs)
        envs.step(np.zeros(6, int))
    assert len(set(seeds)) == 12


def test_a_seed_still_fixes_every_copys_games():
    runs = concatenated(max_cycles=1), concatenated(max_cycles=1)
    for envs in runs:
        envs.reset(seed=5)
        envs.step(np.zeros(6, int))
    assert seeds_of(runs[0]) == seeds_of(runs[1])


@pytest.mark.parametrize("make", [fiefdom.parallel_env, converted])
def test_a_finished_games_info_is_not_hidden_by_the_next_games(make):
    envs = concatenated(make, overrides={"ending.steps": 8})
    envs.reset(seed=0)
    names = envs.vec_envs[0].par_env.unwrapped.action_names
    actions = np.array([names.index("upgrade:mine"), names.index("recall:support0")] * 3)
    for _ in range(8):
        *_, terminated, _, infos = envs.step(actions)
    assert terminated.all()
    assert [info["outcome"] for info in infos] == [1, -1] * 3
    assert infos[1]["illegal_actions"] == 8
    assert infos[0]["action_mask"].sum() > 1  # for the new game's first action


@pytest.mark.parametrize("make", [fiefdom.parallel_env, converted])
def test_a_new_games_info_still_answers_for_every_key(make):
    env = make("duel", max_cycles=1)
    env.reset(seed=0)
    env.step(dict.fromkeys(env.agents, 0))
    info = env.reset()[1]["player_0"]
    assert (info["outcome"], info.get("illegal_actions"), info.get("other")) == (0, 0, None)
    assert all(key in info for key in ("action_mask", "outcome", "illegal_actions"))
    assert ("scenario_index" in info, "other" in info) == (True, False)
    assert (dict(info.items())["seat"], info.pop("outcome"), info.pop("outcome", 7)) == (0, 0, 7)
    with pytest.raises(KeyError):
        info["other"]


@pytest.mark.parametrize("mask_in_obs", [False, True])
def test_the_sb3_wrapper_has_each_rows_mask_through_new_games(mask_in_obs):
    envs = MaskableVecEnv(concatenated(max_cycles=3, mask_in_obs=mask_in_obs))
    envs.seed(5)
    envs.reset()
    assert seeds_of(envs.vector) == [5, 6, 7]
    assert is_masking_supported(envs)
    for _ in range(5):
        masks = np.concatenate(
            [one.par_env.batch.action_masks()[0] for one in envs.vector.vec_envs]
        )
        assert (get_action_masks(envs) == masks).all()
        envs.step(masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1))  # the last legal action


@pytest.mark.parametrize("limit", [{"max_cycles": 1}, {"overrides": {"ending.steps": 1}}])
def test_the_sb3_wrapper_tells_a_truncation_from_an_ending(limit):
    envs = MaskableVecEnv(concatenated(**limit))
    envs.reset()
    _, _, done, infos = envs.step(np.zeros(6, int))
    assert done.all()
    assert [info["TimeLimit.truncated"] for info in infos] == ["max_cycles" in limit] * 6
    assert infos[0]["terminal_observation"] in envs.observation_space


def test_the_sb3_wrapper_refuses_what_is_not_supersuits_own_vector():
    with pytest.raises(fiefdom.InputError, match="SuperSuit's vector environment"):
        MaskableVecEnv(fiefdom.parallel_env())
    with pytest.raises(fiefdom.InputError, match="base_class"):
        MaskableVecEnv(fiefdom.sb3_vec_env())
