"""Politics in words: its rules, what a player is told of it, and its orders."""

import re
from dataclasses import replace

import pytest
from support import politics as rules
from support.politics import FOUR, D, ally, desert, political_world
from support.refusals import REFUSED
from support.scramble import scramble
from support.tiny import (
    SCENARIO,
    A,
    B,
    C,
    advance_to,
    attack,
    build,
    city,
    conquer,
    found,
    give,
    recruit,
    tiny_world,
)

from fiefdom import InputError, load_scenario, text_env
from fiefdom.engine.game.political_values import LeagueEntry
from fiefdom.envs.text import (
    describe_refusal,
    describe_rules,
    describe_turn,
    read_order,
    write_order,
)
from fiefdom.envs.text.position import describe_position
from fiefdom.orders import Accept, Attack, Invite, Leave, Refusal, Say, Ship, Trade

LOYALTY = {"game.loyalty": {"drop": 40, "regrowth_seconds": 100, "after_capture": 30}}
RULES = [
    (rules.ALLIANCES, "up to 3 players. An invitation is open for 100 .*50 seconds of notice"),
    (rules.WONDER, "finished at level 3.*a level for every 2 surviving rams"),
    (rules.SHIPMENTS, "2 merchants for each level of its market. Each carries 100 in all, at 360"),
    (rules.MARKET, "fee of 10%. Prices at rest: wood 1, iron 1.*worth of 1000.*in 100 seconds"),
    (rules.WORDS, "a city that you know: peace, help, strike"),
    ({"game.protection_seconds": 77}, "cannot be attacked for 77 seconds"),
    (LOYALTY, "loyalty falls to 0, it captures.*takes 40.*every 100 seconds.*begins with 30"),
    ({"game.combat.morale": {"exponent": 0.3, "most": 2}}, r"defender's\)\^0.3, up to 2,"),
    ({"game.combat.unharmed_by_scouts": True}, "against their type, and kill none"),
    ({"game.combat.lone_attack": 83}, "alone with an attack under 83 dies, unless it is a scout"),
    ({"game.buildings.mill.bare_production": {"wood": 5}}, "level 0 makes 5 wood an hour"),
]
READ = [
    (
        Invite(city=A, target=C),
        "invite (5, 9)",
        "**Invite** Player 2 to join my alliance.",
        '{"verb": "invite", "player": 2}',
        '{"verb": "invite", "target": "(5, 9)"}',
    ),
    (
        Accept(city=A, player=2),
        "accept 2",
        "Accept the invitation from player 2.",
        "accept player 2's invitation",
        '{"name": "accept", "arguments": {"player": "player 2"}}',
    ),
    (Leave(city=A), "leave", "Order: Leave the alliance.", '{"verb": "leave"}'),
    (
        Ship(city=A, target=C, cargo={"wood": 770, "iron": 5}),
        "ship 770 Wood and 5 iron from (5, 5) to the city at 5, 9",
        "ship all my wood, 5 iron to player 2",
        '{"verb": "ship", "target": [5, 9], "cargo": {"Wood": 770, "iron": 5}}',
    ),
    (Trade(city=A, give="wood", receive="iron", amount=9), "Sell 9 wood for iron at the market"),
    (
        Say(city=A, word="help"),
        "say help",
        'Say "HELP" to all my allies.',
        '{"verb": "say", "word": "Help", "to": "allies"}',
    ),
    (Say(city=A, word="strike", about=C), "say strike about player 2 to my alliance"),
    (
        Say(city=A, word="peace", to=C, about=B),
        "say peace to player 2 about (8, 9)",
        '{"verb": "say", "word": "peace", "to": {"x": 5, "y": 9}, "about": "(8, 9)"}',
    ),
]


@pytest.fixture(scope="module")
def world():
    """0 is allied with 1, who is leaving, and with 3, who has a wonder. 2 has invited 0."""
    return political_world()


def account(world, player=0, before=None):
    return describe_turn(world, player, before)[0]


