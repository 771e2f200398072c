"""Each shipped scenario's story: `rule` against the usual opponent. A changed rule shows up here.

To rewrite them after a change that was meant: python tests/test_playthroughs.py
"""

import hashlib
from pathlib import Path

import pytest

import fiefdom
from fiefdom.configs.catalogue import shipped

FOLDER = Path(__file__).parent / "playthroughs"
OPENING = 150  # entries that are given in full
CUT_SHORT = {"barbarians-v0": {"ending.steps": 560}}
LANDMARKS = {"founded", "captured", "wall_broken", "event_gone", "eliminated", "ended"}


def playthrough(scenario):
    loaded = fiefdom.load_scenario(scenario)
    seats = ["rule", *loaded.learner.opponents * (loaded.players - 1)]
    game = fiefdom.match(seats, scenario, seed=1, overrides=CUT_SHORT.get(scenario))
    whole = hashlib.sha256("\n".join(map(str, game.journal)).encode()).hexdigest()[:16]
    lines = [
        f"# {scenario}, digest {loaded.digest}",
        f"# seed 1: {len(game.journal)} entries, which hash to {whole}",
        *game.journal[:OPENING],
        "# From here on, only the landmarks",
        *(entry for entry in game.journal[OPENING:] if entry.kind in LANDMARKS),
    ]
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize("scenario", shipped("scenario"))
def test_each_scenario_plays_as_its_playthrough_says(scenario):
    assert playthrough(scenario) == (FOLDER / f"{scenario}.txt").read_text("utf-8")


if __name__ == "__main__":
    for name in shipped("scenario"):
        (FOLDER / f"{name}.txt").write_text(playthrough(name), "utf-8", newline="\n")
