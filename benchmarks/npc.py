"""The checks of Engel's thesis on `npc`, with its strength and speed.

python benchmarks/npc.py [strength] [fights] [adaptation] [individuality] [week] [speed]
"""

import time
from collections import Counter
from collections.abc import Iterator
from statistics import fmean, median

import numpy as np
from ladder import FIRST_SEED, Line, book_of, report

import fiefdom
from fiefdom.agents.bots.npc.fights import best_units
from fiefdom.agents.seating import Seating
from fiefdom.arena.games import finite_rulebook
from fiefdom.engine.game.history import JournalEntry
from fiefdom.engine.game.worlds import Worlds
from fiefdom.orders import Found

TABLE_6_3 = {
    "distance": ("slinger", "swordsman"),
    "blunt": ("rider", "hoplite"),
    "sharp": ("hoplite", "archer"),
}
DEFENDERS = ("hoplite", "swordsman", "archer")
GAMES = 400
SEEDS = range(FIRST_SEED, FIRST_SEED + 20)
HOUR, DAY = 3600, 86_400
WAKING = 13 * HOUR  # the part of each day in which no NPC sleeps
ORDERS = ("upgrade_ordered", "training_ordered", "attack_sent", "founding_paid", "research_ordered")
PLAYERS, CITIES = 500, 20


class Pest:
    """Sends one attacker every 20 steps."""

    turns = 0

    def act(self, *_: object) -> str:
        self.turns += 1
        return "wait" if self.turns % 20 else "attack:rival0:probe"


def strength() -> Iterator[Line]:
    for scenario in ("duel", "polis", "tribes", "highlands"):
        for rival, least in (("random", 0.9), ("rule", 0), ("veteran", 0)):
            result = fiefdom.evaluate("npc", scenario, rival, GAMES, FIRST_SEED)
            yield Line(f"{scenario}: wins against {rival}", result.win_rate, least)


def fights() -> Iterator[Line]:
    learned = best_units(book_of("polis"))
    for name, units in TABLE_6_3.items():
        yield Line(f"{name}: {' and '.join(learned[name])}, as printed", learned[name] == units, 1)


def adaptation() -> Iterator[Line]:
    for unit, counter in (("rider", "hoplite"), ("slinger", "swordsman"), ("chariot", "archer")):
        shares = _defenders("npc:offensive=0", unit)
        for name in DEFENDERS:
            yield Line(
                f"attacked by {unit}s: {name}", shares[name], 0.5 if name == counter else 0.1
            )
    for name, share in _defenders("npc:offensive=0,adaptation=false", "rider").items():
        yield Line(f"by riders, without adaptation: {name}", share)


def _defenders(spec: str, attacker: str) -> dict[str, float]:
    """Each defender's share of the heads that the bot trains."""
    overrides = {
        "game.armies.probe": {"share": {"attacker": 1}, "at_most": {"attacker": 1}},
        "starting_cities.camp": {"seat": 1, "troops": {attacker: 50}},
    }
    trained: Counter[str] = Counter()
    for seed in SEEDS:
        for entry in fiefdom.match([spec, Pest], "polis", seed, overrides=overrides).journal:
            if entry.kind == "training_ordered":
                trained.update(entry.troops)
    return {name: trained[name] / trained.total() for name in DEFENDERS}


def individuality() -> Iterator[Line]:
    """Mirrored starts put two NPCs in one situation. Engel lists seven actions."""
    hour = fiefdom.load_scenario("polis", {"ending.steps": 60})
    for spec, least in (("npc", 0.9), ("npc:individuality=0", 0)):
        differ = []
        for seed in range(FIRST_SEED, FIRST_SEED + 100):
            journal = fiefdom.match(spec, hour, seed).journal
            first, second = (
                [(one.subject, one.troops) for one in _orders(journal, seat)[:7]] for seat in (0, 1)
            )
            differ.append(first != second)
        yield Line(f"{spec}: first seven orders differ", fmean(differ), least)


def week() -> Iterator[Line]:
    """At a tenth of the usual production, so that there is a week's worth to do."""
    slow = {
        f"game.buildings.{name}.production.{resource}": amount // 10
        for name, building in book_of("polis").scenario.game.buildings.items()
        for resource, amount in (building.production or {}).items()
    }
    scenario = fiefdom.load_scenario("polis", slow | {"ending.steps": 7 * DAY // 60})
    spec = "npc:sleep=true,conquest=false"
    for name, rival, longest in (("in peace", "idle", 6), ("at war", spec, 6)):
        orders, pauses = [], []
        for seed in SEEDS:
            journal = fiefdom.match([spec, rival], scenario, seed).journal
            days, seconds = np.divmod([one.second for one in _orders(journal, 0)], DAY)
            orders.append(np.bincount(days, minlength=7))
            pauses.append(np.diff(days * WAKING + seconds.clip(0, WAKING), append=7 * WAKING).max())
        yield Line(f"{name}: orders a day", np.mean(orders))
        yield Line(f"{name}: on the quietest day", np.min(orders), 1)
        yield Line(f"{name}: longest pause by day, in hours", max(pauses) / HOUR, 0, longest)


def _orders(journal: list[JournalEntry], seat: int) -> list[JournalEntry]:
    return [entry for entry in journal if entry.player == seat and entry.kind in ORDERS]


def speed() -> Iterator[Line]:
    """Whole steps in mid-game: with the views, and with carrying the orders out."""
    overrides = {
        "players": PLAYERS,
        "map_size": 253,
        "placement": {"kind": "rings", "block_size": 11, "cities_per_block": 1},
        "cities_per_step": "all",
        "game.founding": {"cost": dict.fromkeys(("wood", "stone", "silver"), 1), "growth": 0},
        "game.founding.stock": dict.fromkeys(("wood", "stone", "silver"), 0),
    }
    worlds = Worlds(finite_rulebook("polis", overrides), 1)
    seating = Seating(worlds, [fiefdom.make_agent("npc:founding=false,conquest=false")])
    seating.start([0], [FIRST_SEED], [[0] * PLAYERS])
    world, seconds = fiefdom.World.within(worlds, 0), []
    for player in list(range(PLAYERS)) * (CITIES - 1):
        view = world.view(player)
        world.order(player, Found(city=view.city.place, target=view.sites[0]))
    seating.play_out(300 * world.scenario.step_seconds)
    for _ in range(21):
        began = time.perf_counter()
        seating.play_out(world.second + world.scenario.step_seconds)
        seconds.append(time.perf_counter() - began)
    yield Line("cities", len(world.cities()), PLAYERS * CITIES)
    yield Line("seconds for a decision in each, the median of 21", median(seconds), 0, 0.3)


if __name__ == "__main__":
    report(strength, fights, adaptation, individuality, week, speed)
