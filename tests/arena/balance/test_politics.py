"""The use of politics: tallied in scenes whose truth is known, and told in a report."""

import json
from pathlib import Path

import pytest
from support import politics as rules
from support.politics import FOUR, D, ally, desert
from support.tiny import SCENARIO, A, B, C, advance_to, attack, build, conquer, give, tiny_world

import fiefdom
from fiefdom.arena.balance.politics import tally
from fiefdom.orders import Say, Ship, Trade
from fiefdom.viewer.balance import tally_in_words

REALMS = Path(__file__).parents[2] / "support" / "realms.yaml"


def tallies(world):
    worlds, index = world.location
    return tally(worlds, index, worlds.log("journal", index))


def test_an_alliance_is_formed_once_however_many_join_and_its_time_is_by_player():
    world = tiny_world(rules.ALLIANCES, homes=FOUR)
    advance_to(world, 50)
    ally(world, A, B, C)
    desert(world, A)  # three for 50 s
    desert(world, B)  # two for 50 s, and then C is alone too
    advance_to(world, 200)
    ally(world, C, D)
    attack(world, A, B, axe=1)
    advance_to(world, 400)  # two for 200 s
    assert tallies(world) == {
        "alliances_formed": 2,
        "invitations_sent": 3,
        "alliances_left": 2,
        "betrayals": 1,
        "time_allied": (3 * 50 + 2 * 50 + 2 * 200) / (4 * 400),
    }


def test_time_after_a_player_is_out_counts_neither_way():
    world = tiny_world(rules.ALLIANCES)
    ally(world, A, B)
    conquer(world, C, B)
    out = world.second
    world.advance(100)
    assert tallies(world)["time_allied"] == 2 * out / (3 * out + 2 * 100)
    assert tallies(world)["alliances_left"] == 0


def test_a_wonder_is_begun_once_and_is_tallied_as_it_is_rammed_captured_and_finished():
    world = tiny_world(rules.WONDER | {"game.loyalty": {"drop": 60}})
    build(world, C, wall=1, wonder=2)
    build(world, C, wall=0)
    attack(world, A, C, axe=1, ram=2, lord=1)
    conquer(world, A, C)
    assert tallies(world)["wonder_endings"] == 0
    build(world, C, wonder=3)
    assert tallies(world) == {
        "wonders_begun": 1,
        "wonder_levels_rammed": 1,
        "wonders_captured": 1,
        "wonder_endings": 1,
        "loyalty_lowered": 1,
    }


def test_trade_words_and_protection_are_tallied_over_all_seats():
    overrides = rules.SHIPMENTS | rules.MARKET | rules.WORDS | {"game.protection_seconds": 999}
    world = tiny_world(overrides)
    for home, amount in ((A, 150), (B, 20)):
        give(world, Ship(city=home, target=C, cargo={"wood": amount}))
        give(world, Say(city=home, word="peace", to=C))
    give(world, Trade(city=C, give="wood", receive="iron", amount=100))
    assert tallies(world) == {
        "shipments_sent": 2,
        "resources_shipped": 170,
        "trades": 1,
        "words_said": 2,
        "protection_forfeited": 0,
    }


def test_a_report_tells_what_is_used_warns_of_what_is_not_and_compares_settings(tmp_path):
    # Random players raise the wonder, among the other buildings, and never ally or talk.
    overrides = rules.ALLIANCES | rules.WONDER | rules.WORDS | {"ending.steps": 150}
    options = {"agents": ["<b>=random", "idle"], "workers": 1, "out": tmp_path}
    vary = {"game.buildings.wonder.max_level": [1, 3]}
    report = fiefdom.balance(SCENARIO, 8, vary=vary, overrides=overrides, **options)
    first, second = json.loads((tmp_path / "balance.json").read_text())["report"]["variants"]
    rows = {row["name"]: row for row in first["politics"]}
    assert {row["mechanic"] for row in first["politics"]} == {"alliances", "wonder", "words"}
    share = next(row["share"] for row in first["endings"] if row["ending"] == "wonder")
    assert rows["wonders_begun"]["share_of_games"] == pytest.approx(share)  # its one level wins
    assert rows["wonder_endings"]["mean"] == pytest.approx(share)
    assert rows["wonder_endings"]["by_agent"][0] > rows["wonder_endings"]["by_agent"][1] == 0
    used, unused = (one for one in report.variants[0].findings if one.topic == "politics")
    assert f"{share:.1%} of games ended by a wonder" in used.text
    assert (used.warning, unused.warning) == (False, True)
    assert unused.text == "In 12 games, these rules never came into play: alliances, words."
    assert [row["measure"] for row in second["differences"] if "wonders_b" in row["of"]] == [
        "politics"
    ]
    page = (tmp_path / "balance.html").read_text("utf-8")
    assert page.count("<h2>Politics</h2>") == 2
    assert "<bdi>the wonders begun</bdi>" in page
    assert 'data-label="<b>"' not in page
    assert 'data-label="&lt;b&gt;"' in page.partition("<h2>Politics")[2].partition("</section")[0]


def test_a_report_on_a_game_without_politics_has_no_word_of_it(tmp_path):
    fiefdom.balance(REALMS, 2, agents=["idle"], workers=1, out=tmp_path)
    report = json.dumps(json.loads((tmp_path / "balance.json").read_text())["report"])
    assert "politics" not in (report + (tmp_path / "balance.html").read_text("utf-8")).lower()


def test_what_seldom_happens_does_not_read_as_never():
    words = [tally_in_words("betrayals", value) for value in (0, 0.001, 1.5)]
    assert words == ["0.00 betrayals", "<0.01 betrayals", "1.50 betrayals"]
