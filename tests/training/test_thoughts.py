"""What a replay keeps of a policy's mind."""

import shutil

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO

import fiefdom
from fiefdom.agents.policies.weights import read_tensors, write_tensors
from fiefdom.envs.adapters.gym import GymEnv
from fiefdom.viewer.replays.action_log import ActionLog


def test_thoughts_are_the_policys_own_at_each_of_its_turns(trained, tiny):
    policy = fiefdom.make_agent(trained.policy)
    game = fiefdom.match(["random", policy], tiny, 3, replay=True)
    assert game.world.digest() == fiefdom.match(["random", policy], tiny, 3).world.digest()
    script, thoughts = ActionLog.of(game.world), game.replay.tables["thoughts"]
    world = script.start()
    for played, thought in zip(script.play(world), thoughts, strict=True):
        seen, mask = world.observe(1), world.action_mask(1)
        chances, count = policy.probabilities(seen, mask), min(5, mask.sum())
        assert (thought["player"], thought["action"]) == (1, played.actions[1])
        assert thought["chance"] == pytest.approx(chances[thought["action"]])
        assert thought["chances"][:count] == pytest.approx(np.sort(chances)[::-1][:count])
        assert chances[thought["likeliest"][:count]] == pytest.approx(thought["chances"][:count])
        assert (thought["likeliest"][count:] == -1).all()
        assert thought["value"] == pytest.approx(policy.values(seen))


def test_a_policy_file_has_the_critic_that_was_trained(trained):
    _, state = read_tensors(trained.out / "checkpoint.safetensors", "checkpoint", 2)
    policy = fiefdom.make_agent(trained.policy)
    seen = torch.rand(len(policy.header.feature_names), generator=torch.Generator().manual_seed(0))
    first, last = ([state[f"best.critic.{n}.{part}"] for part in ("weight", "bias")] for n in "02")
    value = last[0] @ (first[0] @ seen + first[1]).relu() + last[1]
    assert policy.values(seen.numpy()) == pytest.approx(value.item(), abs=1e-5)


def test_a_policy_with_no_critic_has_no_values(trained, tiny, tmp_path):
    header, weights = read_tensors(trained.policy, "policy", 2)
    actor = {name: weight for name, weight in weights.items() if "critic" not in name}
    write_tensors(tmp_path / "actor.safetensors", "policy", 1, header, actor)
    fiefdom.match(tmp_path / "actor.safetensors", tiny, replay=tmp_path / "game.replay")
    values = fiefdom.Replay.load(tmp_path / "game.replay").tables["thoughts"]["value"]
    assert np.isnan(values).tolist() == [True] * 24


def test_an_sb3_zip_gives_its_own_values_and_the_tiles_that_it_aims_at(tmp_path):
    env = GymEnv("duel")
    model = PPO(
        "MlpPolicy",
        env,
        policy_kwargs={"net_arch": {"pi": [8], "vf": [6, 4]}},
        seed=0,
        device="cpu",
    )
    aimed = [env.action_names.index("found:site1"), env.action_names.index("attack:rival0:raid")]
    model.policy.action_net.bias.data[aimed] = torch.tensor([9.0, 8.0])
    model.save(tmp_path / "model.zip")
    replay = fiefdom.match(
        [tmp_path / "model.zip", "idle"], "duel", 1, overrides={"ending.steps": 1}, replay=True
    ).replay
    [thought], world = (
        replay.tables["thoughts"],
        fiefdom.World("duel", 1, overrides={"ending.steps": 1}),
    )
    value = model.policy.predict_values(torch.tensor(world.observe(0))[None]).item()
    assert thought["value"] == pytest.approx(value, abs=1e-5)
    assert thought["likeliest"][:2].tolist() == aimed
    view, size = world.view(0), world.scenario.map_size
    places = [(tile % size, tile // size) for tile in (thought["tile"], *thought["targets"][:2])]
    assert places == [view.city.place, view.sites[1], view.rivals[0].place]


def test_a_tournaments_game_has_thoughts_while_the_policy_is_unchanged(trained, tiny, tmp_path):
    path = shutil.copy(trained.policy, tmp_path / "mine.safetensors")
    cup = fiefdom.tournament([f"mine={path}", "idle"], tiny, 2, out=tmp_path / "cup", workers=1)
    with fiefdom.open_results(tmp_path / "cup") as results:
        replay = results.replay(cup.rows[0].id)
        assert {seat.label for seat in replay.header.players} == {"mine", "idle"}
        assert len(replay.tables["thoughts"]) == 12
        header, weights = read_tensors(path, "policy", 2)
        write_tensors(path, "policy", 1, header, weights | {"0.bias": weights["0.bias"] + 1})
        assert len(results.replay(cup.rows[0].id).tables["thoughts"]) == 0
