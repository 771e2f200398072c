"""Battles. Axes attack with 20, riders 80 and rams 10; a spear defends with 20, 40 and 10."""

import pytest
from support.tiny import (
    A,
    B,
    C,
    attack,
    build,
    city,
    entries,
    fill_stores,
    recruit,
    station,
    tiny_world,
)


def battle(attackers, defenders, wall=0, **combat):
    world = tiny_world({"game.combat": combat})
    build(world, B, wall=wall)
    recruit(world, B, **defenders)
    attack(world, A, B, **attackers)
    return world.knowledge(1).reports[-1]


def result(*arguments, **keys):
    report = battle(*arguments, **keys)
    return report.attack_won, report.attackers_lost, report.defenders_lost


def test_the_weaker_side_dies_and_the_stronger_loses_the_ratio():
    assert result({"axe": 40}, {"spear": 10}) == (True, {"axe": 10}, {"spear": 10})
    assert result({"axe": 10}, {"spear": 40}) == (False, {"axe": 10}, {"spear": 10})


def test_the_loss_exponent_spares_the_stronger_side():
    assert battle({"axe": 40}, {"spear": 10}, loss_exponent=1.5).attackers_lost == {"axe": 40 / 8}


def test_a_tie_kills_both_sides():
    assert result({"axe": 10}, {"spear": 10}) == (False, {"axe": 10}, {"spear": 10})


def test_zero_attack_loses_even_to_nobody():
    assert result({"spear": 10}, {}) == (False, {"spear": 10}, {})


@pytest.mark.parametrize(("spears", "dead"), [(1, 1), (2, 1), (3, 2)])
def test_the_dead_round_to_the_nearest_whole(spears, dead):
    assert battle({"rider": 8}, {"spear": spears}).attackers_lost == {"rider": dead}


def test_each_type_strikes_in_its_own_wave_and_the_defenders_losses_carry_over():
    # Riders: 400 against 800 kill half the spears. Axes: 600 against the 200 that are left.
    fought = result({"axe": 30, "rider": 5}, {"spear": 20})
    assert fought == (True, {"rider": 5, "axe": 10}, {"spear": 20})


def test_base_defence_meets_only_the_first_wave():
    assert battle({"rider": 10, "axe": 10}, {}, base_defence=160).attackers_lost == {"rider": 2}


def test_a_wall_multiplies_troops_and_base_defence_and_compounds():
    report = battle({"axe": 100}, {"spear": 12}, wall=2, base_defence=80)
    assert report.attackers_lost == {"axe": (240 + 80) * 1.25**2 / 20}


@pytest.mark.parametrize(
    ("rams", "spears", "left"),
    [
        (2, 0, 2),  # 8 points against no defence remove levels 4 and 3
        (1, 0, 3),  # exactly the 4 points that level 4 costs
        (3, 0, 0),
        (4, 4, 2),  # an even wave has half its 16 points
        (16, 64, 3),  # a quarter of the defence: 64 x (1/8) / 2 = 4 points
        (15, 64, 4),
    ],
)
def test_rams_deal_four_points_each_times_their_success(rams, spears, left):
    world = tiny_world({"game.buildings.wall": {"protection": 0, "start_level": 4}})
    if spears:
        recruit(world, B, spear=spears)
    attack(world, A, B, ram=rams)
    assert city(world, B).levels["wall"] == left


def test_later_waves_meet_the_lowered_wall():
    # Rams: 200 against 500 kill 16 spears, and 10 points fell the wall. Axes meet 24 x 20.
    report = battle({"ram": 20, "axe": 100}, {"spear": 40}, wall=1)
    assert (report.wall_before, report.wall_after) == (1, 0)
    assert report.attackers_lost == {"ram": 20, "axe": 24}


def test_scouts_fight_only_scouts_and_ignore_base_defence():
    report = battle({"scout": 10}, {"scout": 4, "spear": 50}, base_defence=1000)
    assert (report.attackers_lost, report.defenders_lost) == ({"scout": 2}, {"scout": 4})
    assert not report.attack_won


