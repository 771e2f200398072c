"""Marches, support and recall. A rider takes 10 seconds a tile, an axe 20 and a ram 40."""

import pytest
from support.tiny import (
    A,
    B,
    C,
    advance_to,
    city,
    conquer,
    entries,
    give,
    last_report,
    recruit,
    refusal,
    send,
    station,
    tiny_world,
)

from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import Attack, Recall, Support, Upgrade


@pytest.mark.parametrize(
    ("troops", "target", "seconds"),
    [
        ({"rider": 1}, B, 50),
        ({"rider": 1, "ram": 1}, B, 200),
        ({"axe": 1}, (6, 6), 29),  # 20 x the root of 2, rounded up
        ({"scout": 1}, (6, 6), 11),  # 8 seconds, but every march outlasts a step
    ],
)
def test_travel_time_is_straight_distance_at_the_slowest_speed(troops, target, seconds):
    world = tiny_world(homes=(A, target))
    recruit(world, A, **troops)
    assert send(world, Attack, A, target, **troops) == world.second + seconds


def test_survivors_walk_home_at_their_own_speed():
    world = tiny_world()
    recruit(world, B, spear=2)
    recruit(world, A, ram=1, rider=100)
    advance_to(world, send(world, Attack, A, B, ram=1, rider=100) + 49)
    assert (city(world, A).garrison, city(world, A).away) == ({}, {"rider": 99})
    world.advance(1)
    assert (city(world, A).garrison, city(world, A).away) == ({"rider": 99}, {})


def test_a_preset_takes_its_share_of_the_garrison_rounded_up():
    world = tiny_world()
    recruit(world, A, axe=10, rider=4, spear=5, lord=2)
    assert world.decode(0, "attack:rival0:raid").troops == {"axe": 3, "rider": 2}
    assert world.decode(0, "attack:rival0:conquest").troops == {"axe": 10, "rider": 4, "lord": 1}


def test_support_stays_until_it_is_recalled_and_then_walks_home():
    world = tiny_world()
    station(world, A, B, spear=5)
    world.advance(500)
    assert city(world, B).guests == {"spear": 5}
    give(world, Recall(city=A, support=0))
    world.advance(99)
    assert city(world, B).guests == city(world, A).garrison == {}
    world.advance(1)
    assert city(world, A).garrison == {"spear": 5}
    assert (world.counters(0)["supports_sent"], world.counters(0)["recalls"]) == (1, 1)


def test_an_army_on_the_road_cannot_be_recalled():
    world = tiny_world()
    recruit(world, A, spear=1, axe=1)
    send(world, Support, A, B, spear=1)
    send(world, Attack, A, B, axe=1)
    assert refusal(world, Recall(city=A, support=0)) == Refusal.NOT_STATIONED


@pytest.mark.parametrize(("march", "captor"), [(Attack, A), (Support, A), (Support, C)])
def test_an_army_turns_back_if_its_target_is_no_longer_what_it_set_out_for(march, captor):
    world = tiny_world()
    recruit(world, A, ram=2)
    arrival = send(world, march, A, B, ram=2)
    conquer(world, captor, B)
    assert world.knowledge(0).incoming == ()
    advance_to(world, arrival + 200)
    assert len(entries(world, "battle")) == 1
    assert city(world, A).garrison == {"ram": 2}


def test_an_attack_fights_whichever_rival_owns_its_target_on_arrival():
    world = tiny_world()
    recruit(world, A, ram=2)
    arrival = send(world, Attack, A, B, ram=2)
    conquer(world, C, B)
    assert [one.source for one in world.knowledge(2).incoming] == [A]
    advance_to(world, arrival)
    assert last_report(world, 0).defender == 2


@pytest.mark.parametrize("seed", range(6))
def test_within_a_second_come_completions_then_support_then_attacks(seed):
    world = tiny_world(seed=seed)
    recruit(world, A, axe=1)
    recruit(world, B, spear=1)
    send(world, Attack, A, C, axe=1)
    world.advance(20)
    send(world, Support, B, C, spear=1)
    world.advance(40)
    give(world, Upgrade(city=C, building="wall"))
    world.advance(20)
    now = [entry.kind for entry in world.journal if entry.second == world.second]
    assert now[:3] == ["upgraded", "support_arrived", "battle"]
    assert last_report(world, 2).defenders == {"spear": 1}


def test_attacks_that_land_together_strike_in_an_order_drawn_from_the_seed():
    firsts = []
    for seed in range(20):
        world = tiny_world(seed=seed)
        recruit(world, A, axe=1)
        recruit(world, B, axe=1)
        send(world, Attack, A, C, axe=1)
        world.advance(20)
        advance_to(world, send(world, Attack, B, C, axe=1))
        first, second = entries(world, "battle")
        assert first.second == second.second
        firsts.append(first.player)
    assert 4 <= sum(firsts) <= 16
