"""The 66 games and the 107 players."""

import hashlib
from collections import Counter

import pytest

import fiefdom
from fiefdom.arena.fibich.design import (
    VARIANTS,
    WINNERS,
    Variant,
    allowed_sets,
    parameter_sets,
    specs,
)

CENTRE = fiefdom.load_scenario("barbarians")


def numbers(variant):
    game = variant.scenario(CENTRE).game
    return {
        "attack": game.units["attacker"].attack,
        "carry": game.units["attacker"].carry,
        "defence": game.units["protector"].defence["infantry"],
        "wall": game.buildings["wall"].protection,
        "production": game.buildings["mine"].production["gold"],
        "cheap conqueror": 1 / game.units["conqueror"].cost["gold"],
        "cheap founding": 1 / game.founding.cost["gold"],
    }


def test_the_scenario_ends_when_72_of_107_are_out_or_after_five_days():
    assert (CENTRE.players, CENTRE.ending.players_out) == (107, 72)
    assert CENTRE.ending.steps * CENTRE.step_seconds == 5 * 24 * 3600
    assert (CENTRE.cities_per_step, CENTRE.game.sight) == ("all", None)


def test_the_variants_are_the_66_points_of_the_grid():
    assert len(set(VARIANTS)) == 66
    assert all(sum(variant) == 100 and not any(one % 10 for one in variant) for variant in VARIANTS)


@pytest.mark.parametrize(
    ("corner", "doubled"),
    [
        ((100, 0, 0), {"attack", "carry"}),
        ((0, 100, 0), {"defence", "wall"}),
        ((0, 0, 100), {"production", "cheap conqueror", "cheap founding"}),
    ],
)
def test_a_corner_doubles_its_own_numbers_and_no_others(corner, doubled):
    least, own = numbers(Variant(0, 0, 0)), numbers(Variant(*corner))
    ratios = {name: own[name] / least[name] for name in own}
    assert ratios == pytest.approx({name: 1 + (name in doubled) for name in own}, rel=0.02)


def test_the_106_sets_are_distinct_allowed_and_include_his():
    sets, allowed = parameter_sets(), allowed_sets()
    assert len(allowed) == 5 * 5 * 3 * 5 * (15 + 6 + 1)
    assert len(set(sets)) == len(sets) == 106
    assert set(WINNERS) <= set(sets) <= set(allowed)
    first = fiefdom.make_agent(sets[0].spec).parameters
    assert (first.buildings, first.recruitment, first.offensive) == (100, 100, 100)
    assert first.aggressiveness == first.urge == 0


@pytest.mark.parametrize("name", ["military", "offensive", "aggressiveness", "urge"])
def test_each_level_of_a_parameter_is_about_as_common_as_another(name):
    counts = Counter(getattr(one, name) for one in parameter_sets())
    assert counts.keys() == {getattr(one, name) for one in allowed_sets()}
    assert max(counts.values()) - min(counts.values()) <= 2


def test_the_players_never_change():
    assert specs()[-1] == "random-v0"
    assert hashlib.sha256(" ".join(specs()).encode()).hexdigest()[:16] == "5b213269b41f89a1"
