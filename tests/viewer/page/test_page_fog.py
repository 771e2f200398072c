"""A player's view of the page holds all that the engine says they know, and nothing else."""

from dataclasses import replace

import numpy as np
import pytest
from support import tiny
from support.pages import flooded, listed, place, skirmish, staged
from support.recordings import replay_of, transcribed

import fiefdom
from fiefdom.engine.state.codes import Happening

pytestmark = pytest.mark.slow

STEP = 400
SPREAD = {
    "game": tiny.GAME | {"terrain": {"plain": {"symbol": "."}}},
    "map": {"drawing": ("." * 15 + "\n") * 15, "starts": [[5, 0], [5, 1], [12, 0]]},
}
SCENE = """{
  cities: store.scene.cities.map(c => [game.x(c.tile), game.y(c.tile), c.owner, c.points]),
  armies: store.scene.armies.map(a => [game.x(a.target), game.y(a.target), sum(a.troops)]),
  incoming: store.scene.incoming.map(a => [a.arrival, game.x(a.home), game.y(a.home)]),
  reports: [...store.view.reports(store.step)].map(at => store.view.report(at).second),
}"""
MARKUP = "[...document.querySelectorAll('header, aside')].map(part => part.innerHTML)"
# Every canvas, and every tooltip of the map, the charts and the scrubber.
EVERYTHING = """() => {
  const seen = [];
  for (const target of document.querySelectorAll("#map, #scrubber, .plot canvas")) {
    const { left, top, width, height } = target.getBoundingClientRect();
    for (let x = 0; x < width; x += 17) {
      for (let y = 8; y < (target.id === "map" ? height : 9); y += 17) {
        const event = { offsetX: x, offsetY: y, clientX: left + x, clientY: top + y };
        target.onpointermove(event);
        if (!byId("tip").hidden) seen.push(words(byId("tip")));
      }
    }
  }
  const pictures = [...document.querySelectorAll("canvas")].map(one => one.toDataURL());
  return [...seen, ...pictures];
}"""


@pytest.fixture(scope="module")
def world():
    return skirmish().world(STEP)


@pytest.fixture(scope="module")
def known(world):
    """What the player with the most going on knows."""
    everyone = map(world.knowledge, range(8))
    return next(one for one in everyone if one.incoming and one.armies and one.reports)


@pytest.mark.parametrize("step", [0, 500])
def test_each_players_map_and_reports_are_their_knowledge(show, step):
    tab, world = show(skirmish().replay), skirmish().world(step)
    for player in range(8):
        tab.go(f"step={step}&view={player}")
        known = world.knowledge(player)
        cities = (*known.cities, *known.rivals, *known.events)
        expected = {
            "cities": [[*c.place, -1 if c.event else c.owner, c.points] for c in cities],
            "armies": [[*army.target, sum(army.troops.values())] for army in known.armies],
            "incoming": [[attack.arrival_second, *attack.source] for attack in known.incoming],
            "reports": [report.second for report in known.reports],
        }
        for name, shown in tab.read(SCENE).items():
            assert sorted(shown) == sorted(expected[name]), (player, name)


def test_switching_to_a_player_hides_far_cities_and_the_inside_of_near_ones(show, world, known):
    tab = show(skirmish().replay, f"step={STEP}")
    seen = {city.place for city in (*known.cities, *known.rivals)}
    far = next(city for city in world.cities() if city.points and city.place not in seen)
    near = known.rivals[0]
    assert tab.tip_at(far.place)[0].endswith(f"{far.nation}, {far.points} points")
    tab.page.select_option("#viewer", str(known.player))
    assert not any("points" in line for line in tab.tip_at(far.place))
    tab.page.mouse.click(*tab.point_at(near.place))
    assert tab.text("#panel .facts") == f"{near.nation} · {near.points} points"
    assert tab.texts(".stock, .troops, .buildings, .queues") == []
    owners = {city.owner for city in (*known.cities, *known.rivals)}
    assert {int(row[0][1]) for row in tab.rows("#standings .standing")} == owners


def test_without_fog_a_player_sees_inside_every_city_but_only_their_own_orders(show):
    overrides = {"fog": False, "game.sight": 1, "ending.steps": 60}
    match = fiefdom.match("rule", "duel", 1, overrides=overrides, replay=True)
    x, y = match.world.view(1).city.place
    tab = show(match.replay, f"step=60&view=0&tab=city&tile={x},{y}")
    assert len(tab.read(SCENE)["cities"]) == len(match.world.cities())
    assert len(tab.texts(".stock, .buildings")) == 2
    givers = tab.read("[...store.view.allOrders()].map(at => store.view.order(at).player)")
    assert set(givers) == {0}


def test_an_attack_on_a_hostile_city_out_of_sight_does_not_name_its_owner(show):
    overrides = {"game.sight": 4, "slots.hostile": 1}
    world = transcribed(fiefdom.load_scenario(tiny.SCENARIO | SPREAD, overrides), 0)
    home, _, far = (world.view(player).city.place for player in range(3))
    tiny.found(world, far, (8, 0))
    tiny.attack(world, far, home, axe=1)
    tiny.attack(world, home, far, axe=1)
    named = "store.view.order(store.view.allOrders(0).at(-1)).other_player"
    tab = show(replay_of(world), "step=999")
    assert tab.read(named) == 2
    tab.go("step=999&view=0")
    assert tab.read(named) == -1


