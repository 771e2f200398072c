"""A policy sees the rule features if it was trained with them, wherever it plays."""

import pytest
from sb3_contrib import MaskablePPO

import fiefdom

SHORT = {"ending.steps": 12}


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    """By whether it was trained with rule features."""
    folder, family = tmp_path_factory.mktemp("zips"), ["duel", fiefdom.vary("duel", 0)]
    for on in (False, True):
        env = fiefdom.sb3_vec_env(family, 2, rule_features=on)
        MaskablePPO("MlpPolicy", env, n_steps=4, batch_size=8, seed=0).save(folder / f"{on}.zip")
    return {on: folder / f"{on}.zip" for on in (False, True)}


def test_policies_with_and_without_them_meet_and_the_scenarios_key_changes_nothing(zips, tmp_path):
    def journal(on):
        overrides, path = SHORT | {"rule_features": on}, tmp_path / f"{on}.replay"
        return fiefdom.match(list(zips.values()), seed=0, overrides=overrides, replay=path).journal

    assert journal(False) == journal(True)
    assert {entry.player for entry in journal(False)[2:]} >= {0, 1}


def test_a_run_with_them_is_evaluated_on_a_variant_with_no_further_flags(tmp_path):
    small = {"rule_features": True, "ppo.num_envs": 2, "ppo.n_steps": 4}
    run = fiefdom.train("drill-raid", steps=1, overrides=small, out=tmp_path, games=1)
    assert run.evaluation.against == ("idle-v0",)
    assert "rules.typical_stock" in fiefdom.make_agent(tmp_path).header.feature_names
    assert fiefdom.evaluate(tmp_path, fiefdom.vary("drill-raid", 1), games=2).games == 2
    with pytest.raises(fiefdom.InputError, match="rule_features=true"):
        fiefdom.train("duel", init=tmp_path, steps=1, out=tmp_path / "next")
