import numpy as np
import pytest
import ray
import torch
from ray.rllib.core.rl_module.rl_module import RLModule, RLModuleSpec
from ray.rllib.utils.pre_checks.env import check_multiagent_environments

import fiefdom
from fiefdom.envs.adapters.rllib.masking import MaskedRLModule

BUDGET = "--iterations 2 --batch 460"  # a game has at most 900 rounds


@pytest.fixture(autouse=True)
def _the_runtime_stays_unstarted():
    yield
    assert not ray.is_initialized()


def module_for(env, **keywords):
    spaces = env.get_observation_space("player_0"), env.get_action_space("player_0")
    spec = RLModuleSpec(
        MaskedRLModule, observation_space=spaces[0], action_space=spaces[1], **keywords
    )
    return spec.build()


def batch_of(observations):
    seen = list(observations.values())
    return {"obs": {key: torch.tensor(np.stack([one[key] for one in seen])) for key in seen[0]}}


def test_ppo_trains_through_eliminations_and_its_policy_loads(train, tmp_path):
    run = train(f"rllib_ppo.py {BUDGET}")
    assert run.steps_after_an_elimination
    assert "mean outcome" in run.output
    batch = batch_of(fiefdom.rllib_env("skirmish").reset(seed=0)[0])
    trained, loaded = run.names["policy"], RLModule.from_checkpoint(tmp_path / "rllib_policy")
    logits = [one.forward_inference(batch)["action_dist_inputs"] for one in (trained, loaded)]
    assert torch.equal(*logits)


def test_the_cluster_path_trains_with_the_object_store_mocked(train, tmp_path, monkeypatch):
    """RLlib's real `Algorithm`, with no remote worker."""
    addresses = []
    monkeypatch.setattr(ray, "init", lambda address: addresses.append(address))
    monkeypatch.setattr(ray, "put", lambda value: value)
    monkeypatch.setattr(ray, "get", lambda value: value)
    monkeypatch.setattr(ray.util, "get_node_ip_address", lambda: "127.0.0.1")
    monkeypatch.setattr("ray.tune.trainable.trainable.DEFAULT_STORAGE_PATH", str(tmp_path))
    run = train(f"rllib_ppo.py {BUDGET} --cluster mock --env-runners 0")
    assert addresses == ["mock"]
    assert "mean outcome" in run.output


@pytest.mark.parametrize("options", [{}, {"keep_finished": True}, {"observation": "map"}])
def test_rllibs_checker_passes_and_observations_keep_to_their_spaces(brawl, options):
    env = fiefdom.rllib_env(brawl, **options)
    check_multiagent_environments(env)
    for agent, observation in env.reset(seed=0)[0].items():
        assert observation in env.get_observation_space(agent)


@pytest.mark.parametrize(("max_cycles", "flags"), [(None, (True, False)), (2, (False, True))])
def test_all_is_set_at_the_last_step_alone(brawl, max_cycles, flags):
    env = fiefdom.rllib_env(brawl, max_cycles=max_cycles, overrides={"ending.steps": 3})
    for _ in range(2):
        infos, ends = env.reset()[1], []
        assert infos["player_0"].keys() >= {"outcome", "illegal_actions", "scenario_index"}
        while env.par_env.agents:
            _, _, terminated, truncated, _ = env.step(dict.fromkeys(env.agents, 0))
            ends.append((terminated["__all__"], truncated["__all__"]))
        assert ends == [(False, False)] * ((max_cycles or 3) - 1) + [flags]


@pytest.mark.parametrize("forward", ["forward_inference", "forward_exploration", "forward_train"])
def test_exactly_the_masked_actions_have_no_probability(forward):
    env = fiefdom.rllib_env("duel")
    batch = batch_of(env.reset(seed=0)[0])
    logits = getattr(module_for(env), forward)(batch)["action_dist_inputs"]
    legal = batch["obs"]["action_mask"].bool()
    assert torch.equal(logits.softmax(-1) > 0, legal)
    assert not legal.all()


def test_what_cannot_be_read_is_refused_by_name():
    with pytest.raises(fiefdom.InputError, match="mask_in_obs"):
        fiefdom.rllib_env(mask_in_obs=True)
    with pytest.raises(fiefdom.InputError, match="no maps"):
        module_for(fiefdom.rllib_env(observation="map"))
    with pytest.raises(fiefdom.InputError, match="rllib_env's observations"):
        MaskedRLModule(observation_space=fiefdom.BatchEnv().observation_space)


def test_a_game_ends_when_one_agent_terminates_as_the_others_are_truncated():
    def last_step(max_cycles=None):
        env = fiefdom.rllib_env("skirmish", {6: "rule", 7: "rule"}, max_cycles=max_cycles)
        env.reset(seed=0)
        cycles, terminated = 0, {}
        while not any(terminated.values()):
            _, _, terminated, truncated, _ = env.step(dict.fromkeys(env.agents, 0))
            cycles += 1
        return cycles, terminated["__all__"], truncated["__all__"]

    cycles, *flags = last_step()
    assert flags == [False, False]
    assert last_step(cycles) == (cycles, False, True)
