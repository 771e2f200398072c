from pathlib import Path

import pytest

from fiefdom.training import ppo
from fiefdom.training.learner import PPOLearner
from fiefdom.training.ppo import train

TINY = Path(__file__).with_name("tiny.yaml")
SMALL = {"num_envs": 4, "n_steps": 16, "batch_size": 32, "precision": "float32"}
SMALL["network"] = {"kind": "mlp", "hidden": [16]}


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


@pytest.fixture
def learner_of(quick, tmp_path, monkeypatch):
    """The learner that `quick` would make, with its games begun and nothing learnt."""

    class Made(Exception):  # noqa: N818
        pass

    def stop(*arguments):
        raise Made(PPOLearner(*arguments))

    def make(**changes):
        with monkeypatch.context() as patch, pytest.raises(Made) as made:  # noqa: PT012
            patch.setattr(ppo, "PPOLearner", stop)
            quick(changes.pop("out", tmp_path / "unused"), **changes)
        [learner] = made.value.args
        learner.games.reset(0)
        return learner

    return make
