"""How long a tournament of scripted bots takes with one worker and with several.

    python benchmarks/tournament.py

It times the whole command: starting, playing, storing, rating and writing the CSV and the report.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time

ENTRANTS = ["random", "rule", "hawk=rule:military=75,aggressiveness=70", "dove=rule:military=20"]
TARGETS = "100,000 duels in under 100 s with 2 workers, at 1.7 times the speed of one"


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--duels", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()

    run(1, 1)  # compiles
    runs = {workers: run(arguments.duels, workers) for workers in (1, arguments.workers)}
    alone, seconds_alone = runs[1]
    print(f"Target: {TARGETS}\n\n| workers | duels | seconds | x one worker |\n|---|---|---|---|")
    for workers, (result, seconds) in runs.items():
        print(
            f"| {workers} | {result['games']:,} | {seconds:.1f} | {seconds_alone / seconds:.2f} |"
        )
        if result != alone:
            sys.exit("The results depend on the number of workers.")


if __name__ == "__main__":
    main()
