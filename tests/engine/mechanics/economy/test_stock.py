"""Income, storage, population and exchange. A mill gives 1 wood and half an iron a second."""

import pytest
from support.tiny import (
    A,
    B,
    build,
    city,
    entries,
    fill_stores,
    give,
    recruit,
    refusal,
    station,
    tiny_world,
)

from fiefdom.engine.state.codes import Refusal
from fiefdom.orders import Downgrade, Exchange, Train, Upgrade


def test_income_arrives_by_the_second_and_keeps_its_fractions():
    world = tiny_world()
    world.advance(7)
    assert city(world, A).stock == {"wood": 1007, "iron": 1003}
    world.advance(1)
    assert city(world, A).stock == {"wood": 1008, "iron": 1004}


def test_income_does_not_depend_on_how_often_a_city_is_touched():
    slow = {"game.buildings.mill.production.iron": 1000}
    often, once = tiny_world(slow), tiny_world(slow)
    for _ in range(36):
        often.advance(1)
        refusal(often, Upgrade(city=A, building="mill"))
    once.advance(36)
    assert city(often, A).stock["iron"] == 1010
    assert often.digest() == once.digest()


def test_income_stops_at_the_storage_cap():
    world = tiny_world()
    world.advance(1500)
    assert city(world, A).stock == {"wood": 2000, "iron": 1750}
    assert world.counters(0)["resources_produced"] == 1000 + 750


def test_income_rises_from_the_second_that_an_upgrade_ends():
    world = tiny_world()
    give(world, Upgrade(city=A, building="mill"))
    world.advance(100)
    assert city(world, A).stock["wood"] == 1000 - 150 + 60 * 1 + 40 * 1.5


def test_stock_above_a_lowered_cap_is_kept_but_does_not_grow():
    world = tiny_world()
    build(world, A, store=2)
    fill_stores(world)
    build(world, A, store=1)
    world.advance(100)
    assert city(world, A).storage["wood"] == 2000
    assert city(world, A).stock["wood"] == 2500


def test_population_is_reserved_when_an_order_is_given():
    world = tiny_world()
    give(world, Upgrade(city=A, building="mill"))
    give(world, Train(city=A, unit="ram", count=4))
    assert city(world, A).population == 2 + 3 + 4 * 3


def test_troops_count_against_their_home_wherever_they_are():
    world = tiny_world()
    station(world, A, B, spear=30)
    assert (city(world, A).population, city(world, B).population) == (32, 2)


def test_being_over_the_housing_cap_blocks_orders_and_kills_nobody():
    world = tiny_world()
    build(world, A, farm=2)
    recruit(world, A, ram=200)
    build(world, A, farm=1)
    world.advance(100)
    assert (city(world, A).population, city(world, A).housing) == (602, 500)
    assert city(world, A).garrison == {"ram": 200}
    assert refusal(world, Train(city=A, unit="axe", count=1)) == Refusal.NO_HOUSING
    assert refusal(world, Upgrade(city=A, building="mill")) == Refusal.NO_HOUSING
    assert refusal(world, Downgrade(city=A, building="stable")) == Refusal.NONE


def test_a_full_city_can_still_build_housing():
    world = tiny_world({"game.buildings.farm.population": 3})
    recruit(world, A, ram=165)
    assert city(world, A).population == city(world, A).housing
    assert refusal(world, Upgrade(city=A, building="farm")) == Refusal.NONE


def test_a_crowded_city_whose_housing_costs_more_than_it_stores_is_not_stuck():
    world = tiny_world(
        {
            "game.buildings.farm.cost.wood": [10, 10, 2200],
            "game.buildings.store.population": 1,
            "game.buildings.camp.population": 1,
        }
    )
    build(world, A, store=2)
    fill_stores(world)
    build(world, A, farm=3)
    fill_stores(world)
    recruit(world, A, ram=600)
    build(world, A, farm=2, store=1, camp=0)
    fill_stores(world)
    ignoring_housing = [Upgrade(city=A, building=name) for name in ("farm", "store", "camp")]
    assert Refusal.NONE in [refusal(world, order) for order in ignoring_housing]


@pytest.mark.parametrize(
    ("level", "ratios", "given", "received"),
    [(1, [0.5, 0.75], 101, 50), (2, [0.5, 0.75], 101, 75), (1, [0.7, 0.8], 90, 63)],
)
def test_exchange_is_instant_and_rounds_down(level, ratios, given, received):
    world = tiny_world({"game.buildings.market": {"start_level": level, "exchange": ratios}})
    give(world, Exchange(city=A, give="wood", receive="iron", amount=given))
    assert city(world, A).stock == {"wood": 1000 - given, "iron": 1000 + received}


def test_an_exchange_action_gives_half_the_stock_or_what_fills_the_other_store():
    market = {"game.buildings.market.start_level": 1}
    assert tiny_world(market).decode(0, "exchange:wood:iron").amount == 500
    world = tiny_world(market | {"game.starting_stock.iron": 1950})
    world.step({0: "exchange:wood:iron"})
    assert entries(world, "exchanged")[0].resources == {"wood": -100, "iron": 50}
