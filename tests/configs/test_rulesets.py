"""`tribes` and `polis` hold the numbers that they say are published."""

import pytest

import fiefdom

# Engel (2016), appendix B: attack and total defence, each for one resource.
ENGEL = {
    "swordsman": (0.027777778, 0.288888889),
    "archer": (0.041025641, 0.230769231),
    "hoplite": (0.0711111111, 0.164444444),
    "chariot": (0.0583333333, 0.154166667),
    "slinger": (0.117948718, 0.0871794872),
    "rider": (0.0833333333, 0.0597222222),
    "catapult": (0.0476190476, 0.0428571429),
}


@pytest.fixture(scope="module")
def polis():
    return fiefdom.load_game("polis")


def test_polis_gives_engels_ratios(polis):
    for name, ratios in ENGEL.items():
        unit = polis.units[name]
        price = sum(unit.cost.values())
        assert (unit.attack / price, sum(unit.defence.values()) / price) == pytest.approx(ratios)


@pytest.mark.parametrize(
    ("kind", "attacker", "defender"),
    [
        ("distance", "slinger", "swordsman"),
        ("blunt", "rider", "hoplite"),
        ("sharp", "hoplite", "archer"),
    ],
)
def test_the_best_buys_of_polis_are_those_of_engels_table_6_3(polis, kind, attacker, defender):
    def best(strength):
        units = polis.units
        return max(units, key=lambda name: strength(units[name]) / sum(units[name].cost.values()))

    assert best(lambda unit: unit.attack * (unit.type == kind)) == attacker
    assert best(lambda unit: unit.defence.get(kind, 0)) == defender


def test_tribes_follows_travians_formulas_for_cost_and_storage():
    buildings = fiefdom.load_game("tribes").buildings
    for level in range(1, 21):
        for name, wood, growth in [("woodcutter", 40, 1.67), ("barracks", 210, 1.28)]:
            cost = 5 * round(wood * growth ** (level - 1) / 5)
            assert buildings[name].at(level).cost["wood"] == cost
        capacity = round(2120 * 1.2**level - 1320, -2)
        assert set(buildings["warehouse"].at(level).storage.values()) == {capacity}
