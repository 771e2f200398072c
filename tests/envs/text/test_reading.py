"""Replies as models write them: each gives one order, or is told why it gives none."""

import random

import pytest
from support.tiny import GAME, A, B, C, found, tiny_world

from fiefdom import InputError
from fiefdom.envs.text import read_order, write_order
from fiefdom.envs.text.syntax import MAX_REPLY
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
    Wait,
)

D, NOW = (5, 4), 100
ODD_NAMES = ("town_hall", "exchange", "Mühle (alt)", "mk 2", "Well", "well")
NAMES = {f"game.buildings.{name}": GAME["buildings"]["farm"] for name in ODD_NAMES}
NAMES |= {"game.technologies": {"iron_working": {"seconds": 9}}}
NAMES |= {"game.units.woodman": GAME["units"]["axe"]}
MILL, AXES = Upgrade(city=A, building="mill"), Train(city=A, unit="axe", count=5)
ATTACK = Attack(city=A, target=C, troops={"axe": 20, "lord": 1})

READ = {
    MILL.to_json(): [
        "upgrade mill",
        "  UPGRADE Mill.\r\n",
        "upgrade:mill",
        "**Build the mill** to level 2 in (5, 5)",
        "1. `upgrade mill`",
        "upgrade mill  # 150 wood, 3 population; level 2 takes 60 s, or train 5 axe",
        "I'll upgrade the mill to support more troops, because the farm can wait.",
        "I can't attack (5, 9) with 5 axe, so I will upgrade the mill.",
        "Attack is risky. Wait, let me think.\nupgrade mill",
        "I should train 5 axe soon. For today:\n```text\nupgrade mill\n```",
        "train 5 axe\nwait\n\n**Order:** upgrade mill\nThat raises my income.",
        "train 5 axe is dear. Final order:\n```\nupgrade mill\n```",
        "<think>Order: train 5 axe</think>upgrade mill",
        "<answer>upgrade mill</answer> or else train 5 axe",
        "upgrade mill\nSo I will upgrade the mill.",
        '{"reasoning": "not {train 5 axe}", "action": "upgrade mill"}',
        'Sure!\n```json\n{\n  "Verb": "Upgrade",\n  "Building": "MILL",\n}\n```',
        "Order: {'verb': 'upgrade', 'city': (5, 5),\n 'building': 'mill'}",
        '{"name": "upgrade", "arguments": {"building": "mill", "city": {"x": 5, "y": 5}}}',
    ],
    AXES.to_json(): [
        "train 5 axe",
        "Recruit 5 more axes for 5 wood.",
        "train axe x5",
        "train:axe:5",
        '{"order": {"verb": "train", "unit": "Axes", "count": "5"}}',
    ],
    ATTACK.to_json(): [
        "attack (5, 9) with 20 axe, 1 lord",
        "Attack the city at [5,9] with 20 axes and a lord!",
        "attack 5,9 with axe: 20, lord: 1",
        "From (5|5), attack player 2 at (x=5, y=9) with 20 axe,\n1 lord",
        "Order: attack (5, 9) with:\n- 20 axe\n- 1 lord",
        "attack (5, 9) with 20 axe; 1 lord",
        "attack (5, 5) -> (5, 9) 20 axe 1 lord",
        '{"verb": "attack", "target": "(5, 9)", "troops": {"Axe": 20, "lord": 1, "ram": 0}}',
    ],
    ATTACK.model_copy(update={"raid": True}).to_json(): [
        "raid (5, 9) with 20 axe, 1 lord",
        "attack (5, 9) with 20 axe, 1 lord as a raid",
        '{"verb": "raid", "target": [5, 9], "troops": {"axe": 20, "lord": 1}}',
    ],
    Train(city=A, unit="woodman", count=1200).to_json(): ["train 1,200 Woodmen"],
    Exchange(city=A, give="wood", receive="iron", amount=100).to_json(): [
        "exchange 100 wood for 50 iron"
    ],
    Upgrade(city=A, building="town_hall").to_json(): ["upgrade Town Hall", "upgrade town-hall"],
    Research(city=A, technology="iron_working").to_json(): ["study iron working"],
    Recall(city=A, support=1).to_json(): ["recall 1", "recall #1", "recall support 1"],
    Wait(until=NOW + 100).to_json(): ["wait", "Wait for the mill to finish.", '{"verb": "wait"}'],
    Wait(until=NOW + 5400).to_json(): [
        "wait 5400",
        "wait 5,400s",
        "wait 1.5 hours",
        "wait for an hour and 30 minutes",
        "wait 540 steps",
        "wait until second 5500",
        '{"verb": "wait", "seconds": 5400}',
    ],
}
UNREAD = [
    ("", "no order in it; start one with upgrade, .*wait"),
    ("I will not attack (5, 9) with 5 axe.", "no order"),
    ("If he is weak, attack (5, 9) with 5 axe.", "no order"),
    ("<think>upgrade mill", "no order"),
    ("upgrde mill", "did you mean 'upgrade'"),
    ("I will upgrade the farm. Order: trian 5 axe", "did you mean 'train'"),
    ("I will upgrade the farm.\nupgrade mil", "did you mean 'mill'.* Write: upgrade BUILDING"),
    ("upgrade", r"building is missing \(hall, camp"),
    ("upgrade WELL", "could be 'Well' or 'well'"),
    ("upgrade mill or farm", "it names mill, farm"),
    ("upgrade mill and train 5 axe", r"several orders \(upgrade mill; train 5 axe\)"),
    ("Order: upgrade mill\nOrder: wait", "several orders"),
    ("Order:\n- upgrade mill\n- wait", "several orders"),
    (MILL.to_json() + AXES.to_json(), "several orders"),
    ("upgrade mill\n" * 33, "many orders"),
    ("train axe", "axe needs a number"),
    ("train 2k axe", "axe needs a number"),
    ("train 5-10 axe", "unclear what 5 counts"),
    ("train -5 axe", "count"),
    ("train 1.000 axe", "the dot in 1.000"),
    ("attack with 5 axe", "place to aim at is missing"),
    ("attack (5, 9) or (8, 9) with 5 axe", "too many places"),
    ("attack (5, 9) with 50% axe", "axe needs a number"),
    ("attack (5, 9) with all axe and 1 lord", "needs a number"),
    ("attack (5, 9) with 20 ax, 1 lord", "did you mean 'axe'"),
    ("attack (5, 9) with 20 axe and a lordd", "did you mean 'lord'"),
    ("attack (5, 9) with 2 axe, 3 axes", "named twice"),
    ("wait until I have 500 wood", "write a wait as"),
    ("wait half an hour", "write a wait as"),
    ("wait until 100", "it is second 100"),
    ("wait " + "9" * 400, "a wait ends"),
    ('{"verb": "wait", "until": [1]}', "plain number"),
    ('{"verb": "attack", "target": [5, 9], "troops": {"axe": 2', "not valid JSON"),
    ('{"verb": "recall", "support": 0, "Support": 1}', "given twice"),
    ('{"verb": "train", "unit": "axe", "cont": 5}', "did you mean 'count'"),
    ('{"building": "mill"}', 'no "verb"'),
    ('{"a":' * 3000, "not valid JSON"),
    ("wait".ljust(MAX_REPLY + 1), "20001 characters, and the limit is 20000"),
]