def test_scouts_neither_loot_nor_capture():
    report = battle({"scout": 10, "lord": 1}, {})
    assert (report.captured, report.attackers_lost) == (False, {"lord": 1})
    assert report.loot == {"wood": 0, "iron": 0}


def test_defenders_that_fought_no_wave_die_if_the_attack_wins():
    assert result({"axe": 1}, {"scout": 50}) == (True, {}, {"scout": 50})


def test_a_defender_that_fought_and_lives_denies_the_win():
    assert result({"axe": 9, "scout": 1}, {"scout": 50}) == (False, {"scout": 1}, {"scout": 2})


def test_conquerors_fight_in_no_wave_and_die_only_if_the_attack_loses():
    assert result({"axe": 5, "lord": 2}, {"spear": 6}) == (
        False,
        {"axe": 5, "lord": 2},
        {"spear": 5},
    )
    assert result({"axe": 7, "lord": 2}, {"spear": 6}) == (True, {"axe": 6}, {"spear": 6})


def test_each_survivor_but_a_scout_carries_its_capacity_of_each_resource():
    world = tiny_world()
    recruit(world, B, spear=10)
    fill_stores(world)
    assert attack(world, A, B, axe=40, scout=3).loot == {"wood": 300, "iron": 300}
    assert city(world, B).stock == {"wood": 1700, "iron": 1700}


def test_loot_is_at_most_the_stock_and_what_overflows_at_home_is_lost():
    world = tiny_world()
    fill_stores(world)
    assert attack(world, A, B, rider=200).loot == {"wood": 2000, "iron": 2000}
    world.order(0, {"verb": "upgrade", "city": A, "building": "mill"})
    world.advance(50)
    assert entries(world, "returned")[0].resources == {"wood": 150 - 50, "iron": 60 - 25}
    assert city(world, A).stock == {"wood": 2000, "iron": 2000}


@pytest.mark.parametrize(
    ("stacks", "dead", "left"),
    [
        ((5, 3, 2), 4, [3, 2, 1]),  # shares of 2, 1.2 and 0.8
        ((5, 3, 2), 9, [1, 0, 0]),  # 4.5, 2.7 and 1.8
        ((3, 3, 3), 1, [2, 3, 3]),  # equal remainders fall on the garrison first
        ((3, 3, 3), 5, [1, 2, 1]),  # and then on the guests that came last
    ],
)
def test_the_dead_are_shared_among_owners_by_largest_remainder(stacks, dead, left):
    homes = B, C, (9, 9)
    world = tiny_world(homes=(A, *homes))
    recruit(world, B, spear=stacks[0])
    station(world, homes[1], B, spear=stacks[1])
    station(world, homes[2], B, spear=stacks[2])
    attack(world, A, B, axe=dead)
    assert [city(world, home).population - 2 for home in homes] == left
    assert city(world, B).guests.get("spear", 0) == left[1] + left[2]


def test_counters_tell_attacker_defender_and_supporter_apart():
    world = tiny_world()
    recruit(world, B, spear=6)
    station(world, C, B, spear=4)
    attack(world, A, B, scout=1)
    attack(world, A, B, axe=12)
    counted = [
        {name: n for name, n in world.counters(player).items() if n and "produced" not in name}
        for player in range(3)
    ]
    assert counted[0] == {
        "cities_owned": 1,
        "attacks_sent": 2,
        "attacks_won": 1,
        "raids": 1,
        "scoutings": 1,
        "killed_attacking": 10,
        "lost_attacking": 10,
        "attackers_trained": 12,
        "scouts_trained": 1,
        "resources_looted": 40,
    }
    assert counted[1] == {
        "cities_owned": 1,
        "attacks_received": 2,
        "killed_defending": 10,
        "lost_defending": 6,
        "defenders_trained": 6,
        "resources_lost_to_raids": 40,
    }
    assert counted[2]["lost_defending"] == 4
