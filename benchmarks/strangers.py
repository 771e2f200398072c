"""How often agents beat `random` in games that nobody tuned them on.

python benchmarks/strangers.py SPEC... [--practice] [--mechanics]

Tune on --practice alone, which draws other games from the same families. --mechanics adds a
family of generated games that also draw on research, upkeep, raids, turns and terrain.
"""

import argparse
import random
import sys
from functools import cache
from pathlib import Path
from statistics import fmean

import fiefdom
from fiefdom.agents.specs import AgentLike
from fiefdom.configs.schema.scenario import Scenario

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.games import STEP, random_game
from support.switches import random_switches

FAMILIES = ("duel", "polis", "generated")  # a scenario's name stands for its variants
MECHANICS = ["research", "prerequisites", "upkeep", "blended", "sequential", "land"]
STRANGERS, GAMES = 40, 10  # in a family, and in each of those
FIRST_SEED, FIRST_PRACTICE_SEED = 10**9, 0
SPREAD = 0.5
TARGET = 0.9


@cache
def stranger(family: str, seed: int) -> Scenario:
    """A variant with other numbers, or a duel in a game with other resources, types and nations."""
    if not family.startswith("generated"):
        return fiefdom.vary(family, seed, SPREAD)
    dice = random.Random(seed)
    pace = {
        "step_seconds": STEP,
        "cities_per_step": dice.choice([1, 1, 2, "all"]),
        "ending": {"steps": 400},
        "slots": {"rivals": dice.randint(1, 4), "events": 1, "sites": dice.randint(0, 3)},
    }
    frame = {"players": 2, "map_size": 15, "placement": {"kind": "mirrored", "min_distance": 4}}
    plain = fiefdom.load_scenario(frame | pace | {"game": random_game(dice)})
    wanted = [] if family == "generated" else MECHANICS
    return fiefdom.load_scenario(plain, random_switches(dice, plain, wanted))


def rates_in(family: str, agent: AgentLike, practice: bool) -> list[float]:
    """The win rate in each of a family's games."""
    first = FIRST_PRACTICE_SEED if practice else FIRST_SEED
    return [
        fiefdom.evaluate(agent, stranger(family, seed), "random", GAMES, seed).win_rate
        for seed in range(first, first + STRANGERS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="+", metavar="SPEC")
    parser.add_argument("--practice", action="store_true")
    parser.add_argument("--mechanics", action="store_true")
    asked, missed = parser.parse_args(), False
    for spec in asked.specs:
        for family in [*FAMILIES, *["generated, richer"] * asked.mechanics]:
            rates = rates_in(family, spec, asked.practice)
            under = sum(rate < TARGET for rate in rates)
            print(
                f"{spec} in {STRANGERS} {family} games: won {fmean(rates):.1%} "
                f"(target {TARGET:.0%}); under it in {under}, at worst {min(rates):.0%}",
                flush=True,
            )
            missed |= fmean(rates) < TARGET
    sys.exit(missed)


if __name__ == "__main__":
    main()
