"""Exact orders: their JSON, malformed ones, and every reason for refusing one."""

import json

import pytest
from support.refusals import LATER, REFUSED
from support.tiny import A, B, city, give, recruit, tiny_world

from fiefdom import InputError
from fiefdom.engine.actions.orders import OrderRefusedError, parse_order
from fiefdom.engine.state.codes import Refusal, Verb
from fiefdom.orders import (
    Train,
)


@pytest.mark.slow
@pytest.mark.parametrize(("reason", "overrides", "earlier", "order"), REFUSED)
def test_a_refused_order_names_its_reason_and_changes_nothing(reason, overrides, earlier, order):
    world = tiny_world(overrides)
    recruit(world, A, axe=2)
    for accepted in earlier:
        give(world, accepted)
    before = world.digest()
    with pytest.raises(OrderRefusedError, match=rf"{order.verb} at .* refused: \w") as refused:
        world.order(0, order)
    assert refused.value.reason == world.refusal(0, order) == reason
    assert world.digest() == before


def test_every_reason_and_verb_is_among_the_refused_orders():
    assert {reason for reason, *_ in REFUSED} == set(Refusal) - {Refusal.NONE, *LATER}
    assert len({order.verb for *_, order in REFUSED}) == len(Verb) - 1


def test_every_order_survives_json():
    for *_, order in REFUSED:
        assert parse_order(order.to_json()) == parse_order(json.loads(order.to_json())) == order


def test_an_order_is_given_as_json_and_takes_no_turn():
    world = tiny_world()
    world.order(0, '{"verb": "train", "city": [5, 5], "unit": "axe", "count": 3}')
    assert city(world, A).training_queue[0].count == 3
    assert (world.second, world.movers) == (0, [0, 1, 2])


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ('{"verb": ', "not valid JSON"),
        ("[]", "order"),
        ('{"verb": "recall", "support": 0, "support": 1}', "duplicate key 'support'"),
        ('{"verb": "train", "city": [5, 5], "unit": "axe", "count": 1.000}', "the dot in 1.000"),
        ({"verb": "atack", "city": A}, "did you mean 'attack'"),
        ({"verb": "found", "city": A, "target": (1,)}, "target: has too few items"),
        ({"verb": "plunder", "city": A}, "plunder"),
        ({"verb": "upgrade", "city": A}, "building"),
        ({"verb": "upgrade", "city": A, "building": "mil"}, "did you mean 'mill'"),
        ({"verb": "found", "city": A, "target": (15, 0)}, "off the map"),
        ({"verb": "train", "city": A, "unit": "axe", "count": 0}, "count"),
        ({"verb": "attack", "city": A, "target": B, "troops": {}}, "troops"),
        ({"verb": "attack", "city": A, "target": B, "troops": {"axe": -1}}, "axe"),
        ({"verb": "recall", "city": A, "support": 99}, "support"),
    ],
)
def test_a_malformed_order_is_refused_with_its_cause(order, message):
    with pytest.raises(InputError, match=message):
        tiny_world().order(0, order)


def test_an_order_past_the_limit_is_told_the_limit():
    with pytest.raises(InputError, match="Train: count: should be less than or equal to 1000000"):
        Train(city=A, unit="axe", count=10**9)


@pytest.mark.parametrize("actions", [3, "wait"])
def test_a_lone_action_is_told_that_it_needs_a_player(actions):
    with pytest.raises(InputError, match="actions are by player"):
        tiny_world().step(actions)
