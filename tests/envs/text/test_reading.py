"""Replies as models write them: each gives one order, or is told why it gives none."""

import random

import pytest
from support.tiny import GAME, A, B, C, found, recruit, tiny_world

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
        "**Build the mill** in (5, 5)",
        "1. `upgrade mill`",
        "upgrade mill  # 150 wood, 3 population; level 2 takes 60 s, or train 5 axe",
        "Attack is risky.\nWait, let me think.\nupgrade mill",
        "train 5 axe\nFor today:\n```text\nupgrade mill\n```",
        "train 5 axe\nwait\n\n**Order:** upgrade mill\nThat raises my income.",
        "train 5 axe is dear. Final order:\n```\nupgrade mill\n```",
        "1. train 5 axe\nMy order is: upgrade mill",
        "wait\nFinal answer: upgrade mill",
        r"Final answer: $\boxed{\text{upgrade mill}}$",
        "Last action: wait\nAction: upgrade mill",
        "<think>Order: train 5 axe</think>upgrade mill",
        "<answer>upgrade mill</answer> or else train 5 axe",
        '{"reasoning": "not {train 5 axe}", "action": "upgrade mill"}',
        'Sure!\n```json\n{\n  "Verb": "Upgrade",\n  "Building": "MILL",\n}\n```',
        "Order: {'verb': 'upgrade', 'city': (5, 5),\n 'building': 'mill'}",
        '{"name": "upgrade", "arguments": {"building": "mill", "city": {"x": 5, "y": 5}}}',
        r'{"name": "upgrade", "arguments": "{\"building\": \"mill\"}"}',
    ],
    Upgrade(city=C, building="mill").to_json(): [
        f"upgrade mill {city}" for city in ("in 5, 9", "in (5 9)", "at x=5, y=9", "in city 5,9")
    ],
    AXES.to_json(): [
        "train 5 axe",
        "Recruit 5 more axes.",
        "build 5 axes",
        '{"order": {"verb": "train", "unit": "Axes", "count": "5"}}',
    ],
    ATTACK.to_json(): [
        "attack (5, 9) with 20 axe, 1 lord",
        "Attack the city at [5,9] with 20 axes and a lord.",
        "attack 5, 9 from 5, 5 with all my axes, and 1 lord",
        "From (5|5), attack (x=5, y=9) with 20 axe,\n1 lord",
        "Order: attack (5, 9) with:\n- 20 axe  # all\n- 1 lord",
        "Order: attack (5, 9) with 20 axe, 1 lord\n5 spear stay at home.",
        '{"verb": "attack", "target": "(5, 9)", "troops": {"Axe": 20, "lord": 1, "ram": 0}}',
    ],
    ATTACK.model_copy(update={"raid": True}).to_json(): [
        "raid (5, 9) with 20 axe, 1 lord",
        '{"verb": "raid", "target": [5, 9], "troops": {"axe": 20, "lord": 1}}',
    ],
    Train(city=A, unit="woodman", count=1200).to_json(): ["train 1,200 Woodmen"],
    Found(city=A, target=D).to_json(): ["Found a new city at (5, 4)."],
    Upgrade(city=A, building="town_hall").to_json(): ["upgrade Town Hall", "upgrade town-hall"],
    Research(city=A, technology="iron_working").to_json(): ["study iron working"],
    Recall(city=A, support=1).to_json(): ["recall 1", "recall #1", "recall support 1"],
    Wait(until=NOW + 100).to_json(): [
        "wait",
        "Order: wait\n2 hours remain in the game.",
        '{"verb": "wait"}',
    ],
    Wait(until=NOW + 5400).to_json(): [
        "wait 5400",
        "wait 5,400s",
        "wait 1.5 hours",
        "wait for 90 minutes",
        "wait 540 steps",
        "wait until second 5500",
        '{"verb": "wait", "seconds": 5400}',
    ],
}
LEFT_OVER = {
    "Order: attack (5, 9) with 3 axe": [
        " and keep 3 spear home",
        " (they have 5 spear)",
        " but not the 1 lord",
        " 1 lord",
        ", 5 spear stay home",
        "?",
    ],
    "upgrade mill": [" or farm", " and train 5 axe", " to level 5", " 5, 9", " in 5 9", " twice"],
    "train 5 axe": [" 7", " at y=9, x=5", " in (5, 5) from (5, 9)"],
    "research iron working": [" requires hall level 1.\nI will upgrade the mill."],
    "found (5, 4)": [" 3"],
    "recall 1": [", 2"],
    "wait": [" for hall level 1", " two hours", " half an hour", " (need 715)", "...", ":"],
    "wait 1": [":30", "e3", " 000", " gold", " hour 30", "h30m"],
    "wait until 600 seconds": [" from now"],
}
UNREAD = [
    *((order + rest, "is left over.*Order:") for order in LEFT_OVER for rest in LEFT_OVER[order]),
    ("Order: wait and see", "'and see' is left over"),
    ("", "no line of it is an order.*Order:.*upgrade, .*wait"),
    ("It would be a mistake to attack (5, 9) with 5 axe.", "no line"),
    ("Let me upgrade the mill and then wait.", "no line"),
    ("I will upgrade the mill.", "no line"),
    ("<think>upgrade mill", "no line"),
    ("upgrade mill\nOrder:", "no line"),
    ("```\n# upgrade mill\n```", "no line"),
    ("build queue: mill +1 done in 90 s\nI'll wait for it.", "unknown building 'queue"),
    ("upgrade mill\nWait, that is wrong.", "left over"),
    ("upgrde mill", "did you mean 'upgrade'"),
    ("upgrade farm\nOrder: trian 5 axe", "did you mean 'train'"),
    ("Order: do not attack; wait", "unknown verb 'do'"),
    ("I will upgrade the farm.\nupgrade the mil", "did you mean 'mill'.*upgrade BUILDING"),
    ("upgrade", "choose from hall, camp"),
    ("upgrade WELL", "could be 'Well' or 'well'"),
    ("Order: upgrade mill\nOrder: wait", r"several orders \(upgrade mill; wait"),
    ("Order:\n- upgrade mill\n- wait", "several orders"),
    ("<order>upgrade mill\n\nwait</order>", "several orders"),
    (MILL.to_json() + AXES.to_json(), "several orders"),
    *((f"train {count} axe", "number in digits") for count in ("", "twenty-one", "-5", "all")),
    *((f"train {count} axe", "unknown unit") for count in ("2k", "5-10", "a dozen", "1 000")),
    ("train 1.000 axe", "the dot in 1.000"),
    ("exchange wood for 100 iron", "number in digits"),
    ("attack with 5 axe", "a place is expected"),
    ("attack (5, 9) or (8, 9) with 5 axe", '"with" is expected'),
    ("attack (5, 9) with half of my 20 axe", "number in digits is expected at 'half"),
    ("attack (5, 9) with all rams", r"no ram at home in \(5, 5\)"),
    ("attack (5, 9) with 20 ax, 1 lord", "did you mean 'axe'"),
    ("attack (5, 9) with 20 axe\n1 lordd", "did you mean 'lord'"),
    ("attack (5, 9) with\n- 20 axe\n- 1 lord, to capture it", "left over"),
    ("attack (5, 9) with 2 axe, 3 axes", "named twice"),
    ("1 axe, " * 99 + "and so on\n" + "1 axe, " * 99 + "and so on", "no line"),
    ("wait until minute 30", "number in digits"),
    ("wait until the mill finishes in 90 s", "number in digits"),
    ('{"name": "wait", "arguments": "5"}', "not valid JSON"),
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
    recruit(world, A, axe=20)
    world.advance(NOW - world.second)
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
    assert 10 < read < 170
