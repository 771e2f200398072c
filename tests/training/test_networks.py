"""The shipped networks and users' own, in training and wherever a policy plays."""

import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.agents.policies.architecture import Architecture, NetworkNames
from fiefdom.agents.policies.building import build_network
from fiefdom.agents.policies.compiled import compiled_model
from fiefdom.agents.policies.model import Rows
from fiefdom.agents.policies.networks import NetworkInputs
from fiefdom.agents.policies.weights import read_tensors, write_tensors
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.training.trainee import _unroll
from fiefdom.viewer.replays.action_log import ActionLog

MINE = """
import torch
from torch import nn

class Net(nn.Module):
    observation, map_radius, memory_size = "map", 1, 3

    def __init__(self, names, width=8):
        super().__init__()
        inputs = len(names.features) + 9 * len(names.planes) + 3
        self.body = nn.Sequential(nn.Linear(inputs, width), nn.BatchNorm1d(width), nn.Dropout())
        self.actor, self.critic = nn.Linear(width, len(names.actions)), nn.Linear(width, 1)

    def forward(self, features, planes, memory):
        hidden = self.body(torch.cat([features, planes.flatten(1), memory], 1)).tanh()
        return self.actor(hidden), self.critic(hidden), hidden[:, :3]
"""


class Plain(nn.Module):
    def __init__(self, names):
        super().__init__()
        self.layer = nn.Linear(len(names.features), len(names.actions) + 1)

    def forward(self, features):
        outputs = self.layer(features)
        return outputs[:, 1:], outputs[:, 0]


@pytest.fixture(scope="module")
def runs(quick, tmp_path_factory):
    """By kind of network: the spec of a policy whose play depends much on what it is given."""
    folder, specs = tmp_path_factory.mktemp("networks"), {}
    (folder / "mine.py").write_text(MINE)
    for kind in ("shared", "slots", "memory", "conv", "mine"):
        network = f"{folder / 'mine.py'}:width=5" if kind == "mine" else kind
        run = quick(folder / kind, network=network, self_play=True, opponent=None)
        header, weights = read_tensors(run.policy, "policy", 2)
        weights |= {name: 100 * one for name, one in weights.items() if name == "actor.weight"}
        write_tensors(run.policy, "policy", 2, header, weights)
        specs[kind] = str(run.out) + f":network={folder / 'mine.py'}" * (kind == "mine")
    return specs


def inputs_of(world, policy, seat=1):
    seen = world.observe(seat)
    if policy.map_radius:
        seen = {"observation": seen, "map": world.planes(seat, policy.map_radius)}
    return seen, world.action_mask(seat)


@pytest.mark.parametrize("kind", ["shared", "slots", "memory", "conv", "mine"])
def test_a_replay_has_what_the_policy_thinks_in_a_loop_of_ones_own(runs, tiny, kind):
    policy = make_agent(runs[kind])
    game = fiefdom.match(["random", policy], tiny, 3, replay=True)
    script, thoughts = ActionLog.of(game.world), game.replay.tables["thoughts"]
    world = script.start()
    for _, thought in zip(script.play(world), thoughts, strict=True):
        seen, mask = inputs_of(world, policy)
        assert thought["chance"] == pytest.approx(
            policy.probabilities(seen, mask)[thought["action"]], rel=1e-4
        )
        assert thought["value"] == pytest.approx(policy.values(seen), abs=1e-5)
        policy.act(seen, mask)


@pytest.mark.parametrize("kind", ["memory", "mine"])
def test_a_seat_plays_by_its_own_memory_of_its_own_game(runs, tiny, kind):
    spec = runs[kind] + (",deterministic=true" if kind == "mine" else ":deterministic=true")
    env, policy = fiefdom.BatchEnv(tiny, 3, {"player_1": spec}), make_agent(spec)
    env.reset(0)
    for _ in range(2):
        policy.reset(0)
        twin = env.world(2).clone()
        for _ in range(12):
            actions = env.sample_actions()
            twin.step([actions[2, 0], policy.act(*inputs_of(twin, policy))])
            env.step(actions)
            assert twin.digest() == env.world(2).digest()
        env.step(actions)


def test_act_batch_keeps_memory_by_ids_and_clears_it_at_first(runs, tiny):
    policy = make_agent(runs["memory"])
    seen, mask = inputs_of(fiefdom.World(tiny, 0), policy)
    blank = policy.values(seen)
    policy.act_batch([seen, seen], [mask, mask], [7, 0], [True, True])
    once = policy.values(seen)
    policy.act_batch([seen], [mask], [7], [False])
    assert blank != once == policy.values(seen)
    policy.act_batch([seen], [mask], [0], [False])
    assert policy.values(seen) != once
    policy.act_batch([seen], [mask], [0], [True])
    assert policy.values(seen) == pytest.approx(once, abs=1e-12)


