"""Protection, morale and loyalty."""

import pytest
from support.politics import politics
from support.tiny import A, B, C, attack, build, city, give, recruit, refusal, tiny_world

from fiefdom.orders import Attack, Refusal

PROTECTION = {"game.protection_seconds": 100}
LOYALTY = {"game.loyalty": {"drop": 40, "regrowth_seconds": 10, "after_capture": 25}}
RAID = Attack(city=A, target=C, troops={"axe": 1})


def test_a_new_player_cannot_be_attacked_until_their_time_is_up():
    world = tiny_world(PROTECTION)
    recruit(world, A, axe=1)
    world.advance(98)
    assert refusal(world, RAID) == Refusal.PROTECTED
    assert not [name for name in world.view(0).legal_actions if name.startswith("attack")]
    world.advance(1)
    assert "attack:rival0:raid" in world.view(0).legal_actions


def test_a_joiner_is_protected_from_when_they_join_until_they_attack_a_player():
    world = tiny_world(
        PROTECTION | {"players": 3, "nations": None, "joining.at_start": 2}, homes=(A, C)
    )
    world.advance(500)
    joiner = world.add_player("north")
    home = world.view(joiner).city.place
    assert politics(world, 0).protected == {joiner: 600}
    recruit(world, home, axe=1)
    give(world, Attack(city=home, target=A, troops={"axe": 1}))
    assert politics(world, 0).protected == {}


@pytest.mark.parametrize(
    ("points", "axes", "dead"),
    [
        ({}, 200, 100),
        ({"mill": 4}, 200, 100),  # a defender counts as having 3 points
        ({"mill": 4, "hall": 3, "farm": 2}, 200, 115),  # 100 x 2^0.2
    ],
)
def test_morale_multiplies_the_defence_against_a_player_with_more_points(points, axes, dead):
    world = tiny_world({"game.combat.morale": True})
    build(world, A, **points)
    recruit(world, C, spear=100)
    assert attack(world, A, C, axe=axes).attackers_lost == {"axe": dead}


def test_morale_has_a_limit_and_helps_less_against_a_weaker_army():
    for axes, side, lost in [(200, "attackers", {"axe": 150}), (25, "defenders", {"spear": 18})]:
        world = tiny_world({"game.combat.morale.exponent": 2})
        build(world, A, mill=4, hall=3, farm=2)
        recruit(world, C, spear=100)
        attack(world, A, C, axe=axes)  # 25 are a quarter of the defence: 25 / 2^(2 x 0.25) die
        assert getattr(world.knowledge(2).reports[-1], f"{side}_lost") == lost


def test_conquerors_lower_loyalty_which_regrows_and_take_the_city_only_at_zero():
    world = tiny_world(LOYALTY)
    report = attack(world, A, C, axe=1, lord=2)
    assert (report.captured, report.loyalty, report.loot["wood"]) == (False, 20, 10)
    world.advance(99)
    assert politics(world, 2).loyalty == {C: 29}
    assert city(world, A).garrison["lord"] == 2
    assert attack(world, A, C, axe=1, lord=1).captured  # from 37
    assert politics(world, 0).loyalty == {A: 100, C: 25}


def test_a_conqueror_in_a_lost_attack_lowers_nothing():
    world = tiny_world(LOYALTY)
    recruit(world, B, spear=50)
    attack(world, A, B, axe=1, lord=1)
    assert politics(world, 1).loyalty == {B: 100}
