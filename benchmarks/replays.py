"""The size of replays, and what recording costs.

    python benchmarks/replays.py

Sizes are the largest over some seeds. Times are of the processor, and medians.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import fiefdom

DUEL_TARGET_BYTES = 200_000
GAMES = {"duel": 20, "skirmish": 5, "barbarians": 3}
WORLDS = 256


def record_match(scenario: str, seed: int, path: Path) -> tuple[int, float]:
    began = time.process_time()
    fiefdom.match(["rule", "random"] if seed % 2 else "rule", scenario, seed, replay=path)
    return path.stat().st_size, time.process_time() - began


def play_batch(record: Path | None) -> float:
    """The time for a whole duel in each world, with random actions against `rule`."""
    batch = fiefdom.BatchEnv("duel", WORLDS, {1: "rule"}, record=record)
    batch.reset(seed=0)
    began = time.process_time()
    for _ in range(batch.scenario.ending.steps or 0):
        batch.step(batch.sample_actions())
    batch.close()
    return time.process_time() - began


def main(folder: Path) -> int:
    print("| scenario | largest replay, kB | seconds to play, record and write |\n|---|---|---|")
    largest = {}
    for scenario, games in GAMES.items():
        runs = [record_match(scenario, seed, folder / "game.replay") for seed in range(games)]
        sizes, seconds = zip(*runs, strict=True)
        largest[scenario] = max(sizes)
        print(f"| {scenario} | {max(sizes) / 1000:,.0f} | {statistics.median(seconds):.2f} |")
    ratio = statistics.median(play_batch(folder) / play_batch(None) for _ in range(5))
    print(f"\n{WORLDS} duels take {ratio:.2f} times as long when world 0 is recorded.")
    print(f"A duel's target is {DUEL_TARGET_BYTES // 1000} kB.")
    return int(largest["duel"] >= DUEL_TARGET_BYTES)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
