"""Capture, and what becomes of the city's troops."""

import pytest
from support.tiny import (
    A,
    B,
    C,
    advance_to,
    attack,
    build,
    city,
    conquer,
    entries,
    give,
    last_report,
    recruit,
    send,
    station,
    tiny_world,
)

from fiefdom.orders import Attack, Support, Train, Upgrade


def test_a_capture_spends_one_conqueror_and_the_victors_stay_as_support():
    world = tiny_world()
    report = attack(world, A, B, axe=3, lord=2)
    assert (city(world, B).owner, city(world, B).guests) == (0, {"axe": 3, "lord": 1})
    assert city(world, A).population == 2 + 3 + 10
    assert report.loot == {"wood": 0, "iron": 0}
    assert (world.counters(0)["cities_captured"], world.counters(1)["cities_lost"]) == (1, 1)


def test_victors_walk_home_if_no_support_slot_is_free():
    world = tiny_world({"game.caps.supports": 0})
    conquer(world, A, B)
    world.advance(100)
    assert (city(world, B).guests, city(world, A).garrison) == ({}, {"axe": 1})


def test_a_captured_city_keeps_its_nation_buildings_and_queues():
    slow = {"game.units.spear.seconds": 300, "game.buildings.farm.seconds": 300}
    world = tiny_world(slow | {"nations": ["north", "south", "north"]})
    build(world, B, mill=2)
    give(world, Upgrade(city=B, building="farm"))
    give(world, Train(city=B, unit="spear", count=1))
    conquer(world, A, B)
    assert [row.points for row in world.standings()] == [1, 0, 0]
    advance_to(world, 360)
    taken = city(world, B)
    assert (taken.nation, taken.levels["farm"], taken.garrison) == ("south", 2, {"spear": 1})


def scattered(captured_armies):
    """B is taken while it has support at C, support on the road, and an attack on the road."""
    world = tiny_world({"game.combat.captured_armies": captured_armies})
    station(world, B, C, spear=4)
    recruit(world, B, ram=12)
    send(world, Support, B, C, ram=2)
    send(world, Attack, B, C, ram=10)
    conquer(world, A, B)
    return world


def test_the_captor_inherits_the_troops_that_are_away_and_support_walks_home():
    world = scattered("inherited")
    assert city(world, C).guests == {}
    assert len(world.knowledge(0).armies) == 1 + 3
    world.advance(200)
    assert last_report(world, 2).attacker == 0
    assert (city(world, B).garrison, city(world, C).guests) == ({"spear": 4, "ram": 12}, {})


def test_a_game_may_disband_them_instead():
    world = scattered("disbanded")
    assert world.knowledge(2).incoming == ()
    world.advance(200)
    assert city(world, B).garrison == city(world, B).away == city(world, C).guests == {}
    assert city(world, B).population == 2
    assert (len(entries(world, "disbanded")), len(entries(world, "battle"))) == (3, 1)


def test_a_player_with_no_city_is_out():
    world = tiny_world()
    conquer(world, A, B)
    assert world.standings()[1].out_second == world.second
    assert (world.movers, world.view(2).players_alive, world.over) == ([0, 2], 2, False)
    assert world.action_mask(1).nonzero()[0].tolist() == [0]
    with pytest.raises(ValueError, match="player 1 is out"):
        world.view(1)
