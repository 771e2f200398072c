"""Environments pickle and deep-copy in the middle of a game, with their bots."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import fiefdom

COUNTER = """
class Counter:
    def reset(self, seed):
        self.turns = seed

    def act(self, observation, action_mask):
        self.turns += 1
        legal = action_mask.nonzero()[0]
        return legal[self.turns % len(legal)]
"""
KINDS = "batch", "gym", "vector", "sb3", "parallel", "aec"


@pytest.fixture
def started(brawl, tmp_path, monkeypatch):
    """Makes an environment that is 11 calls into a game, beside a bot that has a memory."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "counter.py").write_text(COUNTER)
    opponents = ["rule", "random", str(tmp_path / "counter.py")]
    bots = dict(enumerate(opponents, start=2))
    shared = {"scenario": brawl, "overrides": {"players": 5}, "max_cycles": 30}
    makers = {
        "batch": lambda: fiefdom.BatchEnv(num_worlds=2, bots=bots, threads=2, **shared),
        "gym": lambda: gym.make("fiefdom/Custom-v0", opponents=opponents, **shared),
        "vector": lambda: gym.make_vec("fiefdom/Custom-v0", 2, opponents=opponents, **shared),
        "sb3": lambda: fiefdom.sb3_vec_env(num_envs=2, opponents=opponents, **shared),
        "parallel": lambda: fiefdom.parallel_env(bots=bots, **shared),
        "aec": lambda: fiefdom.aec_env(bots=bots, **shared),
    }

    def start(kind):
        env = makers[kind]()
        if kind == "sb3":
            env.seed(3)
            env.reset()
        else:
            env.reset(seed=3)
        play(kind, env, 11)
        return env

    return start


def play(kind, env, calls=70):
    """The digest after each call. It is long enough to cross into the next game."""
    batch, digests = env if kind == "batch" else env.unwrapped.batch, []
    for _ in range(calls):
        actions = batch.sample_actions()
        if kind == "batch":
            env.step(actions)
        elif kind in ("vector", "sb3"):
            env.step(actions[:, 0])
        elif kind == "gym":
            if any(env.step(actions.item())[2:4]):
                env.reset(seed=4)
        elif not env.agents:
            env.reset(seed=4)
        elif kind == "parallel":
            env.step(dict(zip(env.possible_agents, actions[0], strict=True)))
        else:
            action = actions[0, env.possible_agents.index(env.agent_selection)]
            env.step(None if any(env.last()[2:4]) else action)
        digests.append(batch.world(-1).digest())
    return digests


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_plays_on_as_the_original_does(started, kind):
    env = started(kind)
    copies = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = play(kind, env)
    assert len(set(expected)) > 30
    assert [play(kind, other) for other in copies] == [expected, expected]


@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_that_is_reset_with_no_seed_goes_its_own_way(started, kind):
    env, twin = started(kind), started(kind)
    envs = twin, env, copy.deepcopy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    for one in envs:
        one.reset()
    seeds = [(one if kind == "batch" else one.unwrapped.batch).world().seed for one in envs]
    assert seeds[0] == seeds[1]
    assert len(set(seeds)) == 4


@pytest.mark.slow
def test_a_pickle_plays_on_in_a_fresh_process(started, tmp_path):
    envs = {kind: started(kind) for kind in KINDS if kind != "sb3"}  # which would import torch
    path = tmp_path / "envs.pickle"
    path.write_bytes(pickle.dumps(envs))
    subprocess.run([sys.executable, __file__, path], check=True, cwd=tmp_path)
    assert pickle.loads(path.read_bytes()) == {kind: play(kind, env) for kind, env in envs.items()}


def test_a_duel_world_takes_under_100_kb_to_the_end_of_a_game():
    env = fiefdom.BatchEnv("duel", 1, {1: "rule"})
    step, bot = env.reset(0), fiefdom.make_agent("rule")
    while not step.world_done[0]:
        step = env.step(np.array([[bot.choose(env.world(0), 0)]]))
    assert env.world(0).location[0].buffers.nbytes < 100_000
    assert len(pickle.dumps(env.world(0).clone())) < 100_000


if __name__ == "__main__":  # the fresh process
    file = Path(sys.argv[1])
    loaded = pickle.loads(file.read_bytes())
    file.write_bytes(pickle.dumps({kind: play(kind, env) for kind, env in loaded.items()}))
