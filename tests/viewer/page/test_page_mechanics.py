"""The page shows research, raids, teams, attendance and terrain, and keeps them under the fog."""

import numpy as np
import pytest
from support.pages import place
from support.showcases import showcase

from fiefdom.engine.state.codes import Happening

pytestmark = pytest.mark.slow

SCENE = """{
  cities: store.scene.cities.map(c => [game.x(c.tile), game.y(c.tile)]),
  incoming: store.scene.incoming.map(a => [a.arrival, game.x(a.target), game.y(a.target)]),
  terrain: range(game.map_size ** 2).filter(tile => store.scene.land?.at(tile))
    .map(tile => [game.x(tile), game.y(tile), store.scene.land.at(tile).name]),
  alive: [store.scene.alive],
}"""
# Each walking army's ends, and the tile under it.
ARMIES = """placeArmies(page.map.camera, store.time).map(({ army, x, y }) =>
  [army.home, army.target, game.tileUnder(...page.map.camera.under(x, y))]
    .map(tile => [game.x(tile), game.y(tile)]))"""
PIXEL = """([x, y]) => {
  const [left, top] = page.map.camera.centre(game.tileAt(x, y));
  const aside = 0.35 * page.map.camera.scale;
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy.drawImage(byId("ground"), -Math.round(left + aside), -Math.round(top));
  return [...copy.getImageData(0, 0, 1, 1).data];
}"""


def story(tab):
    return tab.read("knownMoments().map(({ words: told }) => words(el('p', told())))")


@pytest.mark.parametrize("name", ["allies", "pioneers"])
def test_a_players_map_is_what_their_team_sees_past_the_terrain(show, name):
    played = showcase(name)
    tab = show(played.replay)
    for step, players in ((0, [2]), (30, range(played.end.scenario.players))):
        for player in players:
            tab.go(f"step={step}&view={player}")
            known = played.worlds[step].knowledge(player)
            expected = {
                "cities": [[*city.place] for city in (*known.cities, *known.allies, *known.rivals)],
                "incoming": [[attack.arrival_second, *attack.target] for attack in known.incoming],
                "terrain": [[*where, kind] for where, kind in known.terrain.items()],
                "alive": [known.players_alive],
            }
            for part, shown in tab.read(SCENE).items():
                assert sorted(shown) == sorted(expected[part]), (step, player, part)


def test_research_upkeep_and_raids_are_told_and_a_rivals_research_is_hidden(show):
    played = showcase("scholars")
    city = next(one for one in played.worlds[30].cities() if one.study and one.technologies)
    address = "step=30&tab=city&tile={},{}".format(*city.place)
    tab = show(played.replay, address)
    assert tab.texts(".technologies li") == list(city.technologies)
    assert tab.rows(".queues tr")[-1][0] == f"Researching {city.study.technology}"
    assert tab.text(".upkeep").startswith("After upkeep of")
    assert f"#{city.owner} a learns steel" in story(tab)
    journal = played.replay.tables["journal"]
    orders = tab.read("Array.from(store.view.allOrders(NONE), at => store.view.order(at))")
    raids = sum(order["raid"] for order in orders)
    assert 0 < raids < np.count_nonzero(journal["kind"] == Happening.ATTACK_SENT)
    tab.go(f"{address}&view={(city.owner + 1) % 3}")
    assert tab.texts(".technologies, .queues, .upkeep") == []
    assert f"#{city.owner} a learns steel" not in story(tab)


def test_the_table_goes_by_team_and_says_who_is_absent(show):
    played = showcase("allies")
    tab = show(played.replay, "step=0")
    assert tab.text("#alive") == "3 alive, 1 to join"
    assert tab.rows('.standing[data-seat="3"]')[0][-1] == "to join"
    tab.go("step=30")
    standings = played.worlds[30].standings()
    totals = {
        f"Team {n}": str(sum(one.points for one in standings if one.team == n)) for n in (0, 1)
    }
    assert {row[0]: row[2] for row in tab.rows(".standing.team")} == totals
    start = next(one for one in played.end.journal if (one.kind, one.player) == ("started", 3))
    assert {"#1 a goes inactive", f"#3 a joins at {place(start.place)}"} <= set(story(tab))
    winner = next(one.team for one in played.end.standings() if one.rank == 1)
    assert tab.text("#result").startswith(f"Team {winner} wins")
    assert "inactive" in tab.text("#standings")
    ally = played.worlds[30].knowledge(0).allies[0]
    tab.go("step=30&view=0&tab=city&tile={},{}".format(*ally.place))
    assert tab.text(".ally") == f"Its troops have a population of {ally.troop_population}."
    assert "inactive" not in tab.text("#standings") + tab.text("#panel")


def test_land_appears_as_the_map_grows_and_armies_keep_to_their_paths(show):
    played = showcase("pioneers")
    first, atlas = played.worlds[0].atlas(), played.end.atlas()
    y, x = np.argwhere((atlas.ground == 3) & (first.ground == 0))[0].tolist()
    tab = show(played.replay, "step=0")
    assert tab.texts("#legend li") == ["# plain", "# wood", "# lake"]
    assert (tab.read(PIXEL, [x, y])[3], tab.tip_at((x, y))) == (0, [])
    tab.go("step=40")
    assert tab.read(PIXEL, [x, y])[3] == 255
    assert tab.tip_at((x, y)) == [f"({x}, {y}) lake impassable"]
    assert "The map closes: nobody else can join" in story(tab)
    armies = [[tuple(where) for where in army] for army in tab.read(ARMIES)]
    assert any(here not in (home, target) for home, target, here in armies)
    assert all(here in atlas.path(home, target) for home, target, here in armies)


def test_new_land_is_told_and_marked_for_a_while(show):
    replay = showcase("pioneers").replay
    land = replay.tables["land"]
    step = int(land["step"][land["step"] > 0][0])
    new = np.argwhere(replay.ground(step) != replay.ground(step - 1))[:, ::-1].tolist()
    tab = show(replay, f"step={step}")
    assert f"The map grows by {len(new)} tiles" in story(tab)
    assert tab.tip_at(new[0])[-1] == f"New land, since step {step}"
    mark = PIXEL.replace('"ground"', '"map"')
    assert tab.read(mark, new[0])[3] > 0
    tab.go(f"step={step + 20}")
    assert tab.read(mark, new[0])[3] == 0
    tab.page.locator("#legend li").last.tap()
    assert tab.text("#tip:not([hidden])") == "lake impassable"