@pytest.mark.parametrize("network", ["mlp", "slots", "memory", "conv"])
@pytest.mark.parametrize(("precision", "error"), [("float32", 1e-4), ("bfloat16", 0.1)])
def test_learning_sees_the_chances_that_acting_had(learner_of, network, precision, error):
    keys = {"ppo.precision": precision, "ppo.learning_rate": 1e-12, "ppo.sequence_steps": 5}
    learner = learner_of(network=network, self_play=True, opponent=None, overrides=keys)
    for weight in learner.network.parameters():
        weight.data += 0.05 * torch.randn_like(weight)
    buffer, length = learner.learn(1).buffer, 5 if network == "memory" else 1
    [batch] = buffer.minibatches(
        buffer.sequences(-1, length, 1), 1, np.random.default_rng(0), "cpu"
    )
    with learner._device.autocast():
        logs = _unroll(learner.network, batch)[0].gather(1, batch.actions[:, None])[:, 0]
    assert batch.counted.sum() > 10
    assert ((logs - batch.log_chances) * batch.counted).abs().max() < error


def test_the_scorer_treats_rival_and_hostile_slots_alike():
    task = fiefdom.BatchEnv("duel", overrides={"slots.hostile": 2}).task
    names = NetworkNames(task.feature_names, task.action_names, task.plane_names)
    scorer = build_network(Architecture(kind="slots", hidden=[8], activation="relu"), names).scorer
    groups, hidden, slot = (
        task.feature_groups,
        torch.rand(1, 8),
        torch.rand(task.feature_groups["rival"].width),
    )

    def scores(group, place):
        features = torch.zeros(1, len(names.features))
        features[0, groups[group].slice].view(-1, len(slot))[place] = slot
        added = scorer(features, hidden, torch.zeros(1, len(names.actions)))[0]
        assert not added[[not name.startswith("attack") for name in names.actions]].any()
        return added[[target == (group, place) for target in task.action_targets]]

    assert scores("rival", 0).abs().min() > 0
    assert torch.allclose(scores("rival", 0), scores("rival", 3))
    assert torch.allclose(scores("rival", 0), scores("hostile", 1))


def test_conv_reads_the_planes_and_says_when_it_is_given_none(runs, tiny):
    policy = make_agent(runs["conv"])
    seen, mask = inputs_of(fiefdom.World(tiny, 0), policy)
    assert policy.values(seen) != policy.values(seen | {"map": 0 * seen["map"]})
    with pytest.raises(InputError, match='observation="map" and map_radius=7'):
        policy.act(seen["observation"], mask)


@pytest.mark.slow
def test_they_play_the_same_games_in_a_tournaments_workers(runs, tiny, tmp_path):
    def results(workers):
        entrants = [f"{kind}={runs[kind]}" for kind in ("memory", "conv", "mine")]
        cup = fiefdom.tournament(entrants, tiny, 4, out=tmp_path / str(workers), workers=workers)
        return sorted(
            (row.id, [(seat.rank, seat.points) for seat in row.seats]) for row in cup.rows
        )

    assert results(1) == results(2)


def test_opening_a_policy_runs_only_the_code_that_the_user_names(runs, tmp_path):
    folder, _, code = runs["mine"].partition(":network=")
    header, weights = read_tensors(Path(folder, "policy.safetensors"), "policy", 2)
    (tmp_path / "trap.py").write_text("raise SystemExit('ran')")
    header["architecture"]["module"] = f"{tmp_path / 'trap.py'}:Net:width=5"
    write_tensors(tmp_path / "policy.safetensors", "policy", 2, header, weights)
    with pytest.raises(InputError, match=r"runs no code.*:network=FILE"):
        make_agent(str(tmp_path))
    assert make_agent(f"{tmp_path}:network={code}").model.network.options == {"width": 5}
    with pytest.raises(InputError, match="leave network= out"):
        make_agent(f"{runs['slots']}:network={code}")


def test_a_preset_cannot_name_code(quick, tmp_path):
    with pytest.raises(InputError, match="--network FILE:CLASS"):
        quick(tmp_path, preset={"network": {"kind": "module", "module": "this"}})
    assert "this" not in sys.modules


def test_a_users_network_resumes_and_is_a_start_for_another_run(quick, runs, tmp_path):
    run = quick(tmp_path, init=runs["mine"])
    assert run.ppo["network"]["module"].endswith("mine.py:width=5")
    assert quick(tmp_path, resume=True, preset=None, steps=192).steps == 192


