import gymnasium as gym
import pytest
import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import GymWrapper, PettingZooWrapper, check_env_specs

import fiefdom


def test_ppo_trains_on_make_vec(train):
    assert "mean outcome in" in train("torchrl_ppo.py --steps 2048 --envs 2").output


def test_ppo_trains_on_a_parallel_env_through_eliminations(train):
    run = train("torchrl_ippo.py --steps 920 --batch 460")
    assert run.steps_after_an_elimination
    assert "mean outcome" in run.output


@pytest.mark.parametrize(("mode", "mask_in_obs"), [("Disabled", True), ("SameStep", False)])
def test_gym_wrapper_sees_what_it_would_of_gymnasiums_vector(brawl, mode, mask_in_obs):
    def rollout(**options):
        options |= {"scenario": brawl, "mask_in_obs": mask_in_obs, "max_cycles": 3}
        vector = gym.make_vec("fiefdom/Custom-v0", 2, **options)
        env = GymWrapper(vector, categorical_action_encoding=True)
        check_env_specs(env)
        first = env.reset(seed=[3, 4])
        wait = TensorDictModule(lambda: torch.zeros(2, dtype=int), [], ["action"])
        return env.rollout(8, wait, auto_reset=False, tensordict=first, break_when_any_done=False)

    ours = rollout(autoreset_mode=mode)
    stock = rollout(vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert ours["next", "done"].sum() == 4
    assert (ours == stock).all()


@pytest.mark.parametrize("mask_in_obs", [False, True])
@pytest.mark.parametrize("make", [fiefdom.parallel_env, fiefdom.aec_env])
def test_pettingzoo_wrapper_draws_only_legal_actions(brawl, make, mask_in_obs):
    game = make(brawl, mask_in_obs=mask_in_obs, max_cycles=3, on_illegal="raise")
    env = PettingZooWrapper(game, use_mask=True, return_state=True, seed=0)
    check_env_specs(env)
    assert env.rollout(26, break_when_any_done=False)["next", "done"].sum() >= 2


def test_pettingzoo_wrapper_has_the_infos_of_a_game_that_follows_another(brawl):
    game = fiefdom.parallel_env(brawl, max_cycles=2)
    steps = PettingZooWrapper(game, seed=0).rollout(5, break_when_any_done=False)
    assert steps["player", "info", "seat"].tolist() == [[0, 1, 2]] * 5
    assert (steps["player", "info", "opponent"] == -1).all()
