"""Masked actions, and input that is no action or no option at all."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import fiefdom
from fiefdom import InputError
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv
from fiefdom.envs.batch import IllegalActionError

MASKED, LEGAL = "attack:rival0:conquest", "upgrade:keep"  # at the start, with no troops
KINDS = "batch", "gym", "vector", "sb3", "parallel", "aec"
IDLE = {0: "idle", 1: "idle"}


def start(kind, scenario, **options):
    """A batch, and a function that sends seat 2's action and returns its count of illegal ones."""
    if kind == "batch":
        env = fiefdom.BatchEnv(scenario, 1, IDLE, **options)
    elif kind in ("parallel", "aec"):
        env = getattr(fiefdom, f"{kind}_env")(scenario, IDLE, **options)
    else:
        make = {"gym": GymEnv, "vector": GymVectorEnv, "sb3": fiefdom.sb3_vec_env}[kind]
        env = make(scenario, opponents="idle", seat=2, **options)
    if kind == "sb3":
        env.seed(0)
        env.reset()
    else:
        env.reset(seed=0)
    send = {
        "batch": lambda action: env.step([[action]]).illegal_actions.item(),
        "gym": lambda action: env.step(action)[4]["illegal_actions"],
        "vector": lambda action: env.step([action])[4]["illegal_actions"].item(),
        "sb3": lambda action: env.step([action])[3][0]["illegal_actions"],
        "parallel": lambda action: env.step({"player_2": action})[4]["player_2"]["illegal_actions"],
        "aec": lambda action: env.step(action) or env.last()[4]["illegal_actions"],
    }
    return getattr(env, "batch", env), send[kind]


def digest_after(scenario, *actions):
    world = fiefdom.World(scenario, 0)
    for action in actions:
        world.step({2: action})
    return world.digest()


@pytest.mark.parametrize("kind", KINDS)
def test_a_masked_action_is_a_counted_wait(brawl, kind):
    batch, send = start(kind, brawl)
    counts = [send(batch.action_names.index(name)) for name in (MASKED, LEGAL, MASKED, "wait")]
    assert counts == [1, 1, 2, 2]
    assert batch.world(0).digest() == digest_after(brawl, "wait", LEGAL, "wait", "wait")


@pytest.mark.parametrize("kind", KINDS)
def test_a_masked_action_can_raise_and_then_changes_nothing(brawl, kind):
    batch, send = start(kind, brawl, on_illegal="raise")
    with pytest.raises(IllegalActionError, match=f"'{MASKED}' is masked for player_2"):
        send(batch.action_names.index(MASKED))
    assert send(batch.action_names.index(LEGAL)) == 0
    assert batch.world(0).digest() == digest_after(brawl, LEGAL)


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_no_action_raises_before_anything_changes(brawl, kind):
    batch, send = start(kind, brawl, max_cycles=2)
    count = len(batch.action_names)
    for action in (-1, count, 2**63, 2**70, 1.0, float("nan"), True, None, "upgrad", [1, 1]):
        with pytest.raises(InputError, match="action"):
            send(action)
    assert send(batch.action_names.index(LEGAL)) == 0
    assert batch.world(0).digest() == digest_after(brawl, LEGAL)


@pytest.mark.parametrize("kind", ["gym", "parallel", "aec"])
def test_an_action_may_be_a_name_or_any_kind_of_integer(brawl, kind):
    batch, send = start(kind, brawl)
    index = batch.action_names.index(LEGAL)
    for action in (LEGAL, np.uint8(index), np.array(index)):
        send(action)
    assert batch.world(0).digest() == digest_after(brawl, LEGAL, LEGAL, LEGAL)


def test_one_bad_action_stops_the_whole_round(brawl):
    env = fiefdom.parallel_env(brawl)
    env.reset(seed=0)
    good = dict.fromkeys(env.agents, LEGAL)
    for actions, cause in (
        (good | {"player_2": -1}, "outside"),
        (good | {"player2": 0}, "did you mean 'player_2'"),
        ({"player_0": LEGAL}, "no action for player_1"),
        ([0, 0, 0], "by agent"),
    ):
        with pytest.raises(InputError, match=cause):
            env.step(actions)
    assert env.world.digest() == digest_after(brawl)


def test_a_vector_env_names_the_shape_that_it_takes(brawl):
    env = GymVectorEnv(brawl, 3)
    env.reset(seed=0)
    with pytest.raises(InputError, match=r"shape \(3,\), not int64 of shape \(2,\)"):
        env.step([0, 0])


def test_nothing_plays_before_a_reset(brawl):
    for call in (
        lambda: fiefdom.BatchEnv(brawl).step([[0, 0, 0]]),
        lambda: GymEnv(brawl).step(0),
        lambda: GymEnv(brawl).action_masks(),
        lambda: fiefdom.parallel_env(brawl).step({}),
        lambda: fiefdom.aec_env(brawl).step(0),
        lambda: fiefdom.aec_env(brawl).observe("player_0"),
    ):
        with pytest.raises(ResetNeeded):
            call()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reward": "dense"}, "unknown reward 'dense'; choose from shaped, outcome"),
        ({"on_illegal": "ignore"}, "on_illegal: should be 'wait' or 'raise'"),
        ({"shaping_gamma": 1.5}, "shaping_gamma"),
        ({"max_cycles": 0}, "max_cycles"),
        ({"max_cycles": 2**70}, "max_cycles"),
        ({"seat": 2}, "seat: expected a number from 0 to 1"),
        ({"seat": True}, "seat: expected a number from 0 to 1"),
        ({"opponents": "rulle"}, "did you mean 'rule'"),
        ({"opponents": []}, "at least one"),
        ({"overrides": ["players=2"]}, "overrides are a mapping"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        gym.make("fiefdom/Duel-v0", **options)


def test_a_wrong_render_mode_or_length_is_refused(brawl):
    with pytest.raises(InputError, match="choose from rgb_array, human, ansi"):
        GymEnv(brawl, render_mode="video")
    with pytest.raises(InputError, match="max_cycles"):
        GymEnv(brawl).max_cycles = -1


@pytest.mark.parametrize("seed", [-1, 2**53, 1.5, "1", True, [1]])
def test_a_wrong_seed_leaves_the_game_alone(brawl, seed):
    env = GymEnv(brawl)
    env.reset(seed=np.int64(0))
    with pytest.raises(InputError, match="a seed is a whole number"):
        env.reset(seed=seed)
    assert env.world.digest() == digest_after(brawl)
