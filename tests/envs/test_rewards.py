"""Counters, and the rewards that users make of them."""

import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from numpy.testing import assert_allclose, assert_array_equal

import fiefdom
from fiefdom import BatchEnv, InputError
from fiefdom.orders import Train, Wait


def column(batch, name):
    return batch.counter_names.index(name)


def test_counters_follow_the_rules_in_every_city(brawl):
    batch = BatchEnv(brawl, 2, {2: "idle"})
    batch.reset(seed=0)
    for action in ("found:site0", "train:soldier:1", "wait", "wait"):
        batch.step([[0, batch.action_names.index(action)], [0, 0]])
    counted = dict(zip(batch.counter_names, batch.counters()[0, 1].tolist(), strict=True))
    assert {name: value for name, value in counted.items() if value} == {
        "cities_owned": 2,
        "cities_founded": 1,
        "attackers_trained": 1,
        "resources_produced": 2 * 40 * 2,  # two cities, for 40 seconds, at 2 a second
    }
    assert batch.counters().shape == (2, 2, len(batch.counter_names))
    everyone = [[[*one.values()] for one in batch.world(i).all_counters()] for i in range(2)]
    assert batch.counters(all_seats=True).tolist() == everyone


def test_reading_counters_changes_no_game(brawl):
    read, unread = BatchEnv(brawl), BatchEnv(brawl)
    for batch in read, unread:
        batch.reset(seed=1)
        for _ in range(40):
            batch.step(batch.sample_actions())
            if batch is read:
                batch.counters(all_seats=True)
    assert read.world().digest() == unread.world().digest()


@pytest.mark.parametrize("counters", [{"points": 0.5, "lost_attacking": -2}, "all"])
def test_a_weighted_reward_pays_what_its_counters_gain_in_each_game(brawl, counters):
    plain = BatchEnv(brawl, 4, overrides={"ending.steps": 40})
    if counters == "all":
        counters = {name: index - 7.5 for index, name in enumerate(plain.counter_names)}
    weights = np.array([counters.get(name, 0) for name in plain.counter_names])
    batch = BatchEnv(plain.scenario, 4, reward={"outcome": 3, "shaping": 2, **counters})
    plain.reset(seed=0), batch.reset(seed=0)
    finished, paid = np.zeros((4, 3), bool), 0
    for _ in range(90):
        actions, before = plain.sample_actions(), plain.counters()
        usual, step = plain.step(actions), batch.step(actions)
        earning = ~finished & ~step.first[:, None]
        gained, outcome = (plain.counters() - before) @ weights, usual.outcome * usual.terminated
        expected = (2 * usual.rewards + outcome + gained) * earning
        assert_allclose(step.rewards, expected, rtol=1e-5, atol=1e-6)
        finished, paid = (finished | step.terminated) & ~step.first[:, None], paid + gained.any()
    assert paid > 20


def test_a_wait_is_paid_all_that_it_slept_through(brawl):
    env = gym.make("fiefdom/Custom-v0", scenario=brawl, reward={"resources_produced": 1})
    env.unwrapped.set_opponents("idle")
    env.reset(seed=0)
    assert env.step(Wait(until=100))[1] == 200
    assert env.unwrapped.counters()[column(env.unwrapped, "resources_produced")] == 200


def growth(step):
    return step.rewards + 0.5 * step.gain("points")


def test_a_function_pays_as_the_weights_that_it_mirrors_also_in_a_copy(brawl):
    short = fiefdom.load_scenario(brawl, {"ending.steps": 15})
    weights = {"outcome": 1, "shaping": 1, "points": 0.5}
    weighted, own = (fiefdom.sb3_vec_env(short, 3, reward=one) for one in (weights, growth))
    for env in weighted, own:
        env.seed(0)
        env.reset()
    total = 0
    for index in range(40):
        own = pickle.loads(pickle.dumps(own)) if index == 20 else own
        actions = weighted.batch.sample_actions()[:, 0]
        rewards = weighted.step(actions)[1]
        assert_allclose(own.step(actions)[1], rewards, atol=1e-6)
        total += (rewards > 0.4).sum()
    assert total > 3


def test_a_function_sees_the_step_and_pays_nothing_outside_a_game(brawl):
    seen = []

    def one(step):
        seen.append(step)
        return np.ones_like(step.rewards)

    batch = BatchEnv(brawl, 1, reward=one, max_cycles=1)
    upgrade = batch.action_names.index("upgrade:keep")
    assert not batch.reset(seed=0).rewards.any()
    step = batch.step([[upgrade, 0, 0]])
    assert step.rewards.tolist() == [[1, 1, 1]]
    assert seen[0].actions.tolist() == [[upgrade, 0, 0]]
    assert seen[0].counter("cities_owned").tolist() == [[1, 1, 1]]
    assert_array_equal(seen[0].obs, step.obs)
    assert not batch.step([[0, 0, 0]]).rewards.any()


@pytest.mark.parametrize(
    "reward", [{"resources_produced": 1}, lambda s: s.gain("resources_produced")]
)
def test_in_sequential_turns_each_agent_is_paid_its_own_gains(brawl, reward):
    env = fiefdom.aec_env(
        brawl, overrides={"turns": "sequential", "ending.steps": 5}, reward=reward
    )
    env.reset(seed=0)
    returns = dict.fromkeys(env.agents, 0)
    for agent in env.agent_iter():
        _, paid, terminated, _, _ = env.last()
        returns[agent] += paid
        env.step(None if terminated else 0)
    assert [*returns.values()] == [100] * 3


@pytest.mark.parametrize(
    ("reward", "cause"),
    [
        ({"city_captured": 1}, "unknown counter 'city_captured'; did you mean 'cities_captured'"),
        ({"points": float("nan")}, "the weight of points"),
        ({"points": "1"}, "the weight of points"),
        ({}, "weights by counter"),
        (3, "weights by counter"),
        ("outcom", "did you mean 'outcome'"),
    ],
)
def test_a_bad_reward_is_refused_by_name(reward, cause):
    with pytest.raises(InputError, match=cause):
        BatchEnv(reward=reward)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda step: 1.0, r"of shape \(1, 2\)"),
        (lambda step: step.rewards + np.nan, "returned nan"),
        (lambda step: step.gain("pionts"), "did you mean 'points'"),
    ],
)
def test_a_function_that_fails_says_why_and_the_game_must_be_reset(function, cause):
    batch = BatchEnv(reward=function)
    batch.reset(seed=0)
    with pytest.raises(ValueError, match=cause):
        batch.step([[0, 0]])
    with pytest.raises(ResetNeeded):
        batch.step([[0, 0]])


@pytest.mark.parametrize("turns", ["simultaneous", "sequential"])
def test_a_function_sees_each_agents_last_action_whoever_has_moved_since(brawl, turns):
    env = fiefdom.aec_env(brawl, overrides={"turns": turns}, reward=lambda step: step.actions)
    env.reset(seed=0)
    env.step(5)
    env.step(Train(city=env.world.view(1).city.place, unit="soldier", count=999))
    env.step(Wait(until=0))
    paid = []
    for _ in range(3):
        paid.append(env.last()[1])
        env.step(0)
    assert paid == [5, -1, 0]


def test_a_function_cannot_change_the_learners_observation():
    batch = BatchEnv(reward=lambda step: step.obs.fill(0))
    batch.reset(seed=0)
    with pytest.raises(ValueError, match="read-only"):
        batch.step([[0, 0]])
