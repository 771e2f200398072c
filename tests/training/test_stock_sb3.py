import io
import zipfile
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecNormalize

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.arena.evaluation import evaluate

SHORT = {"n_steps": 32, "batch_size": 32, "n_epochs": 1, "seed": 0, "device": "cpu"}


def saved(model, folder):
    model.save(folder / "model.zip")
    return folder / "model.zip"


def positions(scenario):
    """Observations and masks from a few steps into some games."""
    env = fiefdom.BatchEnv(scenario, 4)
    env.reset(seed=0)
    step = [env.step(env.sample_actions()) for _ in range(3)][-1]
    return step.obs[:, 0], step.masks[:, 0]


def sharpened(model):
    """A new policy's probabilities are nearly even, which would hide a wrong activation."""
    model.policy.action_net.weight.data *= 100
    return model


def chances(model, seen, *masks):
    with torch.no_grad():
        return model.policy.get_distribution(torch.tensor(seen), *masks).distribution.probs.numpy()


@pytest.mark.parametrize("name", ["Duel", "Skirmish"])
def test_the_environments_pass_sb3s_checker(name):
    check_env(gym.make(f"fiefdom/{name}-v0").unwrapped, skip_render_check=False)


def test_stock_maskable_ppo_trains_and_its_zip_plays_with_the_same_probabilities(tmp_path):
    model = MaskablePPO("MlpPolicy", gym.make("fiefdom/Duel-v0"), **SHORT)
    seen, masks = positions("duel")
    before = chances(model, seen, masks)
    assert not np.array_equal(chances(model.learn(64), seen, masks), before)
    path = saved(sharpened(model), tmp_path)
    assert make_agent(str(path)).probabilities(seen, masks) == pytest.approx(
        chances(model, seen, masks), abs=1e-5
    )
    assert (
        evaluate(str(path), "duel", "idle", 2, overrides={"ending.steps": 9}).illegal_actions == 0
    )


def test_stock_maskable_ppo_trains_in_a_spawned_process():
    make = partial(gym.make, "fiefdom:fiefdom/Duel-v0", max_cycles=20)
    env = SubprocVecEnv([make], start_method="spawn")
    try:
        model = MaskablePPO("MlpPolicy", env, **SHORT).learn(64)
        assert model.num_timesteps == 64
        assert not model.rollout_buffer.action_masks.all()
        assert [info["illegal_actions"] for info in env.step(np.zeros(1, int))[3]] == [0]
    finally:
        env.close()


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (PPO, {}),
        (A2C, {}),
        (PPO, {"net_arch": []}),
        (PPO, {"net_arch": {"pi": [8] * 6, "vf": [4]}, "activation_fn": torch.nn.ReLU}),
        (A2C, {"activation_fn": torch.nn.LeakyReLU, "share_features_extractor": False}),
    ],
)
def test_a_zip_that_learnt_without_masks_acts_as_it_did(tiny, tmp_path, algorithm, options):
    env = fiefdom.sb3_vec_env(tiny, 2, "idle")
    model = sharpened(algorithm("MlpPolicy", env, policy_kwargs=options, seed=0, device="cpu"))
    policy = make_agent(f"{saved(model, tmp_path)}:deterministic=true")
    seen, masks = positions(tiny)
    assert policy.probabilities(seen, masks) == pytest.approx(chances(model, seen), abs=1e-5)
    best = model.predict(seen[0], deterministic=True)[0]
    everything = np.ones_like(masks[0])
    assert policy.act(seen[0], everything) == best
    assert policy.act(seen[0], np.arange(len(everything)) != best) == 0


def test_a_zip_of_another_size_does_not_fit(tiny, tmp_path):
    path = saved(MaskablePPO("MlpPolicy", fiefdom.sb3_vec_env(tiny, 1, "idle"), **SHORT), tmp_path)
    with pytest.raises(InputError, match=r"does not fit scenario duel-v0: it has \d+ features"):
        evaluate(path, "duel")


def test_a_zip_that_would_act_otherwise_than_it_did_is_refused(tiny, tmp_path):
    make = partial(fiefdom.sb3_vec_env, tiny, 1, "idle")
    odd = {"activation_fn": partial(torch.nn.LeakyReLU, 0.5)}
    for cause, model in {
        "its activation is": PPO("MlpPolicy", make(), policy_kwargs=odd, **SHORT),
        "not a Box": PPO("MultiInputPolicy", make(mask_in_obs=True), **SHORT),
        "not Discrete": PPO("MlpPolicy", "Pendulum-v1", **SHORT),
        "VecNormalize": PPO("MlpPolicy", VecNormalize(make()), **SHORT).learn(1),
        "dqn": DQN("MlpPolicy", make(), buffer_size=8, device="cpu"),
    }.items():
        with pytest.raises(InputError, match=cause):
            make_agent(saved(model, tmp_path))


def test_a_cut_off_or_foreign_zip_is_refused(tmp_path):
    path = saved(PPO("MlpPolicy", "CartPole-v1", **SHORT), tmp_path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cut off"):
        make_agent(path)
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(InputError, match="not a Stable-Baselines3 zip"):
        make_agent(path)


def test_a_pickled_object_among_a_zips_weights_is_refused_and_never_built(tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "built",)

    packed = io.BytesIO()
    torch.save({"action_net.bias": Marker()}, packed)
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as archive:
        archive.writestr("data", "{}")
        archive.writestr("policy.pth", packed.getvalue())
    with pytest.raises(InputError, match="more than weights"):
        make_agent(tmp_path / "model.zip")
    assert not (tmp_path / "built").exists()
