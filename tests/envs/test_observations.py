"""What environments hand out: arrays, infos, names and the unfogged state."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fiefdom
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.envs.adapters.gym_vector import GymVectorEnv

INFO_KEYS = {"scenario_index", "action_mask", "outcome", "illegal_actions", "seat", "opponent"}


def arrays_in(value):
    if isinstance(value, np.ndarray):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return [a for item in items for a in arrays_in(item)] if isinstance(value, dict | tuple) else []


def results(kind, scenario):
    """All that an environment returns, call by call, over several short games."""
    options = {"overrides": {"ending.steps": 3}, "on_illegal": "raise"}
    if kind == "batch":
        env = fiefdom.BatchEnv(scenario, 2, **options)
        yield env.reset(0)
        for _ in range(9):
            yield env.step(env.sample_actions()), env.action_masks(), env.state()
    elif kind in ("vector", "sb3"):
        make = GymVectorEnv if kind == "vector" else fiefdom.sb3_vec_env
        env = make(scenario, 2, mask_in_obs=True, **options)
        yield env.reset(seed=0) if kind == "vector" else (env.seed(0), env.reset())
        for _ in range(9):
            yield env.step(env.batch.sample_actions()[:, 0]), env.action_masks(), env.state()
    elif kind == "gym":
        env = GymEnv(scenario, mask_in_obs=True, **options)
        yield env.reset(seed=0)
        for _ in range(3):
            yield env.step(env.batch.sample_actions().item()), env.action_masks(), env.state()
    elif kind == "parallel":
        env = fiefdom.parallel_env(scenario, mask_in_obs=True, **options)
        yield env.reset(seed=0)
        while env.agents:
            yield env.step(dict.fromkeys(env.agents, "train:soldier:1")), env.state()
    else:
        env = fiefdom.aec_env(scenario, mask_in_obs=True, **options)
        env.reset(seed=0)
        for agent in env.agent_iter():
            yield env.last()
            yield env.observe(agent)
            env.step(None if env.terminations[agent] else "train:soldier:1")


@pytest.mark.parametrize("kind", ["batch", "gym", "vector", "sb3", "parallel", "aec"])
def test_arrays_are_the_callers_to_keep_and_to_overwrite(brawl, kind):
    kept = [arrays_in(result) for result in results(kind, brawl)]
    for result, expected in zip(results(kind, brawl), kept, strict=True):
        assert expected
        for array, original in zip(arrays_in(result), expected, strict=True):
            assert_array_equal(array, original)
            array[...] = 0


def test_infos_are_flat_and_numeric_with_the_same_keys_to_the_end(brawl):
    env = fiefdom.parallel_env(brawl, {2: "rule"})
    infos = list(env.reset(seed=0)[1].values())
    while env.agents:
        infos += env.step(dict.fromkeys(env.agents, 0))[4].values()
    single = GymEnv(brawl, max_cycles=1)
    infos += single.reset(seed=0)[1], single.step(0)[4]
    assert len({id(info) for info in infos}) == len(infos)
    for info in infos:
        assert info.keys() == INFO_KEYS
        assert (type(info["outcome"]), type(info["illegal_actions"])) == (float, int)
        assert info["action_mask"].dtype == np.int8
        assert info["action_mask"][env.action_names.index("wait")] == 1


def test_vector_infos_follow_gymnasiums_layout(brawl):
    env = GymVectorEnv(brawl, 2, max_cycles=1)
    for info in (env.reset(seed=0)[1], env.step([0, 0])[4], env.step([0, 0])[4]):
        assert info.keys() == INFO_KEYS | {f"_{key}" for key in INFO_KEYS}
        assert {len(rows) for rows in info.values()} == {2}


def test_mask_in_obs_puts_the_same_numbers_in_a_dict(brawl):
    flat, nested = GymEnv(brawl), GymEnv(brawl, mask_in_obs=True)
    (features, info), (observation, _) = flat.reset(seed=0), nested.reset(seed=0)
    assert observation in nested.observation_space
    assert_array_equal(observation["observation"], features)
    assert_array_equal(observation["action_mask"], info["action_mask"])
    assert_array_equal(flat.action_masks(), info["action_mask"] == 1, strict=True)


@pytest.mark.parametrize("scenario", ["duel", "skirmish"])
def test_feature_groups_tile_the_observation(scenario):
    env, end = GymEnv(scenario), 0
    assert len(set(env.feature_names)) == env.observation_space.shape[0]
    for name, group in env.feature_groups.items():
        assert group.slice.start == end
        end = group.slice.stop
        rows = np.reshape(env.feature_names[group.slice], (group.slots, group.width)).tolist()
        if name not in ("clock", "empire", "city"):
            fields = [feature.partition(".")[2] for feature in rows[0]]
            assert fields[0] == "present"
            assert rows == [[f"{name}{slot}.{f}" for f in fields] for slot in range(group.slots)]
    assert end == len(env.feature_names)
    assert env.feature_groups["rival"].slots == env.scenario.slots.rivals


@pytest.mark.parametrize("scenario", ["duel", "skirmish"])
def test_an_action_names_its_target_and_is_masked_while_that_slot_is_empty(scenario):
    env = fiefdom.BatchEnv(scenario, 2)
    env.reset(0)
    steps = [env.step(env.sample_actions()) for _ in range(200)]
    observations = np.concatenate([step.obs for step in steps])
    masks = np.concatenate([step.masks for step in steps])
    for index, (name, target) in enumerate(zip(env.action_names, env.action_targets, strict=True)):
        verb, *words = name.split(":")
        assert (target is not None) == (verb in ("attack", "support", "recall", "found"))
        if target:
            assert words[0] == f"{target.group}{target.slot}"
            group = env.feature_groups[target.group]
            slots = observations[..., group.slice].reshape(*masks.shape[:2], -1, group.width)
            empty = slots[..., target.slot, 0] == 0
            assert not masks[empty, index].any()
            assert not slots[empty, target.slot].any()


def test_state_shows_what_the_fog_hides_with_the_own_seat_first(brawl):
    quiet = fiefdom.BatchEnv(brawl)
    quiet.reset(0)
    armed = copy.deepcopy(quiet)
    seen = [
        env.step([[0, env.action_names.index(action), 0]]).obs[0, 0]
        for env, action in ((quiet, "wait"), (armed, "train:soldier:1"))
    ]
    assert_array_equal(*seen)
    for seat, own_name in enumerate(["seat1", "seat0", "seat2"]):
        state = armed.state()[0, seat]
        assert state in armed.state_space
        changed = np.array(armed.state_names)[state != quiet.state()[0, seat]]
        assert set(changed) == {f"{own_name}.stock.gold", f"{own_name}.garrison.soldier"}


def test_every_adapter_gives_the_batchs_state(brawl):
    batch = fiefdom.BatchEnv(brawl)
    single, vector = GymEnv(brawl, seat=1), GymVectorEnv(brawl, 2, seat=1)
    parallel = fiefdom.parallel_env(brawl, {0: "idle"})
    for env in (batch, single, vector, parallel):
        env.reset(seed=0)
        assert (env.state_space, env.state_names) == (batch.state_space, batch.state_names)
    for state in (single.state(), vector.state()[0], parallel.state()):
        assert_array_equal(state, batch.state()[0, 1], strict=True)
