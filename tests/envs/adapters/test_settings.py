"""A setting takes effect or is refused."""

import gymnasium as gym
import numpy as np
import pytest
from stable_baselines3.common.env_util import make_vec_env

import fiefdom
from fiefdom import InputError
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

CHANGES = {"opponents": "rule", "seat": 1, "reward": "outcome", "scenario": "skirmish"}
CHANGES |= {"allies": "rule", "bots": {}, "threads": 2, "overrides": {}, "mask_in_obs": True}


@pytest.mark.parametrize(("name", "value"), CHANGES.items())
def test_a_keyword_cannot_be_changed_afterwards(name, value):
    stock = gym.make_vec("fiefdom/Duel-v0", 2, vectorization_mode="sync")
    changes = [
        lambda: stock.set_attr(name, value),
        lambda: gym.make("fiefdom/Duel-v0").set_wrapper_attr(name, value),
        lambda: fiefdom.sb3_vec_env("duel", 2).set_attr(name, value),
        lambda: setattr(gym.make_vec("fiefdom/Duel-v0", 2), name, value),
        lambda: setattr(fiefdom.parallel_env(), name, value),
        lambda: setattr(fiefdom.BatchEnv(), name, value),
    ]
    for change in changes:
        with pytest.raises(InputError, match=f"{name} is fixed"):
            change()


def test_a_keyword_can_be_read():
    env = fiefdom.sb3_vec_env("duel", 2, "idle", reward="outcome")
    assert (env.get_attr("opponents"), env.reward) == ([["idle"]] * 2, "outcome")


def test_overrides_can_be_read():
    overrides = {"ending.steps": 8}
    assert gym.make("fiefdom/Duel-v0", overrides=overrides).unwrapped.overrides == overrides
    assert fiefdom.parallel_env(overrides=overrides).overrides == overrides


def test_a_users_subclass_may_have_attributes_with_the_keywords_names():
    class Tallied(GymEnv):
        def __init__(self):
            self.reward, self.render_mode = 0.0, None
            super().__init__("duel", "idle")
            self.journal, self.keywords = [], "mine"

        def step(self, action):
            result = super().step(action)
            self.reward += result[1]
            self.journal.append(result[1])
            return result

    env = Tallied()
    env.reset(seed=0)
    rewards = [env.step(action)[1] for action in ("upgrade:mine", "wait")]
    assert (env.reward, env.journal, env.opponents) == (sum(rewards), rewards, ["idle"])


def test_sb3s_stock_vector_reaches_a_setting_through_its_wrappers():
    """Its own `set_attr` stops at the outermost wrapper."""
    envs = make_vec_env("fiefdom/Duel-v0", 2)
    envs.reset()
    envs.env_method("set_wrapper_attr", "max_cycles", 1)
    assert envs.step(np.zeros(2, int))[2].all()
    with pytest.raises(InputError, match="opponents is fixed"):
        envs.env_method("set_wrapper_attr", "opponents", "rule")


def test_max_cycles_and_render_mode_take_effect():
    env = fiefdom.sb3_vec_env("duel", 2, "idle")
    env.reset()
    env.set_attr("max_cycles", 1)
    env.set_attr("render_mode", "ansi")
    assert env.step(np.zeros(2, int))[2].all()
    assert "duel" in env.render()
    with pytest.raises(InputError, match="for them all"):
        env.set_attr("max_cycles", 5, indices=0)
    with pytest.raises(InputError, match="max_cycles"):
        fiefdom.BatchEnv().max_cycles = 0


@pytest.mark.parametrize("key", ["opponents", "seed"])
def test_reset_refuses_an_option_that_it_would_ignore(key):
    options = {key: fiefdom.World()}
    for env in GymEnv("duel"), GymVectorEnv("duel"), fiefdom.parallel_env(), fiefdom.aec_env():
        with pytest.raises(InputError, match=key):
            env.reset(options=options)
    with pytest.raises(InputError, match=key):
        fiefdom.sb3_vec_env().set_options(options)


def test_a_refused_first_reset_leaves_a_sound_environment():
    env = gym.make("fiefdom/Duel-v0")
    with pytest.raises(InputError, match="position"):
        env.reset(options={"world": fiefdom.World("skirmish")})
    env.reset(seed=0)
    assert env.step(0)[0] in env.observation_space


def test_only_pettingzoo_lets_a_meaningless_option_pass():
    assert fiefdom.parallel_env().reset(options={"options": 1})[0]
    with pytest.raises(InputError, match="no option 'options'"):
        GymEnv("duel").reset(options={"options": 1})
