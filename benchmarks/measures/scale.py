"""What a world costs as it grows: the time of a decision, and memory."""

import timeit
from collections.abc import Iterator
from statistics import median

import fiefdom
from measures.crowds import Crowd, Timing, empires
from measures.processes import run_python
from measures.rows import Row, rounded

CITIES = 10_000
# As shipped, `rule` stops short of 7,000 cities.
CHEAPER_CITIES = {"game.founding.cost.gold": 500, "game.founding.growth": 0.1}
WHOLE_GAME = "import fiefdom; fiefdom.roll_out(fiefdom.World({!r}, 0, overrides={}), 'rule')"
STRETCH = 60  # steps that one world plays before the next has its turn


def massive() -> Iterator[Row]:
    sleeping, wakeful = fiefdom.make_agent("rule"), fiefdom.make_agent("rule")
    wakeful.may_sleep = False
    crowds = [Crowd(new_massive(CHEAPER_CITIES), bot) for bot in (sleeping, wakeful)]
    play_in_turn(crowds)
    full, no_sleep = ([one for one in crowd.timings if one.cities >= CITIES] for crowd in crowds)
    most = max(one.cities for one in full)
    detail = (
        f"the {len(full)} steps with {CITIES:,} to {most:,} cities; "
        f"{rounded(1000 * CITIES * decision_seconds(no_sleep))} ms without sleep"
    )
    what = f"`massive`, `rule` in every seat: a decision for each of {CITIES:,} cities"
    yield Row(what, 1000 * CITIES * decision_seconds(full), " ms", detail, most=6)
    peak, duel = peak_megabytes("massive", CHEAPER_CITIES), peak_megabytes("duel", {})
    tables = rounded(crowds[0].world.location[0].buffers.nbytes / 1e6)
    detail = f"the world is {tables} MB; a process that plays one duel takes {rounded(duel)} MB"
    yield Row("the peak memory of a process that plays that game", peak, " MB", detail, most=200)


def scaling() -> Iterator[Row]:
    """Whole games of `massive`'s rules."""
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
        yield Row(f"a decision with ten times the {name}", large / usual, "x", detail, most=1.5)


def clone() -> Iterator[Row]:
    worlds = [fiefdom.World("duel", seed) for seed in range(20)]
    fiefdom.roll_out(halfway := worlds[1], "rule", 360)
    seconds = median(timeit.repeat(halfway.clone, number=1000, repeat=100)) / 1000
    yield Row("a clone of a duel, halfway through", seconds * 1e6, " µs", most=5)
    for world in worlds:
        fiefdom.roll_out(world, "rule")
    largest = max(world.location[0].buffers.nbytes for world in worlds)
    yield Row("the largest of 20 duel worlds between rule bots", largest / 1000, " kB", most=100)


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
