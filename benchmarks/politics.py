"""Whether politics matters, for docs/results/politics.md.

    python benchmarks/politics.py STUDY... [--games N] [--out runs/politics]

`table`, `styles` and `newcomers` play diplomats. `drill` and `council` train by self-play, and go
on from where they were stopped. It exits with 1 if a target is missed.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ladder import FIRST_SEED
from measures.rows import HEADING, Row

import fiefdom

LOYAL, OPPORTUNIST, LONE = (f"diplomat:style={one}" for one in ("loyal", "opportunist", "lone"))
GAMES = {"newcomers": 200}  # and 1,000 for the rest
UNAIDED = {"game.protection_seconds": 0, "game.combat.morale": None}
DRILL_SEEDS, DRILL_MINUTES, COUNCIL_MINUTES = (0, 1, 2), 1, 60
USES = ("alliances_joined", "alliances_left", "betrayals", "shipments_sent", "trades", "words_said")


def played(scenario, games: int, usual, odd=None) -> Iterator[tuple[fiefdom.World, int]]:
    """Each finished world, and the seat of its odd player, who takes each in turn."""
    scenario, usual = fiefdom.load_scenario(scenario), fiefdom.make_agent(usual)
    odd = usual if odd is None else fiefdom.make_agent(odd)
    for game in range(games):
        world, seat = fiefdom.World(scenario, FIRST_SEED + game), game % scenario.players
        fiefdom.roll_out(world, [odd if one == seat else usual for one in range(scenario.players)])
        yield world, seat


def mean_row(what: str, values, **bounds) -> Row:
    """With the half width of its 95% interval. There is one value for each game."""
    half = 1.96 * np.std(values, ddof=1) / np.sqrt(len(values))
    return Row(what, float(np.mean(values)), "", f"±{half:.3f}, {len(values):,} games", **bounds)


def table(games: int, _: Path) -> Iterator[Row]:
    figures, outcomes = defaultdict(list), defaultdict(list)
    for world, _seat in played("council", games, LOYAL):
        counters, by_nation = world.all_counters(), defaultdict(list)
        figures["wonder"].append(world.ending == "wonder")
        figures["hit"].append(
            any(c["wonder_levels_rammed"] + c["wonders_captured"] for c in counters)
        )
        for standing in world.standings():
            outcomes[f"seat {standing.player}"].append(standing.outcome)
            by_nation[standing.nation].append(standing.outcome)
        for nation, each in by_nation.items():
            outcomes[nation].append(np.mean(each))
    yield mean_row("games that end by a wonder", figures["wonder"], least=0.25, most=0.75)
    yield mean_row("games with a wonder rammed or captured", figures["hit"], least=0.2)
    for name, each in sorted(outcomes.items()):
        yield mean_row(f"mean outcome of {name}", each, least=-0.05, most=0.05)


def styles(games: int, _: Path) -> Iterator[Row]:
    for odd, bounds in {LONE: {"most": -0.15}, OPPORTUNIST: {"least": 0}, "veteran": {}}.items():
        each = [w.standings()[seat].outcome for w, seat in played("council", games, LOYAL, odd)]
        yield mean_row(f"mean outcome of one `{odd}` among loyal ones", each, **bounds)
    worlds = [world for world, _seat in played("council", games, OPPORTUNIST)]
    ends = [world.ending == "wonder" for world in worlds]
    yield mean_row("games of opportunists that end by a wonder", ends, most=0.25)
    yield mean_row("their betrayals", [total(world, "betrayals") for world in worlds])


def newcomers(games: int, _: Path) -> Iterator[Row]:
    def survival(overrides: dict) -> np.ndarray:
        scenario = fiefdom.load_scenario("dominion", overrides)
        late = slice(scenario.players_at_start, None)
        worlds = (world for world, _seat in played(scenario, games, LOYAL))
        return np.array([np.mean([one.cities > 0 for one in w.standings()[late]]) for w in worlds])

    aided, unaided = survival({}), survival(UNAIDED)
    yield mean_row("late joiners who survive", aided)
    yield mean_row("the same without protection and morale", unaided)
    yield mean_row("the difference, on the same seeds", aided - unaided, least=0)


def drill(games: int, out: Path) -> Iterator[Row]:
    for seed in DRILL_SEEDS:
        policy = trained("drill-ally", DRILL_MINUTES, seed, out)
        ranks = [world.standings()[2].rank for world, _ in played("drill-ally", games, policy)]
        yield mean_row(f"seed {seed}: both beat the giant", np.equal(ranks, 3), least=0.9)


def council(games: int, out: Path) -> Iterator[Row]:
    policy = trained("council", COUNCIL_MINUTES, 0, out)
    worlds = [world for world, _ in played("council", games, policy)]
    for name in USES:
        yield mean_row(f"{name}, by all eight", [total(world, name) for world in worlds])
    allied = [sum(map(len, world.alliances())) for world in worlds]
    yield mean_row("players with allies at the end", allied)
    yield mean_row("games that end by a wonder", [world.ending == "wonder" for world in worlds])
    each = [w.standings()[seat].outcome for w, seat in played("council", games, LOYAL, policy)]
    yield mean_row("its mean outcome among diplomats", each)


def trained(scenario: str, minutes: float, seed: int, out: Path) -> Path:
    folder = out / f"{scenario}-{seed}"
    if not (folder / "result.json").exists():
        resume = (folder / "checkpoint.safetensors").exists()
        given = {"minutes": minutes, "seed": seed, "out": folder, "resume": resume, "games": 2}
        fiefdom.train(scenario, self_play=True, **given)
    return folder


def total(world: fiefdom.World, counter: str) -> int:
    return sum(counters[counter] for counters in world.all_counters())


def main() -> None:
    studies = {one.__name__: one for one in (table, styles, newcomers, drill, council)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="+", choices=studies)
    parser.add_argument("--games", type=int)
    parser.add_argument("--out", type=Path, default=Path("runs/politics"))
    given, missed = parser.parse_args(), False
    print(HEADING)
    for name in given.studies:
        for row in studies[name](given.games or GAMES.get(name, 1000), given.out):
            print(row.markdown(name), flush=True)
            missed |= not row.met
    sys.exit(missed)


if __name__ == "__main__":
    main()
