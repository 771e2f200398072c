"""Each shipped scenario's story: `rule` against the usual opponent. A changed rule shows up here.

To rewrite them after a change that was meant: python tests/test_playthroughs.py
"""

import hashlib
from itertools import cycle, islice
from pathlib import Path

import pytest

import fiefdom
from fiefdom.configs.catalogue import shipped

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parent / "playthroughs"
OPENING = 150  # entries that are given in full
MOST_LANDMARKS = 200
SEAT_STEPS = 60_000  # a game with more seats times steps is cut short
LANDMARKS = {"founded", "captured", "wall_broken", "event_gone", "eliminated", "ended"}


def playthrough(scenario):
    loaded = fiefdom.load_scenario(scenario)
    seats = ["rule", *islice(cycle(loaded.learner.opponents), loaded.players - 1)]
    most = SEAT_STEPS // loaded.players
    excerpt = {"ending.steps": min(loaded.ending.steps or most, most)}
    game = fiefdom.match(seats, scenario, seed=1, overrides=excerpt)
    journal = game.journal
    whole = hashlib.sha256("\n".join(map(str, journal)).encode()).hexdigest()[:16]
    lines = [
        f"# {scenario}, digest {loaded.digest}",
        f"# seed 1: {len(journal)} entries, which hash to {whole}",
        *journal[:OPENING],
        "# From here on, only the landmarks",
        *[entry for entry in journal[OPENING:] if entry.kind in LANDMARKS][-MOST_LANDMARKS:],
    ]
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("scenario", shipped("scenario"))
def test_each_scenario_plays_as_its_playthrough_says(scenario):
    assert playthrough(scenario) == (FOLDER / f"{scenario}.txt").read_text("utf-8")


if __name__ == "__main__":
    for name in shipped("scenario"):
        (FOLDER / f"{name}.txt").write_text(playthrough(name), "utf-8", newline="\n")