def test_a_network_may_hold_infinities_keep_tensors_and_move_to_another_file(quick, tiny, tmp_path):
    odd = MINE.replace("hidden = self", "hidden = self.last = self").replace(
        "        inputs =",
        "        self.register_buffer('mask', torch.tensor([-torch.inf]))\n        inputs =",
    )
    (tmp_path / "odd.py").write_text(odd)
    given = {"self_play": True, "overrides": {"ppo.pool.exploiter_steps": 1}}
    quick(tmp_path / "run", network=tmp_path / "odd.py", **given)
    moved = (tmp_path / "odd.py").rename(tmp_path / "moved.py")
    assert quick(tmp_path / "run", network=moved, resume=True, steps=300, **given).steps >= 300
    assert fiefdom.evaluate(f"{tmp_path / 'run'}:network={moved}", tiny, "idle", 2).games == 2


def test_a_header_whose_slots_are_unlike_is_refused(runs, tmp_path):
    header, weights = read_tensors(Path(runs["slots"], "policy.safetensors"), "policy", 2)
    header["feature_names"][-1], header["action_names"][-1] = "hostile0.x", "attack:hostile0:all"
    write_tensors(tmp_path / "policy.safetensors", "policy", 2, header, weights)
    with pytest.raises(InputError, match="damaged"):
        make_agent(tmp_path)


@pytest.mark.parametrize("hidden", [[], [5], [64, 65], [130, 17, 200]])
@pytest.mark.parametrize("kind", ["mlp", "shared", "slots"])
def test_compiled_inference_agrees_with_pytorch_whatever_else_is_in_the_batch(kind, hidden):
    task = fiefdom.Task(rulebook_of(fiefdom.load_scenario("skirmish", {"slots.hostile": 2})))
    names = NetworkNames(task.feature_names, task.action_names, task.plane_names)
    shape = Architecture(kind=kind, hidden=hidden, activation="relu", slot_units=70)
    network = build_network(shape, names)
    random = np.random.default_rng(0)
    for weight in network.parameters():
        weight.data = torch.tensor(random.normal(0, 0.1, weight.shape), dtype=torch.float32)
    seen = random.random((70, network.features), np.float32) * (
        random.random(network.features) < 0.5
    )
    masks, rows = (
        (random.random((70, network.actions)) < 0.1).astype(np.int8),
        np.arange(70)[::-1].copy(),
    )
    model = compiled_model(shape, names, network.arrays(), "file")
    scores, worths = model.run_rows(seen, masks, rows, valued=True)
    logits, values, _ = network(NetworkInputs(torch.tensor(seen[rows]), None, None))
    legal = masks[rows] == 1
    assert scores[legal] == pytest.approx(logits.detach().numpy()[legal], abs=1e-4)
    assert worths == pytest.approx(values.detach().numpy(), abs=1e-4)
    exact = model.run(Rows(seen[rows], None, masks[rows]), None, valued=True, exact=True)
    logits, values, _ = network.double()(
        NetworkInputs(torch.tensor(seen[rows]).double(), None, None)
    )
    assert exact.logits == pytest.approx(logits.detach().numpy(), abs=1e-12)
    assert exact.values == pytest.approx(values.detach().numpy(), abs=1e-12)
    assert (
        network.float().compiled().run_rows(seen, masks, rows[40:41], False)[0] == scores[40]
    ).all()


def test_a_class_is_taken_as_it_is(quick, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(Plain, "__module__", "plain_networks")
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "plain_networks.py").write_text(
        f"import sys\nPlain = sys.modules[{__name__!r}].Plain"
    )
    quick(tmp_path / "run", network=Plain)
    assert (
        fiefdom.evaluate(f"{tmp_path / 'run'}:network=plain_networks", tiny, "idle", 2).games == 2
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("len(names.actions))", "3)", r"the shape of its logits is \(3, 3\), not \(3, \d+\)"),
        ("nn.Linear(width, 1)", "nn.Linear(width, 2)", r"the shape of its values is \(3, 2\)"),
        (":3]", ":2]", r"the shape of its memory is"),
        (", hidden[:, :3]", "", "must return a tuple of logits, values, memory"),
        ("planes) + 3", "planes)", r"RuntimeError.*mine\.py, line 15"),
        ("width=8", "width", "TypeError"),
        ('"map", 1, 3', '"map", 99, 3', "map_radius is 1 to 32"),
        ("self.actor(hidden)", "self.actor(hidden).detach()", "no parameter that can be trained"),
        ("(nn.Module)", "", r"no class in it is a torch\.nn\.Module"),
    ],
)
def test_a_wrong_network_is_refused_before_training(quick, tmp_path, old, new, cause):
    (tmp_path / "mine.py").write_text(MINE.replace(old, new))
    with pytest.raises(InputError, match=cause):
        quick(tmp_path / "run", network=tmp_path / "mine.py")
    assert not (tmp_path / "run").exists()
