"""`fiefdom.vary`."""

from pathlib import Path

import pytest
from support.games import over_random_games

import fiefdom
from fiefdom.configs.variation import attainable

FEUD = Path(__file__).with_name("feud.yaml")


@over_random_games(6)
def test_a_variant_is_valid_and_has_the_same_names_and_other_numbers(scenario, seed):
    variant = fiefdom.vary(scenario, seed, 1)
    assert fiefdom.load_scenario(variant.model_dump()) == variant
    assert variant.digest != scenario.digest
    fiefdom.BatchEnv([scenario, variant], rule_features=True)


def test_factors_fill_the_spread_on_both_sides_and_stay_within_it():
    before = fiefdom.load_scenario("drill-economy").game.units
    variants = [fiefdom.vary("drill-economy", seed, 0.5).game.units for seed in range(8)]
    factors = [units[name].speed / before[name].speed for units in variants for name in before]
    assert 1 / 1.5 - 1e-3 <= min(factors) < 0.75
    assert 1.35 < max(factors) <= 1.5 + 1e-3


def test_a_seed_gives_the_same_variant_on_every_platform():
    variant = fiefdom.vary(FEUD, 7, 0.25)
    assert variant.name == "feud (variant 7, spread 0.25)"
    assert variant.digest == "ead56702f0ffb6e1" != fiefdom.vary(FEUD, 8, 0.25).digest
    assert fiefdom.vary(FEUD, 7, 0).digest == fiefdom.load_scenario(FEUD).digest


def test_what_just_fitted_in_storage_still_does():
    tight = {"game.buildings.vault.max_level": 1, "game.units.lord.cost.gold": 800}
    scenario = fiefdom.load_scenario("drill-economy", tight)
    assert ("kingdom", "lord", "unit") in attainable(scenario.game)
    assert ("kingdom", "", "city") not in attainable(scenario.game)
    for seed in range(8):
        game = fiefdom.vary(scenario, seed, 0.5).game
        assert (
            800 != game.buildings["vault"].at(1).storage["gold"] >= game.units["lord"].cost["gold"]
        )


@pytest.mark.parametrize(
    ("seed", "spread", "key"), [(-1, 0.2, "seed"), (0.5, 0.2, "seed"), (0, 2, "spread")]
)
def test_a_wrong_seed_or_spread_is_refused(seed, spread, key):
    with pytest.raises(fiefdom.InputError, match=f"vary: {key}: "):
        fiefdom.vary(FEUD, seed, spread)