def lines_under(title, text):
    return text.partition(f"{title}\n")[2].partition("\n\n")[0].splitlines()


def news(world, before):
    return lines_under("News:", account(world, before.player, before))


def test_the_rules_tell_of_each_rule_only_in_a_game_that_has_it():
    texts = [describe_rules(load_scenario(SCENARIO, overrides)) for overrides, _ in RULES]
    for own, (_, words) in zip(texts, RULES, strict=True):
        assert [text for text in texts if re.search(words, text, re.S)] == [own]
    plain = describe_rules(load_scenario(SCENARIO))
    assert not re.search("POLITICS|alli|wonder|ship|market's|say|loyal|protect", plain)


def test_a_political_order_is_read_however_it_is_written(world):
    known = world.knowledge(0)
    for order, *replies in READ:
        for reply in (order.to_json(), write_order(order), *replies):
            assert read_order(world.scenario, known, reply) == order, reply


def test_an_unclear_political_order_is_told_why(world):
    known = world.knowledge(0)
    for reply, reason in {
        "accept": 'Write "accept player NUMBER"',
        "accept:invitation0": "number in digits",  # that 0 is a slot, and no player
        "invite player 7": "no city of player 7",
        "leave 5 spear at home": "is left over",
        "ship 5 axe to (5, 9)": "unknown resource 'axe'",
        "ship 5 wood to allies": "a place is expected",
        "say pece to (5, 9)": "did you mean 'peace'",
        "say peace to (5, 9) to (8, 9)": "is left over",
        "say peace to everyone": "a place is expected",
        '{"verb": "say", "word": "help", "to": "everyone"}': "to: ",
    }.items():
        with pytest.raises(InputError, match=reason):
            read_order(world.scenario, known, reply)


def test_only_an_order_that_depends_on_a_city_must_name_it():
    world = tiny_world(rules.ALLIANCES | rules.SHIPMENTS)
    found(world, A, (5, 4))
    found(world, C, (4, 9))
    known = world.knowledge(0)
    assert not world.refusal(0, read_order(world.scenario, known, "invite player 2"))
    with pytest.raises(InputError, match="say which acts"):
        read_order(world.scenario, known, "ship 5 wood to (5, 9)")
    with pytest.raises(InputError, match="player 2 has several cities"):
        read_order(world.scenario, known, "ship 5 wood to player 2 from (5, 5)")


def test_a_political_verb_is_an_ordinary_word_in_a_game_without_it():
    world = tiny_world()
    order = read_order(world.scenario, world.knowledge(0), "upgrade mill\nLeave the rest.")
    assert order.building == "mill"


def test_the_position_holds_all_that_a_player_knows_of_politics(world):
    text = account(world)
    assert lines_under("Your alliance:", text) == [
        "player 1: your ally for 0 s; 200 s short of sharing a wonder's win; "
        "their notice runs out in 50 s",
        "player 3: your ally for 0 s; 200 s short of sharing a wonder's win",
    ]
    assert lines_under("Invitations:", text) == ["from player 2, open for 100 s more"]
    assert lines_under("Wonders:", text) == ["(9, 5): player 3, level 1 of 3"]
    assert lines_under("League table:", text)[:2] == [
        "1. player 3: 1 point, 1 city; allied with players 0, 1",
        "2. player 0 (you): 0 points, 1 city; allied with players 1, 3",
    ]
    for fact in (
        "You are protected for 979 s more.",  # the wonder took 20 s
        "(5, 9): player 2, north, 0 points; protected for 979 s more",
        "merchants at home: 0, who can carry 0",
        "2 merchants on the way to (5, 9), arriving in 40 s with 150 wood",
        "Market prices: wood 0.826,",  # (1000 / 1100)^2
    ):
        assert fact in text
    heard = ['player 0 said "help" about (5, 9), 0 s ago']
    assert [lines_under("Words heard:", account(world, seat)) for seat in (1, 2)] == [heard, []]


