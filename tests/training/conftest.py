from pathlib import Path

import pytest

from fiefdom.training.ppo import train

TINY = Path(__file__).with_name("tiny.yaml")
SMALL = {"num_envs": 4, "n_steps": 16, "batch_size": 32, "network": {"hidden": [16]}}


@pytest.fixture(scope="session")
def tiny():
    """The file of a scenario whose games last 12 steps."""
    return TINY


@pytest.fixture(scope="session")
def quick():
    """`train`, for two updates of 64 steps unless it is told otherwise."""

    def run(out, scenario=TINY, opponent="random", **changes):
        usual = {"steps": 128, "preset": SMALL, "games": 4, "progress": False}
        return train(scenario, opponent, out=out, **usual | changes)

    return run


@pytest.fixture(scope="session")
def trained(quick, tmp_path_factory):
    """A finished run, which no test may change."""
    return quick(tmp_path_factory.mktemp("trained"))
