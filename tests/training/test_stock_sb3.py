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
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize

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


@pytest.mark.slow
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
        "dqn": DQN("MlpPolicy", make(), buffer_size=8, device="cpu"),
    }.items():
        with pytest.raises(InputError, match=cause):
            make_agent(saved(model, tmp_path))


def doubled(env):
    with np.errstate(over="ignore"):  # Gymnasium compares our bounds with the least double
        return gym.wrappers.DtypeObservation(env, np.float64)


def halved(env):
    return gym.wrappers.TransformObservation(env, lambda seen: seen / 2, env.observation_space)


@pytest.mark.parametrize(
    "wrap",
    [
        gym.wrappers.NormalizeObservation,
        lambda env: gym.wrappers.RescaleObservation(env, np.float32(-1), np.float32(1)),
        lambda env: gym.wrappers.RescaleObservation(env, np.float32(0), np.float32(1)),
        lambda env: gym.wrappers.DtypeObservation(env, np.int8),
        lambda env: VecNormalize(DummyVecEnv([lambda: env])),
        lambda env: VecNormalize(DummyVecEnv([lambda: doubled(env)])),
        halved,
    ],
)
def test_a_zip_that_learnt_from_changed_observations_is_refused(tmp_path, wrap):
    model = MaskablePPO("MlpPolicy", wrap(gym.make("fiefdom/Duel-v0")), **SHORT).learn(1)
    with pytest.raises(InputError, match=r"wrapper such as.*class whose `act"):
        evaluate(saved(model, tmp_path), "duel", "idle", 2)


def test_a_zip_whose_rewards_alone_were_normalised_plays(tmp_path):
    env = VecNormalize(fiefdom.sb3_vec_env("duel", 2, "idle"), norm_obs=False)
    model = sharpened(MaskablePPO("MlpPolicy", env, **SHORT).learn(1))
    policy, (seen, masks) = make_agent(saved(model, tmp_path)), positions("duel")
    assert policy.probabilities(seen, masks) == pytest.approx(chances(model, seen, masks), abs=1e-5)
    assert evaluate(policy, "duel", "idle", 2, overrides={"ending.steps": 9}).games == 2


def test_a_zip_that_learnt_in_double_precision_plays(tmp_path):
    model = MaskablePPO("MlpPolicy", doubled(gym.make("fiefdom/Duel-v0")), **SHORT).learn(1)
    path = saved(model, tmp_path)
    assert evaluate(path, "duel", "idle", 2, overrides={"ending.steps": 9}).games == 2


@pytest.mark.parametrize("algorithm", [MaskablePPO, A2C])
def test_a_zip_that_was_loaded_and_saved_again_plays_unless_it_was_normalised(tmp_path, algorithm):
    def resaved(norm_obs):
        env = VecNormalize(fiefdom.sb3_vec_env("duel", 2, "idle"), norm_obs=norm_obs)
        model = algorithm("MlpPolicy", env, n_steps=32, seed=0, device="cpu").learn(1)
        return saved(algorithm.load(saved(model, tmp_path), env=env, device="cpu"), tmp_path)

    assert evaluate(resaved(False), "duel", "idle", 2, overrides={"ending.steps": 9}).games == 2
    with pytest.raises(InputError, match="under VecNormalize"):
        make_agent(resaved(True))


def test_a_zip_is_known_by_its_content_and_by_the_name_that_it_was_saved_under(tiny, tmp_path):
    model = MaskablePPO("MlpPolicy", fiefdom.sb3_vec_env(tiny, 1, "idle"), **SHORT)
    for name in ("ppo_lr0.001", "plain"):
        model.save(tmp_path / name)
        assert evaluate(str(tmp_path / name), tiny, "idle", 2).games == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["plain.zip", "ppo_lr0.001"]


@pytest.mark.parametrize("part", ["model", "policy"])
def test_an_object_that_holds_a_model_fresh_from_training_is_evaluated(tiny, tmp_path, part):
    class Wrapper:
        def __init__(self, model):
            self.model, self.moves = model, []

        def act(self, observation, action_mask):
            self.moves.append(self.model.predict(observation, action_masks=action_mask)[0])
            return self.moves[-1]

    env = fiefdom.sb3_vec_env(tiny, 1, "idle")
    model = MaskablePPO("MlpPolicy", env, tensorboard_log=str(tmp_path), **SHORT).learn(1)
    agent = Wrapper(model if part == "model" else model.policy)
    result = evaluate(agent, tiny, "idle", 2, overrides={"ending.steps": 5})
    model.logger.close()
    assert (result.games, result.illegal_actions, agent.moves) == (2, 0, [])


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
