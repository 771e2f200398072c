import pytest
from support.tiny import (
    A,
    C,
    advance_to,
    attack,
    build,
    city,
    give,
    last_report,
    recruit,
    refusal,
    tiny_world,
)

import fiefdom
from fiefdom.orders import Attack, Refusal

BLENDED = {"game.combat.kind": "blended"}


def raid(world, **troops):
    recruit(world, A, **troops)
    give(world, Attack(city=A, target=C, troops=troops, raid=True))
    advance_to(world, world.journal[-1].amount)
    return last_report(world, 0)


def test_blended_defence_is_weighted_by_each_types_share_of_the_attack():
    world = tiny_world(BLENDED)
    recruit(world, C, spear=16)
    report = attack(world, A, C, axe=60, rider=5)  # 1,600 against 16 x (20 x 3/4 + 40 x 1/4)
    assert report.attackers_lost == {"axe": 15, "rider": 1}
    assert report.defenders_lost == {"spear": 16}


def test_a_large_battle_has_a_lower_exponent():
    large = {"above": 100, "scale": 2, "offset": 1.5, "power": 0, "least": 0.5}
    for axes, lost in ((80, 5), (120, 30)):  # a quarter, squared in the small battle alone
        world = tiny_world({"game.combat": {"loss_exponent": 2, "large_battles": large}})
        recruit(world, C, spear=axes // 4)
        assert attack(world, A, C, axe=axes).attackers_lost == {"axe": lost}


@pytest.mark.parametrize(("axes", "spears", "won"), [(40, 10, True), (10, 40, False)])
def test_both_sides_survive_a_raid_and_its_survivors_loot(axes, spears, won):
    world = tiny_world(BLENDED)
    recruit(world, C, spear=spears)
    report = raid(world, axe=axes)  # x is 1/4: the stronger loses a fifth, the weaker four fifths
    assert (report.attackers_lost, report.defenders_lost) == ({"axe": 8}, {"spear": 8})
    assert (report.attack_won, report.loot["wood"]) == (won, 10 * (axes - 8))


def test_a_raid_neither_captures_nor_rams():
    world = tiny_world(BLENDED)
    build(world, C, wall=1)
    report = raid(world, axe=5, ram=5, lord=1)
    assert report.attack_won
    assert (city(world, C).owner, city(world, C).levels["wall"]) == (2, 1)


def test_only_blended_combat_has_raids():
    world = tiny_world()
    recruit(world, A, axe=1)
    assert (
        refusal(world, Attack(city=A, target=C, troops={"axe": 1}, raid=True)) == Refusal.NO_RAIDS
    )
    with pytest.raises(fiefdom.ConfigError, match=r"armies\.raid\.raid: needs combat\.kind"):
        tiny_world({"game.armies.raid.raid": True})
