"""These tests need the `libraries` extra, and fail without it. Run `pytest tests/libraries`."""

import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from support.examples import run_example
from torch.optim.optimizer import register_optimizer_step_pre_hook

import fiefdom

# Ray's runtime asks cloud metadata services about the machine. With this, a call that needs the
# runtime raises and does not start it.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"


def pytest_configure(config):
    """The libraries warn of their own deprecations, even as they are imported."""
    config.addinivalue_line("filterwarnings", "ignore")


@pytest.fixture(scope="session")
def brawl():
    return fiefdom.load_scenario(Path(__file__).parents[1] / "envs" / "brawl.yaml")


@pytest.fixture
def train(tmp_path, monkeypatch, capsys):
    """Run an example, and check that it learns from whole games of legal actions."""
    seen = SimpleNamespace(illegal=0, orders=0, games=0, steps_after_an_elimination=0)
    step_checked, first_weights = fiefdom.BatchEnv.step_checked, {}

    def watch_step(batch, actions, *rest, **keywords):
        step = step_checked(batch, actions, *rest, **keywords)
        state = batch.step_state
        if (later := state.ages[state.worlds] > 1).any():  # RLlib's checker plays one blind step
            seen.illegal += step.results["illegal_actions"][later].sum()
        seen.orders += np.count_nonzero(actions)
        seen.games += state.done.sum()
        seen.steps_after_an_elimination += (step.results["done"] & ~state.done[state.worlds]).any()
        return step

    def watch_optimiser(optimiser, *_):
        for group in optimiser.param_groups:
            for weights in group["params"]:
                if weights not in first_weights and weights.grad is not None:
                    first_weights[weights] = weights.detach().clone()

    def run(command):
        monkeypatch.setattr(fiefdom.BatchEnv, "step_checked", watch_step)
        with register_optimizer_step_pre_hook(watch_optimiser):
            seen.names = run_example(command, tmp_path)
        seen.output = capsys.readouterr().out
        assert seen.illegal == 0
        assert seen.orders > 0
        assert seen.games > 0
        assert first_weights
        for weights, first in first_weights.items():
            assert weights.isfinite().all()
            assert not torch.equal(weights, first)
        return seen

    return run
