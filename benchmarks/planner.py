"""`planner`'s figures in docs/results/bots.md.

python benchmarks/planner.py [strength] [budget] [speed] [allies] [inactivity]
"""

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from ladder import FIRST_SEED, GAMES, STYLES, Line, play, report
from numpy.typing import NDArray

import fiefdom
from fiefdom.arena.intervals import Z

TIMED_GAMES, SEEDS = 200, 100
MOST_MILLISECONDS = 2
# Every fourth of 24 players stops in the first third of the game.
CROWD = {"players": 24, "map_size": 29, "joining": None}
LEAVERS = list(range(0, 24, 4))
LAPSE = {"seats": LEAVERS, "steps": {"min": 120, "max": 240}}
TOO_LATE = LAPSE | {"steps": {"min": 1000, "max": 1000}}  # draws as much, and so gives the same map
NEIGHBOURS = 2  # of each leaver: the nearest of those who stay


def strength() -> Iterator[Line]:
    for scenario, rival, least in (
        ("duel", "random", 0.9),
        ("polis", "random", 0.9),
        ("duel", "rule", 0.6),
    ):
        rate = play(scenario, ["planner", rival], GAMES).win_rate()
        yield Line(f"{scenario}: beats {rival}", rate, least)
    others = [("duel", rival) for rival in (*STYLES, "veteran")]
    others += [(one, rival) for one in ("polis", "highlands") for rival in ("rule", "veteran")]
    for scenario, rival in others:
        rate = play(scenario, ["planner", rival], GAMES).win_rate()
        yield Line(f"{scenario}: beats {rival}", rate)


def budget() -> Iterator[Line]:
    """In variants of `polis`, since two planners play much the same game on every map of one."""
    variants = [fiefdom.vary("polis", FIRST_SEED + index, 0.5) for index in range(SEEDS)]
    for nodes in (8, 256):
        rates = [
            fiefdom.evaluate(f"planner:nodes={nodes}", one, "planner", 2, FIRST_SEED).win_rate
            for one in variants
        ]
        yield Line(f"nodes={nodes} beats the default", float(np.mean(rates)))


def speed() -> Iterator[Line]:
    """Each seat decides once a step. The engine's own time is counted too."""
    for scenario in ("duel", "polis"):
        play(scenario, ["planner"] * 2, 1)
        start = time.process_time()
        decisions = 2 * play(scenario, ["planner"] * 2, TIMED_GAMES).steps.sum()
        microseconds = 1e6 * (time.process_time() - start) / decisions
        yield Line(
            f"{scenario}: microseconds a decision", microseconds, high=1000 * MOST_MILLISECONDS
        )


def allies() -> Iterator[Line]:
    """Four planners against four veterans, on each map from each side, on seeds of their own."""
    loyal, selfish = (
        np.array([_team_points(spec, 2 * FIRST_SEED + index) for index in range(SEEDS)])
        for spec in ("planner", "planner:loyal=false")
    )
    yield Line("a loyal team's share of the points", loyal.mean())
    yield Line("that of one that is not", selfish.mean())
    yield from _interval("the difference", loyal - selfish, least=0)


def _team_points(spec: str, seed: int) -> float:
    shares = []
    for side, seats in enumerate(([spec] * 4 + ["veteran"] * 4, ["veteran"] * 4 + [spec] * 4)):
        points = [one.points for one in fiefdom.match(seats, "teams", seed).world.standings()]
        shares.append(sum(points[4 * side : 4 * side + 4]) / sum(points))
    return float(np.mean(shares))


def inactivity() -> Iterator[Line]:
    """A neighbour's gain is against the same seed's game in which nobody leaves."""
    for bot in ("rule", "veteran"):
        seeds = range(FIRST_SEED, FIRST_SEED + SEEDS)
        stayed, left, kept = np.moveaxis([_three_games(bot, seed) for seed in seeds], 1, 0)
        for index, measure in enumerate(("points", "outcome")):
            name = f"{bot}: gain in {measure}"
            yield from _interval(f"{name}, no caretaker", (left - stayed)[:, index])
            yield from _interval(f"{name}, planner", (kept - stayed)[:, index])
            yield from _interval(f"{name} shrinks by", (left - kept)[:, index], least=0)


def _three_games(bot: str, seed: int) -> list[NDArray[Any]]:
    """The neighbours' mean points and outcome if all stay, if some leave, and with a caretaker."""
    lapses = [TOO_LATE, LAPSE, LAPSE | {"caretaker": "planner"}]
    variants = [CROWD | {"inactivity": lapse} for lapse in lapses]
    starts = [_homes(fiefdom.World("realm", seed, overrides=one)) for one in variants]
    assert starts[0] == starts[1] == starts[2]
    seats, means = _neighbours(starts[0]), []
    for overrides in variants:
        table = fiefdom.match(bot, "realm", seed, overrides=overrides).world.standings()
        means.append(np.mean([(table[seat].points, table[seat].outcome) for seat in seats], axis=0))
    return means


def _homes(world: fiefdom.World) -> dict[int, tuple[int, int]]:
    return {city.owner: city.place for city in world.cities() if city.owner is not None}


def _neighbours(homes: dict[int, tuple[int, int]]) -> set[int]:
    staying = sorted(homes.keys() - set(LEAVERS))
    return {
        seat
        for leaver in LEAVERS
        for seat in sorted(staying, key=lambda one: math.dist(homes[one], homes[leaver]))[
            :NEIGHBOURS
        ]
    }


def _interval(name: str, values: NDArray[Any], least: float = -np.inf) -> Iterator[Line]:
    """A mean over seeds, and half the width of its 95% interval, which must lie above `least`."""
    reach = Z * values.std(ddof=1) / math.sqrt(len(values))
    yield Line(name, values.mean(), least + reach)
    yield Line("    plus or minus", reach)


if __name__ == "__main__":
    report(strength, budget, speed, allies, inactivity)
