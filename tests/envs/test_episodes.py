"""How games end and begin again, and what they pay."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from numpy.testing import assert_allclose, assert_array_equal

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

SHORT = {"ending.steps": 4}


def conquest(env, conquer):
    """The steps of a Parallel game in which player_0 takes the others' cities, one by one."""
    observations, infos = env.reset(seed=0)
    while env.agents:
        actions = dict.fromkeys(env.possible_agents, 0)  # those for the dead are ignored
        actions["player_0"] = conquer(observations["player_0"], infos["player_0"]["action_mask"])
        step = observations, *_, infos = env.step(actions)
        yield step


def test_an_eliminated_agent_is_paid_its_outcome_and_is_done_once(brawl, conquer):
    env = fiefdom.parallel_env(brawl, reward="outcome")
    gone, paid = [], []
    for observations, rewards, terminated, truncated, infos in conquest(env, conquer):
        assert observations.keys() == rewards.keys() == infos.keys() == terminated.keys()
        assert set(observations) == set(env.possible_agents) - set(gone)
        assert not any(truncated.values())
        assert rewards == {agent: info["outcome"] for agent, info in infos.items()}
        assert not any(rewards[agent] for agent in env.agents)
        ended = [agent for agent in terminated if terminated[agent]]
        gone += ended
        paid += [[rewards[agent] for agent in ended]] if ended else []
    assert paid == [[-1], [1, 0]]
    assert env.world.ending == "conquest"


def test_an_aec_agent_is_done_once_and_then_may_only_pass(brawl, conquer):
    env, outcomes = fiefdom.aec_env(brawl, reward="outcome"), []
    env.reset(seed=0)
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        if terminated:
            outcomes.append(reward)
            with pytest.raises(fiefdom.InputError, match="its only action is None"):
                env.step(0)
            env.step(None)
        else:
            env.step(conquer(observation, info["action_mask"]) if agent == "player_0" else 0)
    assert outcomes == [-1, 1, 0]


@pytest.mark.parametrize("cities_per_step", [1, 2, "all"])
@pytest.mark.parametrize("max_cycles", [None, 40])
def test_each_seat_is_done_exactly_once_a_game(brawl, cities_per_step, max_cycles):
    overrides = {"cities_per_step": cities_per_step, "game.founding.cost.gold": 1500}
    env = fiefdom.BatchEnv(brawl, 16, overrides=overrides, max_cycles=max_cycles)
    step, ends, seen = env.reset(0), np.zeros((16, 3), int), Counter()
    for _ in range(300):
        was_done = step.world_done
        step = env.step(env.sample_actions())
        assert (step.first == was_done).all()
        ends[step.first] = 0
        assert not step.rewards[(ends > 0) | step.first[:, None]].any()
        ends += step.terminated.astype(int) + step.truncated
        assert ends.max() <= 1
        assert not step.active[ends > 0].any()
        assert (step.world_done == ends.all(axis=1)).all()
        seen["games"] += step.world_done.sum()
        seen["early deaths"] += step.terminated[~step.world_done].sum()
    assert seen["games"] >= 16
    assert seen["early deaths"]


@pytest.mark.parametrize("gamma", [1.0, 0.9])
def test_shaped_rewards_telescope_to_the_outcome(brawl, gamma):
    env = fiefdom.BatchEnv(brawl, 16, shaping_gamma=gamma)
    env.reset(0)
    returns, outcomes = np.zeros((2, 16, 3))
    playing, shaped = np.ones((16, 1), bool), 0
    for age in range(brawl.ending.steps):
        step = env.step(env.sample_actions())
        returns += gamma**age * step.rewards * playing
        outcomes += gamma**age * step.outcome * step.terminated * playing
        shaped += np.count_nonzero(step.rewards[~step.terminated])
        playing &= ~step.world_done[:, None]
    assert shaped > 100
    assert outcomes.any()
    assert not playing.any()
    assert_allclose(returns, outcomes, atol=1e-5)  # all start even, so at potential 0


@pytest.mark.parametrize(
    ("max_cycles", "last"), [(3, (False, True)), (4, (True, False)), (None, (True, False))]
)
def test_the_scheduled_end_terminates_and_max_cycles_truncates(brawl, max_cycles, last):
    env = GymEnv(brawl, "idle", overrides=SHORT)
    env.max_cycles = max_cycles
    env.reset(seed=0)
    length = max_cycles or 4
    flags = [env.step("wait")[2:4] for _ in range(length)]
    assert flags == [(False, False)] * (length - 1) + [last]
    with pytest.raises(ResetNeeded):
        env.step("wait")


def test_truncation_pays_no_outcome_and_keeps_the_potential(brawl):
    def last_step(max_cycles):
        env = GymEnv(brawl, "idle", max_cycles=max_cycles)
        env.reset(seed=0)
        return [env.step("upgrade:keep") for _ in range(3)][-1]

    cut, whole = last_step(3), last_step(None)
    assert_array_equal(cut[0], whole[0])
    assert cut[1] == whole[1] > 0
    assert cut[4]["outcome"] == 0


