"""Training."""

import pytest
from support.tiny import A, build, city, give, refusal, tiny_world

from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import Train, Upgrade

SLOW = {"game.units.axe": {"seconds": 8, "cost": {"wood": 30}}, "game.units.spear.seconds": 5}


def garrisons(world, *seconds):
    for second in seconds:
        world.advance(second - world.second)
        yield city(world, A).garrison


def test_an_order_is_paid_at_once_and_its_units_appear_one_by_one():
    world = tiny_world(SLOW)
    give(world, Train(city=A, unit="axe", count=3))
    assert city(world, A).stock["wood"] == 1000 - 90
    assert [troops.get("axe") for troops in garrisons(world, 7, 8, 23, 24, 99)] == [
        None,
        1,
        2,
        3,
        3,
    ]
    assert world.counters(0)["attackers_trained"] == 3


def test_one_building_trains_its_orders_in_turn():
    world = tiny_world(SLOW)
    give(world, Train(city=A, unit="axe", count=2))
    give(world, Train(city=A, unit="spear", count=1))
    assert list(garrisons(world, 20, 21)) == [{"axe": 2}, {"axe": 2, "spear": 1}]


def test_each_recruiting_building_has_a_queue_of_its_own():
    world = tiny_world(SLOW | {"game.caps.training_queue": 1})
    give(world, Train(city=A, unit="axe", count=2))
    give(world, Train(city=A, unit="rider", count=1))
    assert refusal(world, Train(city=A, unit="spear", count=1)) == Refusal.QUEUE_FULL
    assert list(garrisons(world, 1)) == [{"rider": 1}]


def test_a_higher_building_trains_faster():
    world = tiny_world(SLOW)
    build(world, A, barracks=3)
    give(world, Train(city=A, unit="axe", count=1))
    assert city(world, A).training_queue[0].seconds_each == 8 / 4


def test_a_requirement_must_be_built_and_not_just_ordered():
    world, order = (
        tiny_world({"game.units.axe.requires.hall": 2}),
        Train(city=A, unit="axe", count=1),
    )
    give(world, Upgrade(city=A, building="hall"))
    assert refusal(world, order) == Refusal.BUILDINGS_TOO_LOW
    world.advance(20)
    assert refusal(world, order) == Refusal.NONE


@pytest.mark.parametrize(
    ("action", "count"),
    [("axe:1", 1), ("axe:max", 1000 // 30), ("axe:half", 17), ("lord:max", 498 // 10)],
)
def test_a_training_action_counts_what_the_city_can_pay_for_and_house(action, count):
    assert tiny_world(SLOW).decode(0, f"train:{action}").count == count
