"""Starting from a policy or from a teacher, and forbidding actions."""

import pytest
import torch
from stable_baselines3 import PPO
from support.runs import same_tensors

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.agents.policies.weights import read_tensors, under, write_tensors
from fiefdom.training.muon import orthogonalised
from fiefdom.training.run.folder import RunFolder
from fiefdom.training.schedules import UpdateSchedule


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
    for name in ("best.0.weight", "best.critic.2.weight"):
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


@pytest.mark.slow
def test_a_pupil_of_two_teachers_plays_as_each_half_of_the_time(quick, tiny, tmp_path):
    overrides = {"ppo.imitation": {"cloning_steps": 10**4}, "ppo.num_envs": 16}
    run = quick(tmp_path, imitate=[Recruiter, "idle"], steps=6000, overrides=overrides)
    assert run.imitate == ["Recruiter", "idle-v0"]
    for action in ("train:guard:max", "wait"):
        assert chance_of(action, run, tiny) == pytest.approx(0.5, abs=0.15)


def test_a_resumed_run_keeps_all_its_teachers(quick, tmp_path):
    quick(tmp_path, imitate=["random", "idle"])
    assert quick(tmp_path, resume=True, steps=256).imitate == ["random-v0", "idle-v0"]


def test_forbidden_actions_are_taken_neither_in_training_nor_after(quick, trained, tiny, tmp_path):
    run = quick(tmp_path, overrides={"ppo.forbid": ["upgrade:*"]})
    assert chance_of("upgrade:shrine", run, tiny) == 0 < chance_of("upgrade:shrine", trained, tiny)
    shown = fiefdom.demonstrations(run.out, tiny, "idle", games=20)
    shrine = shown.action_names.index("upgrade:shrine")
    assert shown.masks[:, shrine].any()
    assert shrine not in shown.actions
    assert RunFolder(tmp_path).load().state["exp_avg_sq.2.bias"][shrine] == 0


def test_a_missing_critic_is_made_and_learns_before_the_actor_moves(learner_of, trained, tmp_path):
    header, weights = read_tensors(trained.policy, "policy", 2)
    actor = {name: weight for name, weight in weights.items() if "critic" not in name}
    write_tensors(tmp_path / "actor.safetensors", "policy", 2, header, actor)
    learner = learner_of(init=tmp_path / "actor.safetensors", steps=64 * 40)
    before = learner.checkpoint().state
    after = learner.learn(2 * 64).checkpoint().state  # a twentieth of the budget
    assert same_tensors(actor, {name: after[f"weights.{name}"] for name in actor})
    assert not same_tensors(under("weights.critic.", before), under("weights.critic.", after))
    assert not torch.equal(
        learner.learn(1).checkpoint().state["weights.0.weight"], actor["0.weight"]
    )


def test_init_raises_the_rate_slowly_to_where_a_run_would_be_near_its_end(learner_of, trained):
    plan = learner_of(init=trained.out, steps=10**9, workers=1).plan
    rates = [
        UpdateSchedule(plan, steps, 0).lesson(None).rate
        for steps in (1_000_000, 1_500_000, 2_000_000)
    ]
    late = plan.ppo.learning_rate * (1 - plan.ppo.init.schedule_start * 0.98)
    assert rates == pytest.approx([late / 10, late / 2, late])


def test_a_long_run_is_as_gentle_as_init_once_its_imitation_ends(learner_of, trained):
    """At a first run's rate, a clone that its teacher no longer holds falls apart."""
    clone = learner_of(imitate="rule", steps=10**9, workers=1).plan
    heir = learner_of(init=trained.out, steps=10**9, workers=1).plan
    for spent in (0.012, 0.5):
        own, other = (UpdateSchedule(plan, 12_000_000, spent) for plan in (clone, heir))
        assert own.lesson(None) == pytest.approx(other.lesson(None))
        assert own.growth.weight == pytest.approx(other.growth.weight)


def test_imitation_leaves_the_schedules_of_a_run_that_is_no_longer_than_it(learner_of):
    clone, alone = (learner_of(imitate=one, steps=12_000_000).plan for one in ("rule", None))
    for steps in (4_000_000, 11_000_000):
        own, other = (UpdateSchedule(plan, steps, steps / 12e6) for plan in (clone, alone))
        assert (own.lesson(None), own.growth) == (other.lesson(None), other.growth)


def test_the_anchor_holds_a_policy_near_its_start(quick, trained, tiny, tmp_path):
    def moved(anchor):
        keys = {"anchor.weight": anchor, "init.schedule_start": 0, "learning_rate": 0.05}
        keys["checks"] = 0
        overrides = {f"ppo.{key}": value for key, value in keys.items()}
        run = quick(tmp_path / str(anchor), init=trained.out, steps=1500, overrides=overrides)
        return abs(
            chance_of("upgrade:shrine", run, tiny) - chance_of("upgrade:shrine", trained, tiny)
        )

    assert moved(30) < moved(0) / 4


def test_init_takes_a_zip_and_gives_it_a_critic_of_the_actors_shape(learner_of, tiny, tmp_path):
    shapes = {"net_arch": {"pi": [8], "vf": [6, 4]}}
    PPO("MlpPolicy", fiefdom.sb3_vec_env(tiny), policy_kwargs=shapes).save(tmp_path / "model.zip")
    learner, zipped = learner_of(init=tmp_path / "model.zip"), make_agent(tmp_path / "model.zip")
    assert (learner.ppo.network.hidden, learner.ppo.network.activation) == ([8], "tanh")
    weights = learner.network.state_dict()
    assert torch.equal(weights["2.weight"], zipped.model.network.state_dict()["2.weight"])
    assert weights["critic.2.weight"].shape == (1, 8)


def test_muons_step_has_singular_values_near_one():
    matrix = torch.randn(12, 5, generator=torch.Generator().manual_seed(0)) * torch.arange(1, 6)
    values = torch.linalg.svdvals(orthogonalised(matrix))
    assert 0.6 < values.min() < values.max() < 1.25