def test_a_report_tells_what_its_reader_learned(show):
    tab, kinds = show(staged().replay), set()
    for player in range(3):
        for age, report in enumerate(reversed(staged().end.knowledge(player).reports)):
            kinds.add((report.side, report.defenders is None))
            tab.go(f"step=99999&view={player}&tab=battles")
            tab.read("age => document.querySelectorAll('#entries .entry')[age].click()", age)
            check_report(tab, report)
    assert len(kinds) == 4  # a defender, a supporter, and attackers who did and did not come back


def test_a_report_that_was_pushed_out_unread_is_in_the_whole_view_alone(show):
    tab, [held] = show(flooded().replay, "step=999&tab=battles"), flooded().end.knowledge(1).reports
    assert len(tab.texts("#entries .entry")) == 3
    tab.go("step=999&view=1")
    assert dict(tab.rows(".totals tbody tr"))["Lost to raids"] == str(held.loot["gold"])
    assert tab.read("store.view.allReports().length") == 1


def test_a_scouted_city_shows_what_was_seen_and_when(show):
    [report, *_] = staged().end.knowledge(0).reports
    x, y = report.target
    tab = show(staged().replay, f"step=99999&view=0&tab=city&tile={x},{y}")
    assert tab.texts("#panel h3")[0].startswith(
        f"Last seen at step {staged().step_of(report.second)},"
    )
    assert dict(tab.rows(".intel tr"))["Stock"] == listed(report.stock_left)


def check_report(tab, report):
    assert place(report.target) in tab.text("#panel h2")
    for side in ("attackers", "defenders"):
        fought, lost = getattr(report, side) or {}, getattr(report, f"{side}_lost")
        expected = [
            [unit.replace("_", " "), "", str(count), str(lost.get(unit, 0))]
            for unit, count in fought.items()
        ]
        assert tab.rows(f".{side} tbody tr") == expected
    aftermath = dict(tab.rows(".aftermath tr"))
    if report.wall_before is None:
        assert aftermath == {}
        return
    assert aftermath["Wall"].startswith(f"level {report.wall_before}")
    assert aftermath["Loot"] == (listed(report.loot) or "nothing")
    left = report.stock_left and (listed(report.stock_left) or "nothing")
    assert aftermath.get("Stock left") == left


def forged(replay, known):
    """The replay with all that the viewer does not know at STEP changed, the future too."""
    size = replay.header.map_size
    own, seen = (
        [y * size + x for x, y in (city.place for city in cities)]
        for cities in (known.cities, (*known.cities, *known.rivals, *known.events))
    )
    tables = {name: rows.copy() for name, rows in replay.tables.items()}

    def change(name, known_rows, *columns):
        rows = tables[name]
        unknown = ~known_rows(rows) | (rows["step"] > STEP + (name == "journal"))
        for column in columns:
            rows[column][unknown] += 3

    def at(tiles):
        return lambda rows: np.isin(rows["tile"], tiles)

    def of_viewer(rows):
        return rows["player"] == known.player

    change("cities", at(seen), "points")
    change("buildings", at(own), "levels", "income", "storage")
    change("stocks", at(own), "stock")
    change("garrisons", at(own), "garrison", "guests", "away")
    change("jobs", at(own), "finish_second")
    change("batches", at(own), "count")
    change(
        "armies", lambda rows: rows["owner"] == known.player, "troops", "loot", "departure_second"
    )
    change("standings", of_viewer, "points", "income", "army")
    change("reports", of_viewer, "attackers_lost", "defenders_lost", "defenders", "loot")
    change("journal", of_viewer, "amount", "troops")
    journal, cities = tables["journal"], tables["cities"]
    journal["kind"][(journal["kind"] == Happening.UPGRADED) & ~of_viewer(journal)] = (
        Happening.FOUNDED
    )
    hidden = ~np.isin(cities["tile"], seen) & (cities["owner"] == -1)
    tables["cities"] = cities[~hidden]
    players = [seat.model_copy(update={"rank": 9 - seat.rank}) for seat in replay.header.players]
    return replace(
        replay, header=replay.header.model_copy(update={"players": players}), tables=tables
    )


def test_nothing_that_a_player_does_not_know_changes_their_page(show, world, known):
    replay = skirmish().replay
    places = [city.place for city in world.cities() if city.owner is not None][::3]
    places += [known.incoming[0].target, known.rivals[0].place]
    addresses = [f"tab={tab}&player=3" for tab in ("story", "battles", "orders", "policy")]
    addresses += [f"tab=city&tile={x},{y}" for x, y in places]
    addresses += [f"report={index}" for index in range(0, len(replay.tables["reports"]), 400)]

    def look(replay):
        tab = show(replay, f"step={STEP}&view={known.player}")
        sights = tab.read(EVERYTHING)
        for address in addresses:
            tab.go(f"step={STEP}&view={known.player}&{address}")
            sights.append(tab.read(MARKUP))
        tab.go(f"step={STEP}")
        return sights, tab.text("#overview")

    (true, true_world), (false, false_world) = look(replay), look(forged(replay, known))
    assert true == false
    assert true_world != false_world
