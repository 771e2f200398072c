"""Learning from plain rule features is the same as learning from centred and stretched ones."""

import pytest
import torch

import fiefdom
from fiefdom.agents.policies.architecture import Architecture, NetworkNames
from fiefdom.agents.policies.building import build_network
from fiefdom.agents.policies.networks import NetworkInputs
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.training.rule_scaling import RuleScaling

VARIED = {"variants": {"count": 4, "spread": 0.9}, "rule_features": True}


def outputs(network, features):
    logits, values, _ = network(NetworkInputs(features, features[:, :0], features[:, :0]))
    return torch.cat([logits, values[:, None]], 1)


@pytest.mark.parametrize("kind", ["shared", "mlp"])
def test_each_step_is_that_of_a_twin_which_is_shown_scaled_features(kind):
    torch.manual_seed(0)
    scenario = fiefdom.load_scenario("duel", VARIED)
    book = rulebook_of(scenario)
    names = NetworkNames(book.feature_names, book.action_names, [])
    network = build_network(Architecture(kind=kind, hidden=[8], activation="tanh"), names).double()
    twin, scaling = network.clone(), RuleScaling(network, [scenario])
    rules = torch.tensor([[*one.rule_features.values()] for one in book.variants()]).double()
    others = torch.rand(4, network.features - rules.shape[1], dtype=float)
    stretched = (rules - rules.mean(0)) / (10 * rules.std(0, correction=0)).clamp(0.2, 1)
    plain, scaled = torch.cat([others, rules], 1), torch.cat([others, stretched], 1)

    scaling.initialise()
    first = outputs(network, plain).detach()
    optimizers = [torch.optim.SGD(one.parameters(), 0.01, 0.9) for one in (network, twin)]
    for _ in range(3):
        for one, features in ((network, plain), (twin, scaled)):
            one.zero_grad()
            (outputs(one, features)[:, -2:] - torch.eye(4, 2)).square().sum().backward()
        with scaling.scaled_step():
            for optimizer in optimizers:
                optimizer.step()

    assert not torch.allclose(outputs(network, plain), first, atol=0.01)
    torch.testing.assert_close(outputs(network, plain), outputs(twin, scaled))


def test_a_run_on_one_game_learns_nothing_from_its_constant_rule_features(tmp_path):
    def first_layer(steps):
        small = {"rule_features": True, "ppo.num_envs": 2, "ppo.n_steps": 8, "ppo.checks": 0}
        out, small["ppo.precision"] = tmp_path / str(steps), "float32"
        small["ppo.network.hidden"], small["ppo.optimizer"] = [8], "adam"
        fiefdom.train("drill-raid", steps=steps, overrides=small, out=out, games=1, seed=0)
        return torch.tensor(fiefdom.make_agent(out).model.weights["trunk.0.weight"])

    moved = (first_layer(64) - first_layer(1)).abs().amax(0)
    count = len(rulebook_of(fiefdom.load_scenario("drill-raid")).rule_features)
    assert moved[-count:].max() < moved[:-count].max() / 10


def test_scenarios_whose_rule_features_differ_are_refused_by_name(tmp_path):
    with pytest.raises(fiefdom.InputError, match=r"highlands-v0.* does not fit"):
        fiefdom.train(["duel", "highlands"], steps=1, overrides=VARIED, out=tmp_path)
