"""The average of the weights, and keeping the best policy."""

import pytest
import torch
from support.runs import curves, same_tensors

from fiefdom import make_agent
from fiefdom.agents.policies.weights import read_tensors, write_tensors
from fiefdom.agents.seating import Seating
from fiefdom.engine.state.seeds import PURPOSE_RANGE, Purpose
from fiefdom.training.learner import PPOLearner


@pytest.fixture(scope="module")
def builder(trained, tmp_path_factory):
    """A policy that builds the shrine whenever it can, which is the best play there is."""
    header, weights = read_tensors(trained.policy, "policy", 2)
    weights["2.weight"][:], weights["2.bias"][:] = 0, -30
    weights["2.bias"][[0, header["action_names"].index("upgrade:shrine")]] = torch.tensor([0, 30.0])
    path = tmp_path_factory.mktemp("builder") / "builder.safetensors"
    write_tensors(path, "policy", 2, header, weights)
    return path


def weights_in(path):
    return read_tensors(path, "policy", 2)[1]


@pytest.mark.parametrize("self_play", [False, True])
def test_a_run_that_ruins_its_policy_hands_back_the_one_that_it_had(
    quick, builder, tmp_path, monkeypatch, self_play
):
    def ruin(learner, schedule):
        learner.network.get_parameter("2.bias").data[0] = 100  # it only waits

    monkeypatch.setattr(PPOLearner, "train", ruin)
    given = {"opponent": None if self_play else "random", "self_play": self_play, "init": builder}
    run = quick(tmp_path / "checked", **given)
    assert same_tensors(weights_in(run.policy), weights_in(builder))
    assert curves(run.out)["held_out/lead"][run.steps] < 0
    unchecked = quick(tmp_path / "unchecked", **given, overrides={"ppo.checks": 0})
    assert weights_in(unchecked.policy)["2.bias"][0] == 100


@pytest.mark.parametrize("self_play", [False, True])
def test_a_better_policy_takes_the_place_of_the_best(
    quick, trained, builder, tmp_path, monkeypatch, self_play
):
    better = weights_in(builder)
    monkeypatch.setattr(PPOLearner, "train", lambda one, _: one.network.load_state_dict(better))
    given = {"opponent": None if self_play else "random", "self_play": self_play}
    run = quick(tmp_path, **given, init=trained.out)
    assert same_tensors(weights_in(run.policy), better)


def test_a_stopped_run_is_checked_when_it_is_finished_and_its_file_says_its_steps(
    quick, trained, builder, tmp_path, monkeypatch
):
    def learn_then_stop(learner, schedule):
        learner.network.load_state_dict(weights_in(builder))
        if learner.counters.updates == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(PPOLearner, "train", learn_then_stop)
    with pytest.raises(KeyboardInterrupt):
        quick(tmp_path, init=trained.out)
    assert make_agent(tmp_path).header.training["steps"] == 0
    run = quick(tmp_path, resume=True, steps=1)
    assert same_tensors(weights_in(run.policy), weights_in(builder))
    assert make_agent(tmp_path).header.training["steps"] == 64


def test_checks_come_as_the_run_goes_on_games_that_nothing_else_plays(quick, tmp_path, monkeypatch):
    seeds, start = [], Seating.start
    monkeypatch.setattr(Seating, "start", lambda *given: seeds.extend(given[2]) or start(*given))
    run = quick(tmp_path, steps=64 * 24, overrides={"ppo.checks": 3})
    assert list(curves(tmp_path)["held_out/outcome"]) == [64 * 16, 64 * 24]  # the first is the best
    held_out = [seed for seed in seeds if seed // PURPOSE_RANGE == Purpose.VALIDATION]
    assert (len(held_out), len(set(held_out))) == (2 * 2 * 4, 2 * 4)  # both play the same games
    assert not {row.seed for row in run.evaluation.rows} & set(held_out)


def test_the_average_follows_the_weights_ever_more_slowly(learner_of):
    learner, expected = learner_of(steps=10**4, overrides={"ppo.average_rate": 0.8}), 0
    for rate in (1, 10 / 11, 10 / 12, 0.8, 0.8):
        state = learner.learn(1).checkpoint().state
        expected += rate * (state["weights.0.weight"] - expected)
        assert torch.allclose(state["average.0.weight"], expected, atol=1e-6)
