"""A fixed population, each agent's state, and the keys of infos."""

import copy
from collections import Counter

import pytest
from numpy.testing import assert_array_equal

import fiefdom

MAKERS = [fiefdom.parallel_env, fiefdom.aec_env]


def conquest(env, conquer):
    """The steps of a game in which player_0 takes the others' cities, one by one."""
    observations, infos = env.reset(seed=0)
    while env.agents:
        first = conquer(observations["player_0"], infos["player_0"]["action_mask"])
        step = observations, *_, infos = env.step(
            dict.fromkeys(env.agents, 0) | {"player_0": first}
        )
        yield step


def test_kept_agents_are_paid_as_ever_and_end_together(brawl, conquer):
    usual = list(conquest(fiefdom.parallel_env(brawl), conquer))
    kept = list(conquest(fiefdom.parallel_env(brawl, keep_finished=True), conquer))
    out = set()
    for step, (seen, rewards, terminated, truncated, infos) in zip(usual, kept, strict=True):
        assert rewards == dict.fromkeys(out, 0) | step[1]
        out |= {agent for agent, ended in step[2].items() if ended}
        assert terminated == dict.fromkeys(seen, len(out) == 3)
        assert truncated == dict.fromkeys(seen, False)
        assert {agent for agent, info in infos.items() if info["finished"]} == out
        assert all(infos[agent]["action_mask"].nonzero()[0].tolist() == [0] for agent in out)
        for agent, observation in step[0].items():
            assert_array_equal(seen[agent], observation)
    assert len(usual[-1][0]) == 2
    assert sorted(info["outcome"] for info in infos.values()) == [-1, 0, 1]


def test_a_kept_agent_that_is_out_terminates_when_the_others_are_truncated(brawl, conquer):
    steps = conquest(fiefdom.parallel_env(brawl), conquer)
    cycles, ended = next((n, step[2]) for n, step in enumerate(steps) if any(step[2].values()))
    env = fiefdom.parallel_env(brawl, keep_finished=True, max_cycles=cycles + 2)
    *_, (_, _, terminated, truncated, _) = conquest(env, conquer)
    assert terminated == ended
    assert truncated == {agent: not out for agent, out in ended.items()}


@pytest.mark.parametrize("turns", ["simultaneous", "sequential"])
def test_an_aec_environment_keeps_its_agents_too(brawl, conquer, turns):
    env = fiefdom.aec_env(brawl, keep_finished=True, reward="outcome", overrides={"turns": turns})
    env.reset(seed=0)
    paid, was_kept = Counter(), False
    for agent in env.agent_iter():
        observation, reward, terminated, _, info = env.last()
        paid[agent] += reward
        assert terminated == (env.world.ending is not None)
        was_kept |= info["finished"] and not terminated
        action = conquer(observation, info["action_mask"]) if agent == "player_0" else 0
        env.step(None if terminated else action)
    assert was_kept
    assert sorted(paid.values()) == [-1, 0, 1]


def test_keep_finished_is_a_flag_that_is_fixed():
    with pytest.raises(fiefdom.InputError, match="keep_finished: expected True or False"):
        fiefdom.parallel_env(keep_finished="no")
    with pytest.raises(fiefdom.InputError, match="keep_finished is fixed"):
        fiefdom.parallel_env().keep_finished = True


@pytest.mark.parametrize("make", MAKERS)
def test_each_agents_state_starts_with_its_own_seat(brawl, make):
    env = make(brawl, bots={0: "rule"}, overrides={"players": 4})
    env.reset(seed=0)
    for _ in range(9):
        actions = {"player_1": "upgrade:keep", "player_2": "train:soldier:1", "player_3": "wait"}
        env.step(actions if make is fiefdom.parallel_env else actions[env.agent_selection])
    first, second = (env.state(agent).reshape(4, -1) for agent in ("player_1", "player_2"))
    assert_array_equal(env.state(), first.reshape(-1))
    assert_array_equal(second, first[[1, 2, 3, 0]])
    assert (second != first).any()
    with pytest.raises(fiefdom.InputError, match="unknown agent 'player_0'"):
        env.state("player_0")


@pytest.mark.parametrize("turns", ["simultaneous", "sequential"])
def test_with_the_mask_in_the_observation_an_info_has_it_but_does_not_list_it(brawl, turns):
    env = fiefdom.aec_env(brawl, mask_in_obs=True, overrides={"turns": turns})
    env.reset(seed=0)
    for _ in range(7):
        for agent, info in copy.deepcopy(env.infos).items():
            assert_array_equal(info["action_mask"], env.observe(agent)["action_mask"])
            assert "action_mask" not in info.keys()  # noqa: SIM118
            assert "outcome" in info.keys()  # noqa: SIM118
        env.step(0)
