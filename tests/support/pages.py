"""Games to show, with the engine's own world at each step, and a tab to read a page in."""

from functools import cache, cached_property

from support import politics, tiny
from support.recordings import BRAWL, replay_of, transcribed

import fiefdom
from fiefdom import orders
from fiefdom.configs.loader import load_scenario
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.tables.rulebook import rulebook_of
from fiefdom.viewer.replays.action_log import ActionLog
from fiefdom.viewer.replays.recorder import AgentName, record

SETTLED = """async () => {
  while (!document.body.dataset.step) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  await new Promise(done => setTimeout(done));  // lists fill later in the frame, once laid out
}"""
CELLS = "rows => rows.map(row => [...row.children].map(cell => words(cell)))"
# An element's text, without icons, and with a player's mark as "#3 ".
WORDS = """element => {
  const copy = element.cloneNode(true);
  for (const icon of copy.querySelectorAll(".icon")) icon.remove();
  for (const chip of copy.querySelectorAll(".chip")) chip.replaceWith(`#${chip.textContent} `);
  for (const part of copy.querySelectorAll("small, p, .what")) part.prepend(" ");
  return copy.textContent.replace(/\\s+/g, " ").trim();
}"""


class Played:
    """A finished world that kept a transcript, and its replay."""

    def __init__(self, end, replay):
        self.end, self.replay, self.seconds = end, replay, replay.tables["clock"]["second"]

    def step_of(self, second):
        """The first step that shows what happened at `second`."""
        return int(self.seconds.searchsorted(second))

    def world(self, step):
        """The engine's world at a step, played anew from the actions."""
        log = ActionLog.of(self.end)
        world = log.start()
        for _ in log.play(world):
            if world.second >= self.seconds[step]:
                break
        return world

    @cached_property
    def worlds(self):
        """By step, for a short game."""
        log = ActionLog.of(self.end)
        world, by_second = log.start(), {}
        for _ in log.play(world):
            if world.second not in by_second:
                by_second[world.second] = world.clone()
        return [*by_second.values(), self.end]


@cache
def skirmish():
    """A busy game between short-sighted players with short memories."""
    overrides = {"game.sight": 4, "game.caps.reports": 6, "ending.steps": 500}
    match = fiefdom.match("rule", "skirmish", 1, overrides=overrides, replay=True)
    return Played(match.world, match.replay)


@cache
def staged():
    """Ann gives every kind of order. Bob fails to take her city from her and Cy, and then does."""
    worlds = Worlds(rulebook_of(load_scenario(tiny.SCENARIO)), 1, journal=True, transcript=True)
    worlds.start([0], [0])
    world = fiefdom.World.within(worlds, 0)
    ann, bob, cy = (world.view(player).city.place for player in range(3))
    tiny.build(world, ann, market=1, wall=2)
    tiny.build(world, ann, wall=1)
    tiny.give(world, orders.Exchange(city=ann, give="wood", receive="iron", amount=100))
    tiny.found(world, ann, (0, 0))
    tiny.station(world, ann, cy, spear=3)
    tiny.give(world, orders.Recall(city=ann, support=0))
    tiny.attack(world, ann, bob, scout=2)
    tiny.station(world, cy, ann, spear=10)
    tiny.attack(world, bob, ann, axe=5)
    tiny.attack(world, bob, ann, axe=60, ram=4)
    tiny.conquer(world, bob, ann)
    world.advance(200)
    agents = [AgentName(name, name) for name in ("Ann", "Bob", "Cy")]
    return Played(world, record(ActionLog.of(world), agents))


@cache
def flooded():
    """Three raids land on seat 1 in the same second, and a player keeps one report."""
    world = transcribed(load_scenario(BRAWL, {"game.caps.reports": 1}), 0)
    home, target = (world.view(player).city.place for player in (0, 1))
    world.order(0, orders.Train(city=home, unit="soldier", count=6))
    world.advance(60)
    for count in (1, 2, 3):
        world.order(0, orders.Attack(city=home, target=target, troops={"soldier": count}))
    world.advance(200)
    return Played(world, replay_of(world))


@cache
def intrigue():
    """Ann and Bob ally, talk and ship, until he betrays her. Cy takes Di's wonder, and finishes it.

    Each of the first three sees only the next in the row, and nobody sees Di.
    """
    ann, bob, cy, di = homes = (2, 2), (5, 2), (8, 2), (8, 7)
    rules = politics.ALLIANCES | politics.WONDER | politics.SHIPMENTS | politics.MARKET
    rules |= politics.WORDS | {"game.protection_seconds": 60, "game.loyalty": {"drop": 60}}
    rules |= {"game.sight": 4, "game.terrain": {"plain": {"symbol": "."}}}
    seats = {"players": 4, "nations": ["north"] * 4, "map_size": 11}
    drawn = {"map": {"drawing": ("." * 11 + "\n") * 11, "starts": homes}}
    world = transcribed(load_scenario(tiny.SCENARIO | seats | drawn, rules), 0)
    world.step({0: orders.Invite(city=ann, target=bob)})
    world.step({1: orders.Accept(city=bob, player=0)})
    world.step({1: orders.Say(city=bob, word="help", about=cy)})
    world.step({1: orders.Say(city=bob, word="strike", to=cy, about=ann)})
    world.step({0: orders.Ship(city=ann, target=cy, cargo={"wood": 150})})
    world.step({2: orders.Trade(city=cy, give="wood", receive="iron", amount=100)})
    tiny.build(world, di, wonder=2)
    world.step({1: orders.Leave(city=bob)})
    world.advance(50)
    tiny.attack(world, bob, ann, rider=1)
    tiny.attack(world, cy, di, axe=5, ram=2, lord=1)
    tiny.conquer(world, cy, di)
    tiny.build(world, di, wonder=3)
    agents = [AgentName(name, name) for name in ("Ann", "Bob", "Cy", "Di")]
    return Played(world, record(ActionLog.of(world), agents))


def place(where):
    return f"({where[0]}, {where[1]})"


def listed(counts):
    return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.items() if n)


class Tab:
    """Each method that acts waits until the page has drawn the result."""

    def __init__(self, page, complaints):
        self.page, self.complaints = page, complaints

    def read(self, script, argument=None):
        """The value of a JavaScript expression or function, once the page is drawn."""
        return self.page.evaluate(
            f"""async (argument) => {{
              await ({SETTLED})();
              const words = {WORDS};
              const result = ({script});
              return typeof result === "function" ? result(argument) : result;
            }}""",
            argument,
        )

    def texts(self, selector):
        return self.read("query => [...document.querySelectorAll(query)].map(words)", selector)

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def rows(self, selector):
        return self.read(f"query => ({CELLS})([...document.querySelectorAll(query)])", selector)

    def go(self, address):
        self.read(
            """address => new Promise(done => {
              addEventListener("hashchange", () => done(), { once: true });
              history.replaceState(null, "", "#before");
              location.hash = address;
            })""",
            address,
        )

    def press(self, *keys):
        for key in keys:
            self.read("null")
            self.page.keyboard.press(key)

    def click(self, selector):
        self.read("null")
        self.page.locator(selector).first.click()

    def point_at(self, where):
        """Where the middle of a tile is in the window."""
        return self.read(
            """([x, y]) => {
              const { left, top } = byId("map").getBoundingClientRect();
              const [right, down] = page.map.camera.centre(game.tileAt(x, y));
              return [left + right, top + down];
            }""",
            list(where),
        )

    def tip_at(self, where):
        self.page.mouse.move(*self.point_at(where))
        return self.texts("#tip:not([hidden]) p")
