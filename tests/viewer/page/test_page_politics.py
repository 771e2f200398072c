"""The page shows politics, and to a player only what they know of it."""

from dataclasses import replace

import pytest
from support.pages import intrigue
from support.recordings import brawl_replay
from support.showcases import showcase

pytestmark = pytest.mark.slow

STORY = "knownMoments().map(({ words: told }) => words(el('p', told())))"
# What a view has at a step, for each [step, player].
KNOWN = """pairs => pairs.map(([step, viewer]) => {
  store.set({ time: step, viewer });
  const { scene, politics, view } = store;
  const at = tile => [game.x(tile), game.y(tile)];
  return {
    cities: scene.cities.map(city => at(city.tile)),
    incoming: scene.incoming.map(attack => at(attack.target)),
    allies: view.politics.alliesOf(viewer, step),
    league: scene.standings.map(row => [row.player, row.points, Number.isNaN(row.army)]),
    protected: [...politics.protection],
    shipments: view.politics.shipments(step).map(one => [...at(one.target), one.arrival]),
    loyalty: [...politics.loyalty].map(([tile, loyalty]) => [...at(tile), loyalty]),
  };
})"""
# Each bar of the timeline: its class, its first step and its length.
BARS = """[...document.querySelectorAll(".member .strip span")].map(({ style, className }) => {
  const steps = share => Math.round(parseFloat(share) * game.steps / 100);
  return [className, steps(style.left), steps(style.width)];
})"""


def dealings(tab):
    return tab.texts("#panel .entry .what")[::-1]


def test_the_story_tells_of_alliances_betrayals_and_wonders(show):
    tab = show(intrigue().replay, "step=999")
    told = [
        "#1 Bob allies with #0 Ann",
        "#3 Di begins a wonder at (8, 7)",
        "#1 Bob gives notice, to leave in 50s",
        "#1 Bob parts from #0 Ann",
        "#1 Bob betrays #0 Ann, attacking (2, 2)",
        "#2 Cy rams the wonder of #3 Di to level 1",
        "#2 Cy captures the wonder at (8, 7) from #3 Di",
        "#2 Cy finishes the wonder at (8, 7)",
        "#2 Cy wins by finishing a wonder",
    ]
    assert [line for line in tab.read(STORY) if line in told] == told
    tab.go("step=999&view=0")
    known = tab.read(STORY)
    assert [line for line in told if line not in known] == [told[4], told[5], told[8]]
    assert "The wonder of #3 Di at (8, 7) falls to level 1" in known


def test_a_players_view_follows_their_alliance_of_the_moment(show):
    played = showcase("courtiers")
    pairs = [[step, player] for step in played.worlds for player in range(5)]
    for (step, player), shown in zip(pairs, show(played.replay).read(KNOWN, pairs), strict=True):
        known = played.worlds[step].knowledge(player)
        politics, side = known.politics, (player, *known.politics.allies)
        expected = {
            "cities": [[*city.place] for city in (*known.cities, *known.allies, *known.rivals)],
            "incoming": [[*attack.target] for attack in known.incoming],
            "allies": politics.allies,
            "league": [[one.player, one.points, one.player not in side] for one in politics.league],
            "protected": map(list, politics.protected.items()),
            "shipments": [[*one.target, one.arrival_second] for one in politics.shipments],
            "loyalty": [[*home, left] for home, left in politics.loyalty.items() if left < 100],
        }
        for part, rows in shown.items():
            assert sorted(rows) == sorted(expected[part]), (step, player, part)


def test_a_player_has_only_the_dealings_that_they_took_part_in(show):
    tab = show(intrigue().replay, "step=10&tab=politics")
    invitation, alliance, to_allies, to_cy, delivery = dealings(tab)
    assert to_allies == "#1 Bob says help to their allies, about (8, 2)"
    assert to_cy == "#1 Bob says strike to #2 Cy, about (2, 2)"
    assert delivery == "#2 Cy receives 150 wood at (8, 2) from #0 Ann"
    for player, known in enumerate(
        [
            [invitation, alliance, "#1 Bob says help to #0 Ann, about (8, 2)"],
            [invitation, alliance, to_allies, to_cy],
            [alliance, "#1 Bob says strike to #2 Cy", delivery],  # who does not know Ann's city
            [alliance],
        ]
    ):
        tab.go(f"step=10&tab=politics&view={player}")
        assert dealings(tab) == known


def test_the_tab_has_the_wonders_the_prices_and_a_timeline_that_fits_a_phone(show):
    played = intrigue()
    tab = show(played.replay, "step=12&tab=politics", size=(360, 700))
    assert tab.rows(".wonders tr") == [["#3 Di", "(8, 7)", "", "2 of 3"]]
    prices = played.worlds[12].knowledge(0).politics.prices
    assert tab.rows(".prices tr") == [[name, "", f"{price:.2f}"] for name, price in prices.items()]
    assert tab.read(BARS) == [["", 2, 13], ["", 2, 9], ["notice", 11, 4]]
    assert tab.read("document.documentElement.scrollWidth") == 360
    tab.go("step=6&tab=politics&view=2")
    assert tab.read(BARS) == [["", 2, 4]] * 2  # a player does not see how long it will last


def test_merchants_move_on_the_map_and_cities_and_orders_tell_of_politics(show):
    tab = show(intrigue().replay, "step=8&tab=orders")
    shipment = tab.tip_at((6, 2))[0]  # four tiles in 40 seconds
    assert shipment == (
        "#0 Ann has 2 merchants going from (2, 2) to #2 Cy at (8, 2) with 150 wood, in 20s"
    )
    orders = tab.texts("#entries .what")
    assert "#2 Cy at (8, 2) trades 100 wood for 75 iron" in orders
    assert "#0 Ann at (2, 2) ships 150 wood to #2 Cy at (8, 2)" in orders
    assert "#1 Bob at (5, 2) says help to their allies, about (8, 2)" in orders
    tab.go("step=3&tab=city&tile=2,2&view=2")
    assert tab.texts("ul.politics li") == []
    tab.go("step=3&tab=city&tile=5,2&view=2")
    assert tab.texts("ul.politics li") == ["A Allied with #0 Ann", "Protection ends in 30s"]
    tab.go("step=43&tab=city&tile=8,7")
    assert "Loyalty 40 of 100" in tab.texts("ul.politics li")
    tab.go("step=43&tab=city&tile=8,7&view=2")
    assert tab.texts("ul.politics li") == ["Wonder at level 1 of 3"]
    assert dict(tab.rows(".intel tr"))["Loyalty"] == "40"


def test_a_word_stays_text(show):
    replay, markup = intrigue().replay, "<img src=x>"
    names = replay.header.names.model_copy(update={"words": [markup] * 3})
    header = replay.header.model_copy(update={"names": names})
    tab = show(replace(replay, header=header), "step=4&tab=politics")
    assert (tab.texts("#panel q"), tab.texts("img")) == ([markup] * 2, [])


def test_a_game_without_politics_has_no_such_tab(show):
    tab = show(brawl_replay(), "tab=politics")
    assert tab.texts("#tabs button") == ["Story", "City", "Battles", "Orders"]
    assert tab.text('#tabs [aria-selected="true"]') == "Story"
