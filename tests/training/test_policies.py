import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import safetensors.torch
import torch

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.agents.policies.weights import read_tensors, write_tensors

SAMPLE = Path(__file__).parents[1] / "samples" / "policy-v1.safetensors"


def rewritten(source, folder, change, version=2):
    header, weights = read_tensors(source, "policy", 2)
    change(header, weights)
    write_tensors(folder / "changed.safetensors", "policy", version, header, weights)
    return folder / "changed.safetensors"


@pytest.fixture
def fixed(trained, tmp_path):
    """A policy that sees nothing: its first three actions have odds of 1:2:5, and the rest none."""

    def change(header, weights):
        weights["2.weight"][:], weights["2.bias"][:] = 0, -100
        weights["2.bias"][:3] = torch.tensor([1.0, 2, 5]).log()

    return rewritten(trained.policy, tmp_path, change)


def inputs(policy, *legal):
    mask = np.zeros(len(policy.header.action_names), np.int8)
    mask[list(legal)] = 1
    return np.zeros(len(policy.header.feature_names), np.float32), mask


def play(env, steps):
    """What the caller of the first world sees, while every caller waits."""
    waits = np.zeros(env.seats.shape, int)
    return [(env.step(waits), env.world(0).digest())[1] for _ in range(steps)]


def test_a_policy_draws_legal_actions_by_their_odds(fixed):
    policy = make_agent(fixed)
    seen, mask = inputs(policy, 0, 1)
    assert policy.probabilities(seen, mask)[:3] == pytest.approx([1 / 3, 2 / 3, 0])
    draws = [0, 0.33, 0.34, 1 - 2**-53]
    assert policy.pick([seen] * 4, [mask] * 4, draws).tolist() == [0, 0, 1, 1]


def test_a_close_call_is_settled_in_double_precision(trained):
    policy, random = make_agent(trained.out), np.random.default_rng(0)
    seen = random.random((200, policy.features), np.float32)
    masks = np.tile(inputs(policy, 0, 1)[1], (200, 1))
    edges = policy.probabilities(seen, masks)[:, 0]
    assert (policy.pick(seen, masks, edges - 1e-12) == 0).all()
    assert (policy.pick(seen, masks, edges + 1e-12) == 1).all()


def test_act_samples_by_its_seed_unless_it_is_deterministic(fixed):
    def actions(spec, seed):
        policy = make_agent(spec)
        policy.reset(seed)
        return [policy.act(*inputs(policy, 0, 1)) for _ in range(30)]

    assert actions(fixed, 1) == actions(fixed, 1) != actions(fixed, 2)
    assert actions(f"{fixed}:deterministic=true", 1) == [1] * 30


def test_act_refuses_an_observation_of_another_size(trained):
    policy = make_agent(trained.out)
    seen, mask = inputs(policy, 0)
    with pytest.raises(InputError, match=f"takes {len(seen)} features"):
        policy.act(seen[1:], mask)


def test_a_policy_plays_the_same_whatever_else_is_in_the_batch(trained, tiny):
    def games(worlds, spec):
        env = fiefdom.BatchEnv(tiny, worlds, {"player_1": spec})
        env.reset(seed=3)
        return play(env, 30)

    assert games(1, trained.out) == games(9, trained.out)
    assert games(1, trained.out) != games(1, f"{trained.out}:deterministic=true")


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_seated_policy_is_copied_with_its_place_in_its_stream(trained, tiny, duplicate):
    env = fiefdom.BatchEnv(tiny, 2, {"player_1": trained.out})
    env.reset(seed=0)
    play(env, 1)
    assert play(duplicate(env), 20) == play(env, 20)


def test_a_policy_fits_other_numbers_but_not_other_names(trained, tiny):
    bots = {"player_1": trained.out}
    fiefdom.BatchEnv(tiny, 1, bots, overrides={"game.units.guard.attack": 9})
    with pytest.raises(InputError, match=r"does not fit scenario duel-v0: it has \d+ features and"):
        fiefdom.BatchEnv("duel", 1, bots)
    with pytest.raises(InputError, match="'train:guard:1' where the scenario has 'train:guard:2'"):
        fiefdom.BatchEnv(tiny, 1, bots, overrides={"game.train_amounts": [2, "half", "max"]})


