"""How long a tournament of scripted bots takes with one worker and with two.

    python benchmarks/tournament.py

It times the whole command: starting, playing, storing, rating and writing the CSV and the report.
It exits with 1 on a miss.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time

ENTRANTS = ["random", "rule", "hawk=rule:military=75,aggressiveness=70", "dove=rule:military=20"]
DUELS, MOST_SECONDS, LEAST_SPEED_UP = 100_000, 100, 1.7


def run(duels: int, workers: int) -> tuple[dict, float]:
    """The command's JSON, and its seconds."""
    games = -(-2 * duels // len(ENTRANTS))
    with tempfile.TemporaryDirectory() as out:
        options = ["--games", str(games), "--workers", str(workers), "--out", out, "--json"]
        began = time.perf_counter()
        printed = subprocess.check_output(
            [sys.executable, "-m", "fiefdom", "tournament", *ENTRANTS, *options]
        )
        return json.loads(printed), time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--duels", type=int, default=DUELS)
    duels = parser.parse_args().duels
    run(1, 1)  # compiles
    (alone, slow), (shared, fast) = run(duels, 1), run(duels, 2)
    print(f"{alone['games']:,} duels: {slow:.1f} s with one worker, and {fast:.1f} s with two")
    checks = {
        f"under {MOST_SECONDS} s for {DUELS:,}": fast * DUELS / duels < MOST_SECONDS,
        f"{slow / fast:.2f}x one worker, for {LEAST_SPEED_UP}x": slow / fast >= LEAST_SPEED_UP,
        "the same results": alone == shared,
    }
    for check, met in checks.items():
        print("met:   " if met else "missed:", check)
    return int(not all(checks.values()))


if __name__ == "__main__":
    sys.exit(main())
