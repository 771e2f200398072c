"""The browser's client, used as a person would. It may log no error and load nothing from afar."""

import re

import pytest
from playwright.sync_api import expect
from support.servers import PASSWORD, POLITICS, options, played, served

from fiefdom.server.serving import ServerOptions

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=f()>"
LAPTOP, PHONE = (1366, 768), (390, 780)


class Window:
    def __init__(self, page):
        self.page, self.screen = page, page.locator("#screen")

    def key(self, key):
        return self.page.locator(f'[data-key="{key}"]').last

    def press(self, words):
        self.screen.get_by_role("button", name=words, exact=True).last.click()

    def open(self, screen):
        self.page.locator(f'#screens [data-key="{screen}"]').click()
        expect(self.page.locator("body")).to_have_attribute("data-screen", screen)

    def pick(self, place):
        self.open("map")
        if self.page.evaluate("store.tile !== NONE"):
            self.press("\u2190 Neighbours")
        self.key("go.{},{}".format(*place)).click()

    def shows(self, words, where="#screen"):
        expect(self.page.locator(where)).to_contain_text(words)

    def fits(self):
        script = (
            "[document.documentElement, byId('screen')].every(e => e.scrollWidth <= e.clientWidth)"
        )
        return self.page.evaluate(script)


@pytest.fixture
def visit(browser):
    contexts, complaints = [], []

    def open_window(address, size=LAPTOP):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}))
        page, site = contexts[-1].new_page(), re.match(r"http://[^/]*", address)[0]
        unanswered = "Failed to load resource"
        page.on("console", lambda said: unanswered in said.text or complaints.append(said.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("request", lambda one: one.url.startswith(site) or complaints.append(one.url))
        page.goto(address)
        return Window(page)

    yield open_window
    for context in contexts:
        context.close()
    assert complaints == []


def test_a_duel_is_played_to_a_conquest_and_its_replay(visit, tmp_path):
    """A head start makes it short."""
    city = {"seat": 0, "levels": {"hall": 4, "barracks": 1, "farm": 3}, "troops": {"lord": 1}}
    rules = {"starting_cities": {"own": city}}
    with played(
        against=["idle"], seed=0, overrides=rules, replay=tmp_path / "won.replay"
    ) as server:
        you = visit(f"{server.url}/#token={server.person.token}")
        you.key("upgrade.mine").click()
        you.shows(re.compile("Upgrading .*mine"))
        assert "token" not in you.page.url
        you.page.locator(".segments").get_by_text("Train").click()
        you.key("train.axeman").fill("many")
        expect(you.key("do.train.axeman")).to_be_disabled()
        you.shows("Type how many")
        you.key("train.axeman").fill("7")
        you.key("do.train.axeman").click()
        you.shows("Training 6")
        while "7 at home" not in you.key("axeman").inner_text():
            you.page.keyboard.press("n")

        rival = server.person.state()["rivals"][0]["place"]
        spot = you.page.evaluate("at => app.map.camera.centre(tileOf(at))", rival)
        you.page.locator("#map").click(position={"x": spot[0], "y": spot[1]})
        you.press("all 7")
        you.press("all 1")
        you.shows("Arrives in")
        you.key("send").click()
        you.open("army")
        you.shows("Attacking")
        you.key("speed").select_option("600")
        you.key("pause").click()
        you.shows("Victory")
        with you.page.context.expect_page() as opened:
            you.screen.get_by_text("Watch the replay").click()
        expect(opened.value.locator("#result")).to_contain_text("Player wins by conquest")
    assert (tmp_path / "won.replay").exists()


def enter(window, name, city=""):
    window.key("entry.name").fill(name)
    window.key("entry.password").fill(PASSWORD)
    window.page.keyboard.press("Enter")
    window.screen.get_by_role("button", name="kingdom").click()
    window.key("join.city").fill(city)
    window.press("Found my city")
    window.shows("Nothing is under way")


def test_two_people_ally_write_attack_and_go_on_after_a_restart(visit, tmp_path):
    rules = POLITICS | {"game.buildings.barracks.start_level": 1, "game.march_speed": 100}
    rules |= {"game.buildings.command_centre.start_level": 1}
    with served(tmp_path, options("council", rules)) as server:
        ann = visit(f"{server.url}/#invitation={server.site.invitation}")
        bob = visit(server.url, PHONE)
        enter(ann, "Ann")
        enter(bob, MARKUP, MARKUP)
        bot, _, bobs = (server.game.world.view(seat).city.place for seat in range(3))

        def wait_for_turn(window):
            window.shows("at your next turn", "#toasts")
            server.play(2)

        server.play()
        ann.pick(bobs)
        ann.key("invite").click()
        wait_for_turn(ann)
        bob.shows("invites you into an alliance", "#toasts")
        bob.open("allies")
        bob.key("accept.1").click()
        wait_for_turn(bob)
        ann.open("allies")
        ann.shows(re.compile(f"Members.*Ann.*{re.escape(MARKUP)}"))

        bob.open("mail")
        bob.key("recipient").select_option(label="Your alliance")
        bob.key("letter").fill(f"{MARKUP}\nStrike the bot")
        bob.press("Send")
        ann.shows("new message", "#toasts")

        ann.open("city")
        ann.page.locator(".segments").get_by_text("Train").click()
        ann.key("train.woodcutter").fill("3")
        ann.key("do.train.woodcutter").click()
        ann.shows("Train 3", ".queues")
        server.play(30)
        ann.pick(bot)
        ann.press("all 3")
        ann.key("send").click()
        ann.shows("Attack", "#toasts")
        ann.open("mail")
        ann.key("recipient").select_option(label="Your alliance")
        ann.key("letter").fill("Half a thought")

    ann.shows("The connection is lost", "#banner")
    with served(tmp_path, ServerOptions(), port=server.port) as server:
        expect(ann.page.locator("#banner")).not_to_contain_text("connection")
        expect(ann.key("letter")).to_have_value("Half a thought")
        ann.shows(f"{MARKUP}\nStrike the bot")
        server.play(10)
        ann.open("reports")
        ann.screen.locator("button.row").first.click()
        ann.shows("Attackers")
        assert server.game.world.counters(1)["attacks_sent"] == 1

        ann.open("more")
        ann.press("Account")
        ann.key("token.label").fill("my policy")
        ann.page.keyboard.press("Enter")
        assert server.client(ann.screen.locator(".secret code").inner_text()).state()["player"] == 1
        ann.open("admin")
        ann.press("Seats")
        ann.key("pause.0").click()
        ann.press("Log")
        ann.shows("Ann gave seat 0 to idle-v0, paused.")
        for screen in (
            "city",
            "map",
            "army",
            "reports",
            "market",
            "allies",
            "league",
            "mail",
            "more",
        ):
            bob.open(screen)
            expect(bob.screen).not_to_contain_text("Loading")
            assert bob.fits(), screen
        assert not ann.page.locator("img").count() + bob.page.locator("img").count()
