import hashlib
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

import fiefdom
from fiefdom import InputError, make_agent
from fiefdom.agents.hosted.bundles import bundle_spec
from fiefdom.agents.policies.compiled import CompiledModel
from fiefdom.arena.ladders.breaches import breaches_of
from fiefdom.arena.ladders.protocols import protocol_for
from fiefdom.cli.main import app
from fiefdom.configs import catalogue
from fiefdom.configs.schema.scenario import Scenario

OTHER = {"slots.sites": 2}
DIGESTS = {
    ("champion-v0", "duel-v0"): "78f85af1d6ecc7c0",
    ("champion-v0", "skirmish-v0"): "3a1b205340a6dacf",
    ("champion-v1", "duel-v1"): "48e3b8319e94de05",
    ("champion-v1", "skirmish-v1"): "788d5d6803f08847",
    ("champion-v1", "realm-v1"): "80682fae22d47ee2",
    ("challenger-v1", "duel-v1"): "e3155a55299d6fca",
    ("challenger-v1", "skirmish-v1"): "0575cd4cdf984e99",
    ("challenger-v1", "realm-v1"): "3d9fc7cb9345398f",
    ("exploiter-v1", "duel-v1"): "40d8fe22129f0b6b",
    ("exploiter-v1", "skirmish-v1"): "49bc4383b6b9eb88",
    ("exploiter-v1", "realm-v1"): "2b86da1a795ed6c1",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "POLICIES", tmp_path)
    (folder := tmp_path / "champion-v0").mkdir()
    return folder


@pytest.fixture
def crowned(folder, trained):
    return shutil.copy(trained.policy, folder / "tiny-v0.safetensors")


def listed():
    return json.loads(CliRunner().invoke(app, ["list", "--json"]).stdout)["agents"]


@pytest.mark.parametrize(("agent", "scenario"), DIGESTS)
def test_a_shipped_policy_is_small_compiled_and_trained_on_its_scenario_as_shipped(agent, scenario):
    policy = make_agent(agent).policies[scenario]
    trained_on = Scenario.model_validate(policy.header.scenario)
    assert trained_on.digest == fiefdom.load_scenario(scenario).digest
    assert isinstance(policy.model, CompiledModel)
    assert (catalogue.POLICIES / agent / f"{scenario}.safetensors").stat().st_size < 3_000_000


def test_the_files_behind_shipped_policies_never_change():
    found = {
        (agent, file.stem): hashlib.sha256(file.read_bytes()).hexdigest()[:16]
        for agent, files in catalogue.shipped_policies().items()
        for file in files
    }
    assert found == DIGESTS


@pytest.mark.slow
def test_champion_v1_met_nothing_that_a_track_holds_out():
    for scenario, policy in make_agent("champion-v1").policies.items():
        protocol = protocol_for(fiefdom.load_scenario(scenario))
        experience = policy.header.experience
        assert experience.complete
        for track in protocol.tracks:
            assert not [*breaches_of(experience, protocol, track)]


@pytest.mark.slow
@pytest.mark.parametrize(("agent", "scenario"), DIGESTS)
def test_a_shipped_policy_still_reads_its_features(agent, scenario):
    result = fiefdom.evaluate(agent, scenario, "rule", games=2 if "realm" in scenario else 8)
    assert result.mean_outcome > 0
    assert result.illegal_actions == 0


@pytest.mark.parametrize(
    ("spec", "scenario"), [("champion", "skirmish"), ("champion:deterministic=true", "duel")]
)
def test_act_batch_chooses_what_act_would_for_each_row_in_turn(spec, scenario):
    champion = make_agent(spec)
    policy, random = champion.policies[f"{scenario}-v0"], np.random.default_rng(0)
    seen = random.random((100, policy.features), np.float32) / 10
    masks = random.random((100, len(policy.header.action_names))) < 0.5
    champion.reset(3)
    singly = list(map(champion.act, seen, masks))
    champion.reset(3)
    first = champion.act_batch(seen[:70], masks[:70], np.arange(70), np.ones(70, bool))
    assert not len(champion.act_batch(seen[:0], masks[:0]))
    assert [*first, *champion.act_batch(seen[70:], masks[70:])] == singly
    assert len(set(singly)) > 1
    with pytest.raises(InputError, match=f"takes a row of {policy.features} features for each"):
        champion.act_batch(seen[0], masks[0])


def test_a_champion_that_does_not_fit_names_the_one_that_does():
    with pytest.raises(InputError, match=r"; try champion-v1$"):
        fiefdom.match("champion", "realm-v1")


def test_a_wrong_option_is_laid_to_the_champion_and_not_to_its_file():
    with pytest.raises(InputError, match=r"^champion: .*did you mean 'deterministic'"):
        make_agent("champion:deterministc=true")


@pytest.mark.slow
def test_the_champion_is_listed_and_plays_only_once_it_has_a_policy(folder, trained):
    assert "champion-v0" not in listed()
    with pytest.raises(InputError, match="unknown agent"):
        make_agent("champion")
    shutil.copy(trained.policy, folder / "tiny-v0.safetensors")
    assert "tiny-v0" in listed()["champion-v0"]
    assert make_agent("champion").name == "champion-v0"


def test_the_champion_is_the_policy_that_fits(crowned, folder, quick, tiny, tmp_path):
    other = shutil.copy(quick(tmp_path, overrides=OTHER).policy, folder / "other-v0.safetensors")
    for file, overrides in ((crowned, None), (other, OTHER)):
        games = [
            fiefdom.match([one, "idle"], tiny, 1, overrides=overrides) for one in ("champion", file)
        ]
        assert games[0].world.digest() == games[1].world.digest()
    with pytest.raises(InputError, match=r"does not fit scenario duel-v0.*other-v0 or tiny-v0"):
        fiefdom.match("champion", "duel")
    assert quick(tmp_path / "heir", init="champion").init == "champion-v0"


def test_the_champion_travels_whole_and_is_known_by_its_weights(crowned, quick, tiny, tmp_path):
    packed = bundle_spec("champion")
    assert packed.digest == bundle_spec("best=champion-v0").digest
    shutil.copy(quick(tmp_path, seed=1).policy, crowned)
    assert packed.digest != bundle_spec("champion").digest
    crowned.unlink()
    assert fiefdom.evaluate(packed.open(tmp_path), tiny, "idle", 2).games == 2


def test_a_tournaments_replay_has_the_champions_thoughts(crowned, tiny, tmp_path):
    cup = fiefdom.tournament(["champion", "idle"], tiny, 2, out=tmp_path / "cup", workers=1)
    with fiefdom.open_results(tmp_path / "cup") as results:
        assert len(results.replay(cup.rows[0].id).tables["thoughts"]) == 12


@pytest.mark.slow
def test_the_champion_plays_the_same_games_where_pytorch_cannot_be_imported():
    script = """
import sys
sys.modules["torch"] = None
import fiefdom
game = fiefdom.match(["champion", "rule"], replay=True, overrides={"ending.steps": 90})
print(game.world.digest(), len(game.replay.tables["thoughts"]))
try:
    fiefdom.make_agent("champion:device=cuda")
except fiefdom.InputError as error:
    print(error)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    game = fiefdom.match(["champion", "rule"], overrides={"ending.steps": 90})
    assert printed.stdout.startswith(f"{game.world.digest()} 90\n"), printed.stderr
    assert "device needs torch: run 'pip install" in printed.stdout
