"""Exact orders: their JSON, malformed ones, and every reason for refusing one."""

import json

import pytest
from support.lands import drawn
from support.tiny import A, B, C, city, give, recruit, tiny_world

from fiefdom import InputError
from fiefdom.engine.actions.orders import OrderRefusedError, parse_order
from fiefdom.engine.state.codes import Refusal, Verb
from fiefdom.orders import (
    Attack,
    Downgrade,
    Exchange,
    Found,
    Recall,
    Research,
    Support,
    Train,
    Upgrade,
)

MARKET = {"game.buildings.market.start_level": 1}
SOUTH = {"nations": ["south"] * 3}
RAID = Attack(city=A, target=C, troops={"axe": 1})
TREE = {"game.technologies": {"iron": {"seconds": 99}, "steel": {"seconds": 1, "after": ["iron"]}}}
IRON = Research(city=A, technology="iron")
ROAD = " ".join(["." * 10] * 5 + [".....0=..."] + ["." * 10] * 3 + [".....2..1."])
MILL = Upgrade(city=A, building="mill")


def trade(amount, receive="iron"):
    return Exchange(city=A, give="wood", receive=receive, amount=amount)


# The reason, the overrides, the orders given first, and the order that is refused. A has 2 axes.
REFUSED = [
    (Refusal.GAME_OVER, {"ending.cities_gained": 1}, [Found(city=A, target=(5, 4))], MILL),
    (Refusal.NOT_YOUR_CITY, {}, [], Upgrade(city=B, building="mill")),
    (Refusal.NOT_YOUR_CITY, {}, [], Upgrade(city=(0, 0), building="mill")),
    (Refusal.NOT_IN_NATION, SOUTH, [], Upgrade(city=A, building="wall")),
    (Refusal.NOT_IN_NATION, SOUTH, [], Train(city=A, unit="ram", count=1)),
    (Refusal.MAX_LEVEL, {"game.buildings.mill.max_level": 2}, [MILL], MILL),
    (Refusal.MIN_LEVEL, {}, [], Downgrade(city=A, building="wall")),
    (Refusal.OPPOSITE_JOB_QUEUED, {}, [MILL], Downgrade(city=A, building="mill")),
    (Refusal.QUEUE_FULL, {}, [MILL, MILL], MILL),
    (Refusal.TOO_POOR, {"game.starting_stock.iron": 58}, [], MILL),
    (Refusal.TOO_POOR, {"game.starting_stock.wood": 9}, [], Train(city=A, unit="axe", count=10)),
    (Refusal.TOO_POOR, {"game.starting_stock.wood": 149}, [], Found(city=A, target=(5, 4))),
    (Refusal.TOO_POOR, MARKET, [], trade(1001)),
    (Refusal.NO_HOUSING, {}, [], Train(city=A, unit="axe", count=497)),
    (
        Refusal.BUILDINGS_TOO_LOW,
        {"game.buildings.stable.start_level": 0},
        [],
        Train(city=A, unit="rider", count=1),
    ),
    (Refusal.NO_MARKET, {}, [], trade(10)),
    (Refusal.NOTHING_GAINED, MARKET, [], trade(1)),
    (Refusal.NOTHING_GAINED, MARKET, [], trade(10, "wood")),
    (Refusal.NO_COMMAND, {"game.buildings.camp.start_level": 0}, [], RAID),
    (Refusal.TOO_MANY_ARMIES, {"game.caps.marches": 1}, [RAID], RAID),
    (Refusal.TOO_FEW_TROOPS, {}, [RAID, RAID], RAID),
    (Refusal.NO_KNOWN_TARGET, {}, [], Attack(city=A, target=(0, 0), troops={"axe": 1})),
    (Refusal.NO_KNOWN_TARGET, {"game.sight": 4}, [], Attack(city=A, target=B, troops={"axe": 1})),
    (Refusal.SAME_CITY, {}, [], Support(city=A, target=A, troops={"axe": 1})),
    (
        Refusal.FRIENDLY_TARGET,
        {},
        [Found(city=A, target=(5, 4))],
        Attack(city=A, target=(5, 4), troops={"axe": 1}),
    ),
    (Refusal.NOT_STATIONED, {}, [], Recall(city=A, support=0)),
    (Refusal.OUT_OF_SIGHT, {"game.sight": 4}, [], Found(city=A, target=B)),
    (Refusal.TILE_TAKEN, {}, [], Found(city=A, target=B)),
    (Refusal.NOT_RESEARCHED, TREE, [], Research(city=A, technology="steel")),
    (Refusal.ALREADY_RESEARCHED, TREE, [IRON], IRON),
    (
        Refusal.NO_UPKEEP,
        {"game.units.axe.upkeep.iron": 900},
        [],
        Train(city=A, unit="axe", count=1),
    ),
    (Refusal.NO_RAIDS, {}, [], Attack(city=A, target=C, troops={"axe": 1}, raid=True)),
    (Refusal.UNINHABITABLE, drawn(ROAD), [], Found(city=A, target=(6, 5))),
]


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
    assert {reason for reason, *_ in REFUSED} == set(Refusal) - {Refusal.NONE}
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
