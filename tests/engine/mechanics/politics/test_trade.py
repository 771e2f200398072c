"""Shipments, and the market."""

import random

import pytest
from support.politics import MARKET, NO_INCOME, SHIPMENTS, politics
from support.tiny import (
    A,
    B,
    C,
    build,
    city,
    conquer,
    entries,
    found,
    give,
    recruit,
    refusal,
    send,
    tiny_world,
)

from fiefdom import InputError, load_scenario
from fiefdom.orders import Attack, Exchange, Refusal, Ship, Trade


def stock(world, place):
    return city(world, place).stock


def test_a_shipment_takes_time_and_its_merchants_come_back():
    world = tiny_world(SHIPMENTS | NO_INCOME)
    give(world, Ship(city=A, target=C, cargo={"wood": 100, "iron": 1}))  # to a rival
    assert (stock(world, A), politics(world, 0).merchants) == ({"wood": 900, "iron": 999}, {A: 0})
    world.advance(39)
    assert (stock(world, C)["wood"], politics(world, 2).dealings) == (1000, {})
    world.advance(1)
    assert stock(world, C) == {"wood": 1100, "iron": 1001}
    assert politics(world, 2).dealings[0].received == 101
    world.advance(39)
    assert politics(world, 0).shipments[0].returning
    world.advance(1)
    assert (politics(world, 0).merchants, world.shipments()) == ({A: 2}, [])


def test_each_level_of_the_exchange_building_gives_merchants():
    world = tiny_world(SHIPMENTS)
    build(world, A, market=2)
    assert politics(world, 0).merchants == {A: 4}


def test_what_overflows_is_lost():
    world = tiny_world(SHIPMENTS | NO_INCOME | {"game.starting_stock.wood": 1950})
    give(world, Ship(city=A, target=C, cargo={"wood": 200}))
    world.advance(80)
    assert (stock(world, A)["wood"], stock(world, C)["wood"]) == (1750, 1999)
    assert entries(world, "delivered")[0].amount == 151


def test_a_shipment_to_a_city_that_has_changed_hands_turns_back_with_its_cargo():
    world = tiny_world(SHIPMENTS | NO_INCOME)
    recruit(world, B, axe=1, lord=1)
    send(world, Attack, B, C, axe=1, lord=1)  # 60 seconds
    world.advance(30)
    give(world, Ship(city=A, target=C, cargo={"iron": 200}))
    world.advance(80)
    assert stock(world, A)["iron"] == stock(world, C)["iron"] == 1000
    assert len(entries(world, "shipment_turned")) == 1


def test_the_captor_of_a_city_gets_its_cargo_back_and_learns_nothing_of_where_it_was_going():
    captor, home, hidden = (1, 1), (4, 1), (11, 1)
    slow = {"game.sight": 4, "game.shipments.speed": 10}
    world = tiny_world(SHIPMENTS | slow, homes=(captor, home, hidden))
    found(world, home, (7, 1))
    give(world, Ship(city=home, target=hidden, cargo={"wood": 100}))
    conquer(world, captor, home)
    [shipment] = politics(world, 0).shipments
    assert (shipment.target, shipment.recipient, shipment.returning) == (home, 0, True)
    world.advance(shipment.arrival_second - world.second)
    assert (entries(world, "delivered"), world.shipments()) == ([], [])
    assert len(entries(world, "merchants_returned")) == 1


@pytest.mark.parametrize(
    ("wood", "cargo"), [(100, {"wood": 50, "iron": 25}), (750, {"wood": 187, "iron": 12})]
)
def test_an_action_ships_half_of_each_stock_or_what_the_merchants_can_carry(wood, cargo):
    world = tiny_world(SHIPMENTS | {"game.starting_stock": {"wood": wood, "iron": 50}})
    assert world.decode(0, "ship:rival0") == Ship(city=A, target=C, cargo=cargo)


def test_a_trade_moves_both_prices_against_the_trader_and_they_drift_back():
    world = tiny_world(MARKET | NO_INCOME)
    give(world, Trade(city=A, give="wood", receive="iron", amount=1000))
    # 1000 wood doubles its pool and fetches 500. 450 after the fee buys 1000 x 450 / 1450 iron.
    assert stock(world, A) == {"wood": 3, "iron": 1310}  # 997 wood buy as much
    assert politics(world, 1).prices == pytest.approx({"wood": 1.997**-2, "iron": 0.69**-2})
    world.advance(100)
    assert politics(world, 1).prices == pytest.approx({"wood": 1.4985**-2, "iron": 0.845**-2})


def test_a_trade_sells_no_more_than_fills_the_store():
    world = tiny_world(MARKET | {"game.starting_stock.iron": 1990})
    give(world, Trade(city=A, give="wood", receive="iron", amount=1000))
    assert stock(world, A) == {"wood": 988, "iron": 2000}


def test_of_two_trades_in_one_round_the_later_gets_the_worse_price():
    world = tiny_world(MARKET | NO_INCOME)
    world.step(dict.fromkeys((0, 1), "trade:wood:iron"))
    first, second = (one.resources["iron"] for one in entries(world, "traded"))
    assert first == 230 > 2 * second


@pytest.mark.parametrize("seed", range(12))
def test_no_sequence_of_one_players_trades_exchanges_and_waits_gains(seed):
    dice = random.Random(seed)
    prices = {"wood": 1, "iron": dice.choice([1, 0.8, 4 / 3])}
    market = {"prices": prices, "depth": dice.choice([150, 2000, 10**6]), "fee": 0.001}
    overrides = {"game.market": market | {"recovery_seconds": dice.choice([1, 30])}}
    world = tiny_world(MARKET | overrides | {"game.buildings.market.start_level": 2})
    for _ in range(60):
        given, wanted = dice.sample(list(prices), 2)
        amount = max(1, int(stock(world, A)[given] * dice.random() ** 3))
        kind = dice.choice([Trade, Trade, Trade, Exchange])
        order = kind(city=A, give=given, receive=wanted, amount=amount)
        if refusal(world, order) == Refusal.NONE:
            give(world, order)
        world.advance(dice.choice([0, 0, 1, 20]))
        changes = [one.resources for one in world.journal if one.kind in ("traded", "exchanged")]
        assert sum(prices[name] * n for change in changes for name, n in change.items()) <= 0
    assert len(entries(world, "traded")) > 10


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (
            {"game.market.prices.steel": 2},
            "could be milked: 'marketplace' exchanges wood for steel",
        ),
        ({"game.market.fee": 0}, r"game\.market\.fee"),
        ({"game.market.prices.steal": 1}, "did you mean 'steel'"),
        ({"game.market.depth": 50}, "must be 100 times the price of steel"),
        ({"game.buildings.marketplace.exchange": None}, "in some nation, with an 'exchange'"),
    ],
)
def test_a_market_that_can_be_milked_or_cannot_work_is_refused(overrides, message):
    with pytest.raises(InputError, match=message):
        load_scenario("council", overrides)
