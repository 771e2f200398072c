"""The page shows what the engine had, and can be worked by mouse, keys and fingers."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support.pages import listed, place, skirmish, staged

import fiefdom
from fiefdom.engine.game import history
from fiefdom.engine.state.codes import Happening
from fiefdom.viewer.page import render as page
from fiefdom.viewer.page import tables as page_tables
from fiefdom.viewer.page.packing import pack
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.recorder import AgentName, record

pytestmark = pytest.mark.slow

STEP = 400
CAMERA = "[page.map.camera.x, page.map.camera.y, page.map.camera.scale]"
SHORT = {"ending.steps": 12}


@pytest.fixture(scope="module")
def world():
    return skirmish().world(STEP)


def step_shown(tab):
    return int(re.fullmatch(r"Step (\d+) of \d+", tab.text("#step"))[1])


def check_stock_and_troops(tab, city):
    stock = {row[0]: row[2] for row in tab.rows(".stock tr")}
    assert stock.pop("population", "0 / 0") == f"{city.population:,} / {city.housing:,}"
    assert stock == {name: f"{n:,} / {city.storage[name]:,}" for name, n in city.stock.items()}
    rows = tab.rows(".troops tbody tr")
    for column, troops in enumerate((city.garrison, city.guests, city.away), 1):
        shown = {row[0].replace(" ", "_"): row[column] for row in rows if row[column].isdigit()}
        assert shown == {unit: str(count) for unit, count in troops.items()}


def test_dragging_the_scrubber_shows_the_standings_of_that_step(show):
    tab = show(skirmish().replay)
    assert step_shown(tab) == 0
    box, mouse = tab.page.locator("#scrubber").bounding_box(), tab.page.mouse
    mouse.move(box["x"] + 7, box["y"] + 35)
    mouse.down()
    mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 35, steps=3)
    mouse.up()
    step = step_shown(tab)
    assert step == pytest.approx(0.75 * 500, abs=6)
    standings = skirmish().world(step).standings()
    expected = {one.player: [str(one.cities), str(one.points)] for one in standings if one.cities}
    rows = tab.rows("#standings .standing:not(.out)")
    assert {int(row[0][1]): row[1:3] for row in rows} == expected
    assert tab.text("#alive") == f"{len(expected)} of 8 alive"


def test_a_click_on_a_city_opens_its_stock_troops_buildings_and_queues(show, world):
    tab = show(skirmish().replay, f"step={STEP}")
    cities = world.cities()
    busy = [city for city in cities if city.build_queue or city.training_queue or city.guests]
    assert any(city.build_queue for city in busy)
    for city in [*busy[:6], next(city for city in cities if city.event)]:
        tab.page.mouse.click(*tab.point_at(city.place))
        assert tab.text("#panel h2").endswith(f"at {place(city.place)}")
        check_stock_and_troops(tab, city)
        levels = {row[0].replace(" ", "_"): int(row[2]) for row in tab.rows(".buildings tr")}
        assert levels == city.levels
        verbs = {1: "Upgrading", -1: "Downgrading"}
        queued = [f"{verbs[job.change]} {job.building}" for job in city.build_queue]
        queued += [f"Training {batch.count} {batch.unit}" for batch in city.training_queue]
        assert [row[0] for row in tab.rows(".queues tr")] == [x.replace("_", " ") for x in queued]


def test_armies_stand_as_far_along_their_routes_as_the_time_says(show, world):
    tab = show(skirmish().replay, f"step={STEP}")
    [sent, *_] = [
        entry
        for entry in world.journal
        if entry.kind == "attack_sent" and entry.amount > world.second + 10
    ]
    for time in (STEP, STEP + 0.5):
        done = (time * 10 - sent.second) / (sent.amount - sent.second)
        where = np.add(sent.place, done * np.subtract(sent.other_place, sent.place)) + 0.5
        drawn = tab.read(
            "time => placeArmies(page.map.camera, time).map(a => page.map.camera.under(a.x, a.y))",
            time,
        )
        assert sum(np.allclose(spot, where) for spot in drawn) == 1
    walking = [army for army in world.armies() if army.mission != "stationed"]
    assert tab.read("placeArmies(page.map.camera, store.time).length") == len(walking)


def test_each_kind_of_order_is_put_into_words(show):
    ann, bob, cy = (place(staged().world(0).view(seat).city.place) for seat in range(3))
    tab = show(staged().replay, "step=99999&player=0&tab=orders", size=(1280, 900))
    assert tab.texts("#entries .what")[::-1] == [
        f"#0 Ann at {ann} {words}"
        for words in (
            "upgrades market to level 1",
            "upgrades wall to level 1",
            "upgrades wall to level 2",
            "downgrades wall to level 1",
            "exchanges 100 wood for 50 iron",
            "founds a city at (0, 0)",
            "trains 3 spear",
            f"sends 3 spear to support #2 Cy at {cy}",
            f"recalls 3 spear from {cy}",
            "trains 2 scout",
            f"attacks #1 Bob at {bob} with 2 scout",
        )
    ]


def test_the_story_tells_the_turning_points_and_the_totals_agree_with_the_counters(show):
    played = staged()
    tab, ann = show(played.replay, "step=99999"), place(played.world(0).view(0).city.place)
    [capture] = [entry for entry in played.end.journal if entry.kind == "captured"]
    step = played.step_of(capture.second)
    story = [line.split(" Dead:")[0] for line in tab.texts("#entries .entry")]
    assert f"{step} #1 Bob captures {ann} from #0 Ann" in story
    assert any(line.endswith(f"#1 Bob is beaten by #0 Ann at {ann}") for line in story)
    totals = {row[0]: row[1:] for row in tab.rows(".totals tbody tr")}
    for seat in (0, 1):
        counters = played.end.counters(seat)
        killed = counters["killed_attacking"] + counters["killed_defending"]
        assert totals["Troops killed"][seat] == str(killed)
        assert totals["Attacks sent"][seat] == str(counters["attacks_sent"])
        assert totals["Loot taken"][seat] == f"{counters['resources_looted']:,}"
    tab.click("#entries .entry:has-text('captures')")
    assert step_shown(tab) == step
    assert tab.text("#panel h2") == f"#1 Bob captures {ann} from #0 Ann"


def test_keys_step_jump_play_and_explain_themselves(show):
    tab = show(skirmish().replay, "step=100")
    tab.press("ArrowRight", "Shift+ArrowRight", "ArrowLeft", "ArrowLeft")
    assert step_shown(tab) == 109
    tab.press("]")
    assert step_shown(tab) == tab.read("knownMoments().find(moment => moment.step > 109).step")
    tab.press("End", "Shift+ArrowLeft", ".", ".", " ")
    tab.page.locator("body[data-step='500']").wait_for()
    assert tab.read("[store.playing, byId('speed').value]") == [False, "50"]
    tab.press("?")
    assert "play or pause" in tab.text("dialog[open]")
    tab.press("Escape", "Home")
    assert step_shown(tab) == 0


def test_the_map_follows_a_drag_the_wheel_keys_and_a_pinch(show):
    tab = show(skirmish().replay)
    mouse, fitted, (left, top) = tab.page.mouse, tab.read(CAMERA), tab.point_at((9, 6))
    mouse.move(left, top)
    mouse.wheel(0, -300)
    assert tab.read(CAMERA)[2] > 1.5 * fitted[2]
    assert tab.point_at((9, 6)) == pytest.approx([left, top], abs=2)
    mouse.down()
    mouse.move(left + 40, top + 30)
    mouse.up()
    tab.press("d")
    assert tab.point_at((9, 6)) == pytest.approx([left + 40 - 80, top + 30], abs=2)
    tab.press("0")
    assert tab.read(CAMERA) == fitted
    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, spread in (("touchStart", 50), ("touchMove", 100), ("touchEnd", 0)):
        fingers = [{"x": left + way * spread, "y": top} for way in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert tab.read(CAMERA)[2] == pytest.approx(2 * fitted[2], rel=0.02)


def test_the_address_brings_back_the_step_view_and_selection(show):
    tab = show(skirmish().replay, f"step={STEP}")
    tab.page.select_option("#viewer", "1")
    tab.click("[data-tab=battles]")
    tab.click("#entries .entry")
    tab.page.wait_for_url(re.compile(rf"#step={STEP}&view=1&tile=\d+,\d+&report=\d+&tab=battles$"))
    before = tab.texts("#panel, #overview, #time")
    tab.page.reload()
    assert tab.texts("#panel, #overview, #time") == before
    tab.go("step=1e3&view=8&player=-1&tile=99,0&report=999999&tab=constructor")
    assert tab.read("[store.step, store.viewer, store.chosen, store.tile]") == [0, -1, -1, -1]
    assert "has not been fought" in tab.text("#panel")


def test_the_address_follows_a_game_while_it_plays(show):
    tab = show(skirmish().replay)
    tab.press(",", ",", " ")
    tab.page.wait_for_url(re.compile(r"#step=[1-9]"))
    assert tab.read("store.playing")


def test_a_tap_shows_each_tip_that_pointing_does(show, world):
    tab, city = show(skirmish().replay, f"step={STEP}", size=(390, 800)), world.cities()[0]

    def tip_after_tap(selector):
        tab.read("null")
        tab.page.locator(selector).first.tap()
        return " ".join(tab.texts("#tip:not([hidden])"))

    tab.page.touchscreen.tap(*tab.point_at(city.place))
    assert place(city.place) in tab.text("#tip:not([hidden])")
    assert tip_after_tap("#chart-points canvas").startswith("Step 2")
    assert tip_after_tap("#standings .name").endswith("rule-v0")
    assert tip_after_tap("#scrubber")
    assert not tip_after_tap("[data-tab=story]")


class FakePolicy(AgentName):
    """Likes the last legal actions best, and values a state ever lower."""

    def review(self, observations, masks, memory=None):
        weights = masks * np.arange(1, masks.shape[1] + 1)
        values = observations["observation"][:, 0] - 1  # the time that is left
        return weights / weights.sum(axis=1, keepdims=True), values, None


def test_a_policy_shows_its_likeliest_actions_and_value(show):
    played = fiefdom.match(["idle", "random"], "duel", 0, overrides=SHORT, replay=True)
    policy, log = FakePolicy("deep", "deep"), ActionLog.of(played.world)
    tab = show(record(log, [policy, AgentName("b", "b")]), "step=5&tab=policy")
    world = log.start()
    next(_ for _ in log.play(world) if world.second == 300)
    features, mask = world.observe(0)[None], world.action_mask(0)[None]
    [chances], [value], _ = policy.review({"observation": features}, mask)
    best = [*np.argsort(-chances)[:5], 0]  # it waited, which was not among its likeliest
    expected = [(world.action_names[action], f"{chances[action]:.1%}") for action in best]
    assert [(row[0].split()[0], row[2]) for row in tab.rows(".choices tbody tr")] == expected
    assert tab.text(".taken") == "wait"
    shown = f"{value:+.2f}".replace("-", "\N{MINUS SIGN}")
    assert tab.texts(".estimate b, #chart-value:not([hidden]) b") == [shown, shown]
    tab.press("1")
    assert "#0 deep has its steepest fall in value From" in tab.text("#entries")
    tab.go("step=5&tab=policy&view=1")
    assert tab.texts(".choices, #chart-value:not([hidden])") == []


def test_a_long_game_says_how_old_its_details_are_and_keeps_them_at_a_capture(show, monkeypatch):
    played = staged()
    monkeypatch.setattr(page_tables, "MOST_DETAIL_ROWS", 70)
    every, tab = page_tables.detail_every(played.replay), show(played.replay)
    [taken] = [entry for entry in played.end.journal if entry.kind == "captured"]
    step = played.step_of(taken.second)
    assert 0 < step % every < every - 1
    for shown, kept in ((step - 1, step - step % every), (step + 1, step)):
        tab.go(f"step={shown}&tab=city&tile={taken.place[0]},{taken.place[1]}")
        assert shown == kept or f"as of step {kept}." in tab.text("#panel")
        city = next(city for city in played.world(kept).cities() if city.place == taken.place)
        check_stock_and_troops(tab, city)


def test_names_stay_text_and_a_masked_action_is_shown(show):
    class Stubborn:
        def act(self, observation, action_mask):
            return "train:lord:1"

    markup = "</script><img src=x onerror=alert(1)>$style"
    overrides = SHORT | {
        "name": markup,
        "game.nations": {"kingdom": None, "<b>x</b>": {"icon": "<hr>"}},
    }
    played = fiefdom.match([Stubborn(), "idle"], "duel", 0, overrides=overrides, replay=True)
    replay = record(ActionLog.of(played.world), [AgentName(markup, markup)] * 2)
    tab = show(replay, "step=3&player=0&tab=orders")
    assert tab.text(".entry.now .what").endswith("tries train:lord:1, which is masked, and waits")
    tab.press("c")
    assert tab.texts("#panel h2 bdi, #standings bdi") == [markup] * 3
    assert tab.text("#panel .facts").startswith("<b>x</b>")
    assert tab.read("document.title").startswith(markup)
    assert tab.texts("img, hr, .facts b") == []


@pytest.mark.parametrize(("par", "verb"), [(1, "beats"), (99_999, "misses")])
def test_a_game_with_a_goal_is_told_by_its_score_and_not_by_points(show, par, verb):
    played = fiefdom.match(
        ["random", "idle"], "drill-raid", 1, overrides={"goal.par": par}, replay=True
    )
    tab, loot = show(played.replay, "step=999"), played.world.counters(0)["resources_looted"]
    assert tab.text("#result") == f"#0 random {verb} par: loot {loot:,}, against {par:,}"
    assert tab.texts("#chart-goal:not([hidden]) b") == [f"{loot:,}"]
    tab.read("byId('entries').scrollTop = 0")
    assert ("passes par" in tab.text("#entries")) == (verb == "beats")
    tab.go("step=999&view=1")
    assert tab.texts("#chart-goal:not([hidden]), #result") == ["The game is over"]


def test_107_players_fit_a_phone_and_only_the_rows_in_sight_are_built(show):
    played = fiefdom.match("random", "barbarians", 0, overrides={"ending.steps": 40}, replay=True)
    tab = show(played.replay, "step=40&tab=orders", size=(360, 740))
    assert tab.read("document.documentElement.scrollWidth") == 360
    assert 0 < len(tab.texts("#standings .standing")) <= 10
    tab.read("byId('standings').scrollTop = 1e6")
    last = min(played.world.standings(), key=lambda one: (one.points, -one.player))
    tab.page.locator(f".standing[data-seat='{last.player}']").wait_for()


def test_a_game_cut_short_at_its_start_with_an_unreadable_scenario_still_opens(show):
    log = replace(ActionLog.of(skirmish().end), transcript=np.zeros(0, np.int16))
    replay = record(log, [AgentName("a", "a")] * 8)
    header = replay.header.model_copy(update={"scenario": {"game": {"units": [7]}}})
    tab = show(replace(replay, header=header))
    tab.press("c", "3", "4", "5", "1", "]", " ")
    assert tab.text("#result") == "The recording stops at step 0"


def test_an_order_or_a_mission_that_the_page_has_no_words_for_is_still_told(show, monkeypatch):
    wording = "{player} at {place} pays {amount} for {troops}"
    monkeypatch.setitem(history.WORDING, Happening.TRAINING_ORDERED, wording)
    tab = show(staged().replay, "step=999")
    orders = "Array.from(store.view.allOrders(NONE), at => store.view.order(at))"
    told = tab.read(f"{orders}.map(order => words(el('p', orderWords(order))))")
    trained = next(entry for entry in staged().end.journal if entry.kind == "training_ordered")
    assert f"pays {trained.amount} for {listed(trained.troops)}" in told
    # A field of the journal's wording that the page does not know would raise here.
    each = """order => Object.keys(game.wording).map(kind => {
      game.wording[kind].subjects?.push("one more");
      return journalWords({ ...order, kind, subject: 0 });
    }).length"""
    assert tab.read(each, tab.read(f"{orders}[0]")) == len(page_tables.ORDERS)
    army = "{ owner: 0, home: 0, target: 1, mission: 99, arrival: 1e6, troops: [], loot: [] }"
    tab.read("game.missions.trade_run = 99")
    assert "from (0, 0) to (1, 0) (trade run)" in tab.read(f"words(el('p', armyWords({army})))")


def test_a_damaged_page_says_so(show):
    text = page.render_page(skirmish().replay)
    middle = text.index('id="replay"') + 5000
    tab = show(text[:middle] + text[middle + 400 :])
    tab.page.get_by_text("This page is damaged").wait_for()
    tab.page.wait_for_timeout(20)
    assert len(tab.complaints) == 1
    tab.complaints.clear()


def test_numbers_reach_the_page_exactly(show):
    columns = {
        "step": np.array([0, 0, 0], np.int32),
        "edges": np.array([[-(2**15), 2**15, -(2**31)], [2**15 - 1, -1, 2**31], [0, 0, 0]]),
        "large": np.array([2**50, 2**50 + 1, -(2**50)]),
        "float": np.array([-0.1, 3e38, 1e-9], np.float32),
    }
    read = "async text => range(3).map(Table.prototype.row, (await unpack(text)).tables.one)"
    rows = show(staged().replay).read(read, pack({}, {"one": columns}))
    for name, values in columns.items():
        assert [row[name] for row in rows] == values.tolist()


def test_every_file_of_the_page_is_used():
    assert {*page.WEB.rglob("*.*")} == {*page.SCRIPTS, *page.STYLES, page.WEB / "page.html"}