@pytest.mark.parametrize("kept", [0, 4, 100, -1])
def test_a_cut_off_policy_is_refused(trained, tmp_path, kept):
    (tmp_path / "cut.safetensors").write_bytes(trained.policy.read_bytes()[:kept])
    with pytest.raises(InputError, match="cut off"):
        make_agent(tmp_path / "cut.safetensors")


def test_what_is_no_policy_is_refused(trained, tmp_path):
    safetensors.torch.save_file({"weight": torch.zeros(1)}, tmp_path / "foreign.safetensors")
    for path in (tmp_path / "foreign.safetensors", trained.out / "checkpoint.safetensors"):
        with pytest.raises(InputError, match="not a Fiefdom policy"):
            make_agent(path)
    with pytest.raises(InputError, match=r"neither policy\.safetensors nor agent\.py"):
        make_agent(tmp_path)


def test_a_policy_of_a_newer_format_is_refused(trained, tmp_path):
    with pytest.raises(InputError, match="a newer Fiefdom wrote it"):
        make_agent(rewritten(trained.policy, tmp_path, lambda *_: None, version=3))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header, weights: weights.pop("0.bias"), "'0.bias' does not fit"),
        (lambda header, weights: weights["0.bias"].fill_(torch.nan), "not all finite"),
        (lambda header, weights: header["feature_names"].pop(), "'0.weight' does not fit"),
        (lambda header, weights: header.update(forbid=["fly:*"]), "forbid"),
        (lambda header, weights: header.pop("action_names"), "action_names: this key is required"),
        (lambda header, weights: header["architecture"].update(hidden=[10**9]), "4096"),
    ],
)
def test_a_damaged_policy_is_refused(trained, tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        make_agent(rewritten(trained.policy, tmp_path, change))


def test_a_policy_past_the_size_limit_is_refused(trained, monkeypatch):
    monkeypatch.setattr(
        "fiefdom.agents.policies.files.MAX_WEIGHTS_BYTES", trained.policy.stat().st_size - 1
    )
    with pytest.raises(InputError, match="larger than the limit"):
        make_agent(trained.policy)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("determinstic=true", "did you mean 'deterministic'"), ("device=gpu", "cannot be used")],
)
def test_a_bad_option_is_refused(trained, options, cause):
    with pytest.raises(InputError, match=cause):
        make_agent(f"{trained.out}:{options}")


def test_the_sample_policy_opens_for_ever_and_is_what_the_manual_says():
    with safetensors.safe_open(SAMPLE, "np") as file:
        header = json.loads(file.metadata()["fiefdom"])
        w0, b0, w2, b2 = map(file.get_tensor, ("0.weight", "0.bias", "2.weight", "2.bias"))
        seen = np.linspace(0, 1, len(header["feature_names"]))
        odds = np.exp(w2 @ np.maximum(w0 @ seen + b0, 0) + b2)
    assert header["forbid"] == ["downgrade:*"]
    odds *= [not name.startswith("downgrade:") for name in header["action_names"]]
    chances = make_agent(SAMPLE).probabilities(seen, np.ones(len(odds)))
    assert chances == pytest.approx(odds / odds.sum())


def test_a_feature_that_is_no_number_is_refused_and_not_rectified_away():
    policy = make_agent("champion").policies["duel-v0"]
    seen, mask = np.zeros(policy.features, np.float32), np.ones(policy.model.actions)
    seen[3] = np.nan
    for call in (policy.act, policy.probabilities):
        with pytest.raises(InputError, match="not finite"):
            call(seen, mask)


def test_a_header_that_nests_without_end_is_damage(tmp_path):
    safetensors.numpy.save_file({}, tmp_path / "deep.safetensors", {"fiefdom": "[" * 100_000})
    with pytest.raises(InputError, match="damaged"):
        make_agent(tmp_path / "deep.safetensors")