@pytest.mark.parametrize(("max_cycles", "max_episode_steps"), [(None, 2), (2, 3), (3, 2)])
def test_a_vector_env_truncates_at_the_lower_of_its_two_limits(max_cycles, max_episode_steps):
    limits = {"max_cycles": max_cycles, "max_episode_steps": max_episode_steps}
    env = gym.make_vec("fiefdom/Duel-v0", **limits)
    env.reset(seed=0)
    assert [env.step([0])[3].item() for _ in range(2)] == [False, True]


def test_a_vector_env_resets_on_the_next_step_and_ignores_that_action(brawl):
    env = GymVectorEnv(brawl, 2, overrides=SHORT, on_illegal="raise")
    single = GymEnv(brawl, overrides=SHORT)
    env.reset(seed=[4, 5])
    single.reset(seed=5)
    for _ in range(4):
        observations, _, terminated, _, _ = env.step([0, 0])
        last = single.step(0)[0]
    assert terminated.all()
    assert_array_equal(observations[1], last)
    masked = env.action_names.index("attack:rival0:conquest")
    observations, rewards, terminated, truncated, info = env.step([masked, masked])
    assert_array_equal(observations[1], single.reset()[0])
    assert not np.any([rewards, terminated, truncated, info["illegal_actions"], info["outcome"]])


@pytest.mark.parametrize("max_cycles", [None, 3])
def test_an_sb3_env_resets_on_the_same_step(brawl, max_cycles):
    options = {"opponents": "idle", "overrides": SHORT, "max_cycles": max_cycles}
    env, single = fiefdom.sb3_vec_env(brawl, 2, **options), GymEnv(brawl, **options)
    env.seed(5)
    env.reset()
    single.reset(seed=5)
    upgrade, length = env.action_names.index("upgrade:keep"), max_cycles or 4
    for _ in range(2):
        steps = [single.step(upgrade) for _ in range(length)]
        *early, (observations, _, done, infos) = [env.step([upgrade] * 2) for _ in range(length)]
        assert not np.any([step[2] for step in early])
        assert done.all()
        assert_array_equal(infos[0]["terminal_observation"], steps[-1][0])
        assert infos[0]["TimeLimit.truncated"] is (max_cycles is not None)
        assert infos[0]["outcome"] == (0 if max_cycles else 1)
        assert infos[0]["episode"]["l"] == length
        assert infos[0]["episode"]["r"] == pytest.approx(sum(step[1] for step in steps))
        assert_array_equal(observations[0], single.reset()[0])
        assert env.has_attr("action_masks")
        assert_array_equal(env.env_method("action_masks", indices=0), [single.action_masks()])


@pytest.mark.parametrize(("cities_per_step", "rounds"), [(1, 1), (2, 2), ("all", 3)])
def test_the_clock_waits_for_cities_per_step_rounds(brawl, cities_per_step, rounds):
    env = fiefdom.BatchEnv(brawl, overrides={"cities_per_step": cities_per_step})
    env.reset(0)
    world, found = env.world(0), env.action_names.index("found:site0")
    while world.standings()[0].cities < 3:
        step = env.step([[found, 0, 0]])
    while not step.active.all():
        step = env.step([[0, 0, 0]])
    began, upgrade = world.second, env.action_names.index("upgrade:keep")
    for _ in range(rounds - 1):
        step = env.step([[0, 0, 0]])
        assert world.second == began
        assert step.active[0].tolist() == [True, False, False]
        assert step.masks[0, 1].nonzero()[0].tolist() == [0]
    step = env.step([[0, upgrade, 0]])
    assert world.second == began + brawl.step_seconds
    assert (world.counters(1)["upgrades"], step.illegal_actions[0, 1]) == (rounds == 1, 0)


@pytest.mark.parametrize("worlds", [[2], [2, 2], np.array([False, False, True])])
def test_restart_begins_the_next_game_in_the_chosen_worlds_alone(brawl, worlds):
    env, twin = fiefdom.BatchEnv(brawl, 3), fiefdom.BatchEnv(brawl, 3)
    env.reset(0)
    twin.reset(0)
    kept = [twin.world(index).digest() for index in range(2)]
    assert_array_equal(env.restart(worlds).obs, twin.reset().obs[2:])
    assert [env.world(index).digest() for index in range(3)] == [*kept, twin.world(2).digest()]


@pytest.mark.parametrize("worlds", [[-1], [0, 3], [1.5]])
def test_restart_refuses_what_is_no_world(brawl, worlds):
    env = fiefdom.BatchEnv(brawl, 3)
    env.reset(0)
    with pytest.raises(fiefdom.InputError, match="worlds"):
        env.restart(worlds)
