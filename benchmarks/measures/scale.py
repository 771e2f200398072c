"""What a world costs as it grows: the time of a decision, and memory."""

import os
import timeit
from collections.abc import Iterator
from functools import cache
from statistics import median

import fiefdom
from measures.crowds import Crowd, Timing, empires
from measures.processes import run_python
from measures.release import VERSION, released
from measures.rows import Row, rounded

CITIES = 10_000
# As shipped, `rule` stops short of 7,000 cities.
CHEAPER_CITIES = {"game.founding.cost.gold": 500, "game.founding.growth": 0.1}
WHOLE_GAME = "import fiefdom; fiefdom.roll_out(fiefdom.World({!r}, 0, overrides={}), 'rule')"
STRETCH = 60  # steps that one world plays before the next has its turn


def massive() -> Iterator[Row]:
    with released() as in_release:
        old, full = [], []
        while stretch := play_massive():
            old += in_release(play_massive)
            full += stretch
        sizes = massive_bytes(), in_release(massive_bytes)
    old, full = ([one for one in timings if one.cities >= CITIES] for timings in (old, full))
    before, now = (1000 * CITIES * decision_seconds(one) for one in (old, full))
    detail = (
        f"{rounded(now)} and {rounded(before)} ms, in the {len(full)} steps with {CITIES:,} to "
        f"{max(one.cities for one in full):,} cities"
    )
    what = f"`massive`: the speed of a decision for each of {CITIES:,} cities, over {VERSION}"
    yield Row(what, before / now, "x", detail, least=2.5)
    detail = " and ".join(f"{rounded(size / 1e6)} MB" for size in sizes)
    yield Row(f"that world's size, over {VERSION}", sizes[0] / sizes[1], "x", detail, most=1 / 3)
    peak, duel = peak_megabytes("massive", CHEAPER_CITIES), peak_megabytes("duel", {})
    detail = f"one that plays a duel takes {rounded(duel)} MB"
    yield Row("the peak memory of a process that plays that game", peak, " MB", detail)


@cache
def massive_crowd() -> Crowd:
    return Crowd(new_massive(CHEAPER_CITIES), restart=True)


def play_massive() -> list[Timing]:
    """The next stretch of this process's game."""
    crowd = massive_crowd()
    played = len(crowd.timings)
    crowd.play(STRETCH)
    return crowd.timings[played:]


def massive_bytes() -> int:
    return massive_crowd().world.location[0].buffers.nbytes


def scaling() -> Iterator[Row]:
    """Whole games of `massive`'s rules."""
    os.environ["FIEFDOM_SPECIALISE"] = "1"  # so that the smaller world runs the same code
    small = {"players": 410}
    pairs = {
        "players, 4,096 and 410": (new_massive({}), new_massive(small)),
        "cities, 20 and 2 for each of 400 players": (
            empires("massive", 400, cities=20, block=16),
            empires("massive", 400, cities=2, block=5),
        ),
        "map area, 745 and 235 tiles across": (
            new_massive(small | {"map_size": 745}),
            new_massive(small),
        ),
    }
    for name, worlds in pairs.items():
        play_in_turn(crowds := [Crowd(world) for world in worlds])
        large, usual = (decision_seconds(crowd.timings) for crowd in crowds)
        detail = f"{rounded(large * 1e9)} and {rounded(usual * 1e9)} ns"
        yield Row(f"a decision with ten times the {name}", large / usual, "x", detail, most=1.4)
    large, usual = (first_roll_out_seconds(keys) for keys in ({}, small))
    detail = f"{rounded(large * 1e6)} and {rounded(usual * 1e6)} µs"
    what = "a step of `roll_out` for each seat, with ten times the players"
    yield Row(what, large / usual, "x", detail, most=1.4)


def first_roll_out_seconds(overrides: dict) -> float:
    """For each seat. Most of it goes on seating the bots."""
    world = new_massive(overrides)
    clones = [world.clone() for _ in range(9)]
    times = timeit.repeat(lambda: fiefdom.roll_out(clones.pop(), "rule", 1), number=1, repeat=9)
    return median(times) / world.scenario.players


def clone() -> Iterator[Row]:
    fiefdom.roll_out(halfway := fiefdom.World("duel", 1), "rule", 360)
    seconds = median(timeit.repeat(halfway.clone, number=1000, repeat=100)) / 1000
    yield Row("a clone of a duel, halfway through", seconds * 1e6, " µs", most=5)
    with released() as in_release:
        sizes = largest_duel_bytes(), in_release(largest_duel_bytes)
    detail = " and ".join(f"{rounded(size / 1000)} kB" for size in sizes)
    what = f"the largest of 20 duel worlds between rule bots, over {VERSION}"
    yield Row(what, sizes[0] / sizes[1], "x", detail, most=1 / 3)


def largest_duel_bytes() -> int:
    worlds = [fiefdom.World("duel", seed) for seed in range(20)]
    for world in worlds:
        fiefdom.roll_out(world, "rule")
    return max(world.location[0].buffers.nbytes for world in worlds)


def new_massive(overrides: dict) -> fiefdom.World:
    return fiefdom.World("massive", seed=0, overrides=overrides)


def play_in_turn(crowds: list[Crowd]) -> None:
    while not all(crowd.world.over for crowd in crowds):
        for crowd in crowds:
            crowd.play(STRETCH)


def decision_seconds(timings: list[Timing]) -> float:
    return median(one.seconds / one.cities for one in timings)


def peak_megabytes(scenario: str, overrides: dict) -> float:
    game = WHOLE_GAME.format(scenario, overrides)
    return run_python("-c", game, watch_every=0.005).peak_bytes / 1e6