def test_a_long_league_table_keeps_the_leaders_the_player_and_their_neighbours(world):
    known = world.knowledge(0)
    others = (LeagueEntry(seat, seat, 1, (), None, None) for seat in range(4, 128))
    politics = replace(known.politics, league=(*known.politics.league, *others))
    text = describe_position(world.scenario, replace(known, politics=politics))
    *lines, rest = lines_under("League table:", text)
    shown = [int(re.search(r"player (\d+)", line)[1]) for line in lines]
    assert (shown, rest) == ([*range(127, 115, -1), 3, 0, 1, 2], "... and 112 more")
    assert lines[-3].startswith("126. player 0 (you)")


def test_scrambling_the_unseen_changes_nothing_that_is_told_of_politics(world):
    for player in (0, 2):
        twin = world.clone()
        scramble(twin, player, seed=0)
        assert account(twin, player) == account(world, player)


def test_the_news_follows_an_alliance_from_invitation_to_betrayal():
    world = tiny_world(rules.ALLIANCES | rules.WORDS)

    def told(happen, *arguments):
        before = [world.knowledge(seat) for seat in range(3)]
        happen(world, *arguments)
        return [news(world, one) for one in before]

    invited = told(give, Invite(city=A, target=B))
    assert invited == [[], ["Player 0 invites you into an alliance."], []]
    assert told(give, Accept(city=B, player=0)) == [
        ["Player 1 is now your ally."],
        ["Player 0 is now your ally."],
        ["Player 0 is now allied with player 1.", "Player 1 is now allied with player 0."],
    ]
    said = told(give, Say(city=A, word="strike", about=C))
    assert said == [[], ['Player 0 says "strike" about (5, 9).'], []]
    struck = told(lambda world: attack(world, C, B, axe=1))
    assert struck[0] == ["Player 2 attacked an ally of yours, from (5, 9)."]
    assert not any("an ally" in line for line in struck[1])
    assert told(give, Leave(city=A))[1] == [
        "Player 0 is leaving you: their notice runs out in 50 s."
    ]
    give(world, Invite(city=B, target=C))
    assert told(lambda world: world.advance(100))[1] == [
        "Player 0 is no longer your ally.",
        "Your invitation to player 2 has lapsed.",
    ]
    assert lines_under("Past dealings:", account(world, 1)) == [
        "player 0: they left you 50 s ago",
        "player 2: attacked you or an ally 100 s ago, from (5, 9)",
    ]


def test_the_news_tells_of_shipments_wonders_and_the_end_of_protection():
    world = tiny_world(rules.SHIPMENTS | rules.WONDER | {"game.protection_seconds": 30})
    give(world, Ship(city=A, target=C, cargo={"wood": 150}))
    sender, recipient = world.knowledge(0), world.knowledge(2)
    build(world, B, wonder=1)
    advance_to(world, 40)  # 4 tiles of 10 s
    shared = ["Your protection has ended.", "Player 1 now holds a wonder of level 1 in (8, 9)."]
    assert news(world, sender) == [*shared, "Your shipment of 150 wood reached (5, 9)."]
    assert news(world, recipient) == [*shared, "Player 0's merchants brought you 150 in all."]
    sender = world.knowledge(0)
    build(world, B, wonder=0)
    advance_to(world, 80)
    assert news(world, sender) == [
        "The wonder in (8, 9) is gone.",
        "Merchants came home to (5, 5) from (5, 9).",
    ]


def test_a_shipment_that_turns_back_is_not_called_delivered():
    world = tiny_world(rules.SHIPMENTS | {"game.shipments": {"speed": 36}})
    give(world, Ship(city=A, target=C, cargo={"wood": 150}))
    conquer(world, B, C)
    before = world.knowledge(0)
    advance_to(world, 400)  # 4 tiles of 100 s
    assert news(world, before) == [
        "Your shipment to (5, 9) turned back, as the city has changed hands."
    ]


