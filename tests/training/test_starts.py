"""Starting from a policy or from a teacher, and forbidding actions."""

import numpy as np
import pytest
import torch
from gymnasium import spaces

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.training.muon import orthogonalised
from fiefdom.training.rollouts import ChoiceBuffer, Choices
from fiefdom.training.runs import RunFolder


class Recruiter:
    """A teacher whose play earns nothing, so that only imitation could arrive at it."""

    def act(self, observation, action_mask):
        return "train:guard:max"


def chance_of(action, run, tiny):
    world, policy = fiefdom.World(tiny, 0), make_agent(run.out)
    chances = policy.probabilities(world.observe(0), world.action_mask(0))
    return chances[policy.header.action_names.index(action)]


def test_init_takes_both_networks_and_their_shape(quick, trained, tmp_path):
    still = {"ppo.learning_rate": 1e-9}
    run = quick(tmp_path, init=trained.out, preset=None, overrides=still | {"ppo.num_envs": 2})
    before, after = (RunFolder(one.out).load().state for one in (trained, run))
    for name in ("weights.actor.0.weight", "weights.critic.2.weight"):
        assert torch.allclose(before[name], after[name], atol=1e-6)
    assert (run.init, run.ppo["network"]["hidden"]) == (str(trained.out), [16])


@pytest.mark.parametrize("role", ["init", "opponent", "imitate"])
def test_a_policy_that_does_not_fit_is_refused_before_training(quick, trained, tmp_path, role):
    other = {"game.train_amounts": [2, "half", "max"]}
    with pytest.raises(InputError, match="does not fit scenario"):
        quick(tmp_path / "run", self_play=True, overrides=other, **{role: trained.out})
    assert not (tmp_path / "run").exists()


def test_init_cannot_be_given_another_network(quick, trained, tmp_path):
    with pytest.raises(InputError, match="the network comes from"):
        quick(tmp_path, init=trained.out, overrides={"ppo.network.hidden": [8]})


@pytest.mark.slow
@pytest.mark.parametrize(
    "imitation",
    [
        {"cloning_steps": 10**4, "learning_rate": 0.02},
        {"cloning_steps": 0, "tether": 5, "tether_steps": 10**6},
    ],
    ids=["cloning", "tether"],
)
def test_imitation_teaches_what_reward_would_not(quick, trained, tiny, tmp_path, imitation):
    settings = {"imitation": imitation, "num_envs": 16, "learning_rate": 0.02}
    overrides = {f"ppo.{key}": value for key, value in settings.items()}
    run = quick(tmp_path, imitate=Recruiter, steps=6000, overrides=overrides)
    assert chance_of("train:guard:max", trained, tiny) < 0.2
    assert chance_of("train:guard:max", run, tiny) > 0.8


def test_forbidden_actions_are_taken_neither_in_training_nor_after(quick, trained, tiny, tmp_path):
    run = quick(tmp_path, overrides={"ppo.forbid": ["upgrade:*"]})
    assert chance_of("upgrade:shrine", run, tiny) == 0 < chance_of("upgrade:shrine", trained, tiny)
    shown = fiefdom.demonstrations(run.out, tiny, "idle", games=20)
    shrine = shown.action_names.index("upgrade:shrine")
    assert shown.masks[:, shrine].any()
    assert shrine not in shown.actions
    assert RunFolder(tmp_path).load().state["exp_avg_sq.actor.2.bias"][shrine] == 0


def test_the_reward_of_a_step_with_no_choice_goes_to_the_choice_before():
    buffer = ChoiceBuffer(5, spaces.Box(0, 1, (1,)), spaces.Discrete(2), "cpu", 0.5, 0.9)
    # The value if it is a choice, the reward, and whether the game ends.
    for value, reward, ended in [(1, 1, 0), (None, 2, 0), (3, 4, 1), (None, 0, 0), (5, 6, 0)]:
        worlds = np.arange(int(value is not None))
        choices = Choices(0, 0, 0, 0, 0, value or 0)
        buffer.add_step(choices, worlds, np.array([reward]), np.array([ended], bool))
    buffer.finish(np.array([10.0]))
    first = 1 + 0.9 * 2 + 0.9**2 * (3 + 4) / 2
    assert buffer.returns == pytest.approx([first, 4, 6 + 0.9 * 10])


def test_muons_step_has_singular_values_near_one():
    matrix = torch.randn(12, 5, generator=torch.Generator().manual_seed(0)) * torch.arange(1, 6)
    values = torch.linalg.svdvals(orthogonalised(matrix))
    assert 0.6 < values.min() < values.max() < 1.25
