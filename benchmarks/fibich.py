"""How long Fibich's whole experiment takes, and how much memory all its processes hold.

    python benchmarks/fibich.py --out fibich

It times the whole command, once the engine is compiled. With --naps, it instead compares the
processor time of some games with and without the bots' naps.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

GAMES, MOST_MINUTES, MOST_GB = 6600, 30, 2
COMMAND = [sys.executable, "-m", "fiefdom", "reproduce", "fibich", "--json"]
SAMPLE_SECONDS = 0.2


def resident_bytes(process: psutil.Popen) -> int:
    """Of the process and all its children. Pages that they share are counted for each."""
    total = 0
    with suppress(psutil.Error):
        for one in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += one.memory_info().rss
    return total


def run(out: Path, *options: object) -> tuple[int, float, float]:
    """The games that the command played, its minutes, and its peak memory in GB."""
    began, peak = time.perf_counter(), 0
    command = [*COMMAND, "--out", str(out), *map(str, options)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(process))
            time.sleep(SAMPLE_SECONDS)
    if process.returncode:
        sys.exit(process.returncode)
    games = json.loads((out / "findings.json").read_bytes())["games"]
    return games, (time.perf_counter() - began) / 60, peak / 1e9


def compare_naps() -> None:
    """One game of each variant, both ways in turn."""
    from fiefdom.arena.fibich.players import PLAYERS, specs
    from fiefdom.arena.fibich.variants import SCENARIO, VARIANTS
    from fiefdom.arena.games import LineUp, finite_rulebook, make_agents, play_to_end
    from fiefdom.engine.rulebook import rulebook_of
    from fiefdom.engine.worlds import Worlds

    centre, agents = finite_rulebook(SCENARIO, None).scenario, make_agents(specs())
    seconds = {True: 0.0, False: 0.0}
    for seed, variant in enumerate(VARIANTS):
        worlds = Worlds(rulebook_of(variant.scenario(centre)), 1)
        for counts, may_nap in ((False, True), (True, True), (True, False)):  # one to warm up
            for agent in agents:
                agent.may_nap = may_nap
            began = time.process_time()
            play_to_end(worlds, agents, [LineUp(seed, range(PLAYERS))])
            seconds[may_nap] += counts * (time.process_time() - began) / len(VARIANTS)
    print("| seconds a game with naps | without | ratio |\n|---|---|---|")
    print(f"| {seconds[True]:.3f} | {seconds[False]:.3f} | {seconds[False] / seconds[True]:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, help="a new folder, to keep the results")
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--naps", action="store_true")
    arguments = parser.parse_args()
    if arguments.naps:
        compare_naps()
        return
    if arguments.out and arguments.out.exists():
        sys.exit(f"{arguments.out} exists, and games that are stored would not be timed")

    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch, "compile"), "--repeats", 1, "--variants", "100:0:0")
        options = "--repeats", arguments.repeats, "--workers", arguments.workers
        games, minutes, memory = run(arguments.out or Path(scratch, "timed"), *options)
    print(f"Target: {GAMES:,} games in under {MOST_MINUTES} minutes and {MOST_GB} GB, on 2 cores\n")
    print("| workers | games | minutes | peak GB |\n|---|---|---|---|")
    print(f"| {arguments.workers} | {games:,} | {minutes:.1f} | {memory:.2f} |")
    if minutes / games >= MOST_MINUTES / GAMES or memory >= MOST_GB:
        sys.exit("Missed.")


if __name__ == "__main__":
    main()
