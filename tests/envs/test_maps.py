"""`observation="map"`."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_checker import check_env as sb3_check_env

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

MAP = {"observation": "map", "map_radius": 3}


def test_every_environment_shows_the_worlds_planes_beside_the_vector(brawl):
    world, bots = fiefdom.World(brawl, 0), {1: "idle", 2: "idle"}
    aec = fiefdom.aec_env(brawl, bots, **MAP)
    aec.reset(seed=0)
    vector = GymVectorEnv(brawl, 2, "idle", seat=0, **MAP).reset(seed=0)[0]
    step = fiefdom.BatchEnv(brawl, 1, bots, **MAP).reset(seed=0)
    for seen in (
        GymEnv(brawl, "idle", seat=0, **MAP).reset(seed=0)[0],
        fiefdom.parallel_env(brawl, bots, **MAP).reset(seed=0)[0]["player_0"],
        aec.observe("player_0"),
        {key: rows[0] for key, rows in vector.items()},
        {"observation": step.obs[0, 0], "map": step.maps[0, 0]},
    ):
        assert seen in aec.observation_space("player_0")
        assert (seen["map"] == world.planes(0, 3)).all()
        assert (seen["observation"] == world.observe(0)).all()
    assert step.maps[0, 0, aec.plane_names.index("own"), 3, 3] == 1


def test_sb3_keeps_the_last_map_of_a_game_apart_from_the_first_of_the_next(brawl):
    env = fiefdom.sb3_vec_env(brawl, 1, "idle", max_cycles=1, **MAP)
    env.seed(0)
    env.reset()
    seen, _, _, [info] = env.step(np.array([env.action_names.index("found:site0")]))
    own = env.plane_names.index("own")
    assert (info["terminal_observation"]["map"][own].sum(), seen["map"][0, own].sum()) == (2, 1)


@pytest.mark.filterwarnings("error", "ignore:.*(is an image|resolution for an image)")
@pytest.mark.parametrize("check", [check_env, sb3_check_env], ids=["gymnasium", "sb3"])
def test_the_checkers_pass(brawl, check):
    """SB3 takes any array of three axes for a photograph, and advises on that."""
    check(GymEnv(brawl, "idle", mask_in_obs=True, observation="map"), skip_render_check=True)


@pytest.mark.slow
def test_stock_maskable_ppo_learns_from_the_planes(brawl):
    env = fiefdom.sb3_vec_env(brawl, 2, "idle", max_cycles=5, **MAP)
    model = MaskablePPO("MultiInputPolicy", env, n_steps=8, batch_size=16, n_epochs=1, seed=0)
    weights = model.policy.mlp_extractor.policy_net[0].weight
    before, size = weights.detach().clone(), np.prod(env.observation_space["map"].shape)
    model.learn(16)
    assert (weights != before)[:, :size].any()


@pytest.mark.parametrize("options", [{"observation": "image"}, {"map_radius": 33}])
def test_a_wrong_setting_is_named(brawl, options):
    with pytest.raises(fiefdom.InputError, match=next(iter(options))):
        fiefdom.BatchEnv(brawl, **options)