def test_both_sides_are_told_the_loyalty_that_an_attack_leaves():
    world = tiny_world(LOYALTY)
    before = world.knowledge(0)
    attack(world, A, C, axe=1, lord=1)
    assert "The city's loyalty is 60" in news(world, before)[0]
    assert re.search(r"\(5, 9\): .*0 s ago it had .*, loyalty 60", account(world))
    assert "loyalty: 60 of 100" in account(world, 2)


def test_an_allys_unseen_attacker_is_listed_where_it_can_be_struck():
    far = 12, 9
    overrides = rules.ALLIANCES | {"game.sight": 3, "slots.hostile": 1}
    world = tiny_world(overrides, homes=(C, B, far, (5, 7)))
    ally(world, C, B)
    recruit(world, C, axe=1)
    attack(world, far, B, axe=1)
    assert lines_under("Attackers out of sight:", account(world)) == ["(12, 9)"]
    assert not world.refusal(0, Attack(city=C, target=far, troops={"axe": 1}))


def test_each_political_choice_can_be_sent_back_and_a_trade_buys_what_it_says(world):
    world = world.clone()
    desert(world, D)
    verbs = set()
    for seat in range(len(FOUR)):
        text, known = describe_turn(world, seat)
        for line in lines_under("You can order now:", text):
            order = read_order(world.scenario, known, line)
            assert not world.refusal(seat, order)
            verbs.add(order.verb)
            if order.verb == "trade":
                give(twin := world.clone(), order)
                old, new = (city(one, order.city).stock[order.receive] for one in (world, twin))
                assert f"buys about {new - old} {order.receive}" in line
    assert verbs >= {"invite", "accept", "ship", "trade", "say"}


def test_a_protected_player_is_passed_over_as_a_target():
    world = tiny_world({"game.protection_seconds": 999})
    recruit(world, A, axe=1)
    assert "\nattack" not in account(world)
    worlds, index = world.location
    worlds.table("diplomacy")["public"]["protected_second"][index, 1] = 0
    assert "\nattack (8, 9) with 1 axe" in account(world)  # though (5, 9) is nearer


def test_a_political_refusal_gives_the_numbers_behind_it():
    details = {
        Refusal.PROTECTED: "player 2 is protected for 997 s more",
        Refusal.ALREADY_INVITED: "for 3600 s more",
        Refusal.ALLIANCE_FULL: "it may have 2 players",
        Refusal.UNDER_NOTICE: "your notice runs out in 3600 s",
        Refusal.TOO_MANY_SHIPMENTS: "the limit is 1 shipment",
        Refusal.TOO_FEW_MERCHANTS: "they can carry 100 in all",
    }
    for reason, overrides, accepted, order in (case for case in REFUSED if case[0] in details):
        world = tiny_world(overrides)
        recruit(world, A, axe=2)
        for one in accepted:
            give(world, one)
        words = describe_refusal(world.scenario, world.knowledge(0), order, reason)
        assert words == f"{reason.reason} ({details.pop(reason)})"
    assert not details


def test_the_environment_plays_political_orders_and_gives_refusals_back():
    env = text_env(load_scenario(SCENARIO, rules.ALLIANCES | rules.WORDS), "idle")
    text, _ = env.reset(seed=0)
    rival = env.world.knowledge(env.seat).rivals[0]
    assert text in env.observation_space
    assert env.step("leave")[0].startswith("Refused: leave: the player has no allies.")
    text = env.step(f"invite player {rival.owner}")[0]
    assert text.startswith(f"Ordered: invite {rival.place}.")
    assert env.world.knowledge(rival.owner).politics.invitations == (env.seat,)
    env.world.order(rival.owner, Accept(city=rival.place, player=env.seat))
    text = env.step("wait 10")[0]
    assert f"Player {rival.owner} is now your ally." in lines_under("News:", text)
    assert "leave  # after 50 s of notice" in lines_under("You can order now:", text)