@pytest.fixture(scope="module")
def readers():
    """For a player with the city A, and for one with A and D."""
    world = tiny_world(NAMES)
    world.advance(NOW)
    one = world.knowledge(0)
    found(world, A, D)
    return [
        lambda reply, known=known: read_order(world.scenario, known, reply)
        for known in (one, world.knowledge(0))
    ]


@pytest.mark.parametrize("order", READ)
def test_an_order_is_read_however_it_is_written(readers, order):
    for reply in (order, *READ[order]):
        assert readers[0](reply).to_json() == order, reply


def test_a_reply_with_no_one_clear_order_is_told_why(readers):
    for reply, message in UNREAD:
        with pytest.raises(InputError, match=message):
            print(reply[:80], readers[0](reply))


def test_a_player_with_several_cities_names_the_one_that_acts(readers):
    read = readers[1]
    assert read("In (5, 4), train 5 axe").city == read("train 5 axe at (5,4)").city == D
    assert read("support (5, 5) with 1 axe from (5, 4)") == Support(
        city=D, target=A, troops={"axe": 1}
    )
    with pytest.raises(InputError, match=r'say which acts, as in "in \(5, 4\)"'):
        read("upgrade mill")
    with pytest.raises(InputError, match='put "from" before'):
        read("support (5, 5) (5, 4) with 1 axe")


def test_every_verb_and_odd_name_is_read_as_it_is_written(readers):
    orders = [
        *(kind(city=D, building=name) for kind in (Upgrade, Downgrade) for name in ODD_NAMES),
        AXES,
        Exchange(city=D, give="iron", receive="wood", amount=7),
        Attack(city=D, target=B, troops={"ram": 2, "woodman": 1}, raid=True),
        Support(city=A, target=D, troops={"spear": 3}),
        Recall(city=D, support=0),
        Found(city=D, target=(0, 14)),
        Research(city=D, technology="iron_working"),
        Wait(until=NOW + 1),
    ]
    assert [readers[1](write_order(order)) for order in orders] == orders


def test_a_jumble_of_pieces_of_replies_raises_nothing_but_input_errors(readers):
    replies = [reply for replies in READ.values() for reply in replies]
    pieces, dice, read = " ".join(replies).split(" "), random.Random(0), 0
    for _ in range(200):
        words = dice.choice(replies).split(" ")
        at = dice.randrange(len(words))
        words[at : at + dice.randrange(2)] = dice.choices(pieces, k=dice.randrange(3))
        try:
            read += bool(readers[0](" ".join(words)))
        except InputError as error:
            assert str(error)  # noqa: PT017
    assert 30 < read < 170
