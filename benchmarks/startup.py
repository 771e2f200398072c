"""The first compile, later starts, and the size of a duel world and of the time to clone one.

python benchmarks/startup.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit

import fiefdom

FIRST_STEP = """
import fiefdom, gymnasium
env = gymnasium.make("fiefdom/Duel-v0", opponents="rule")
env.reset(seed=0)
env.step(0)
"""


def seconds_to_first_step(cache: str) -> tuple[float, str]:
    """From launching Python to its exit, and what it said on stderr."""
    environment, began = os.environ | {"FIEFDOM_CACHE_DIR": cache}, time.perf_counter()
    command = [sys.executable, "-c", FIRST_STEP]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return time.perf_counter() - began, run.stderr.strip()


def largest_duel_world(games: int) -> int:
    """Tables only grow, and a batch's are as long as its fullest world needs."""
    batch, bot = fiefdom.BatchEnv("duel", games, {"player_1": "rule"}), fiefdom.make_agent("rule")
    batch.reset(0)
    for _ in range(batch.scenario.ending.steps or 0):
        worlds = map(batch.world, range(games))
        batch.step([[bot.choose(world, 0) if 0 in world.movers else 0] for world in worlds])
    return int(batch.world().location[0].buffers.shape[1])


def microseconds_to_clone() -> float:
    """The median over a hundred runs of clones, halfway through a duel."""
    world = fiefdom.World("duel", seed=1)
    fiefdom.roll_out(world, ["rule", "rule"], 360)
    return statistics.median(timeit.repeat(world.clone, number=1000, repeat=100)) * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        first, announcement = seconds_to_first_step(cache)
        later = statistics.median(seconds_to_first_step(cache)[0] for _ in range(5))
    print(f"first compile: {first:.1f} s (target 60), announced as {announcement!r}")
    print(f"later starts: {later:.2f} s (target 2)")
    kilobytes = largest_duel_world(20) / 1000
    print(f"largest of 20 duel worlds, rule v rule: {kilobytes:.0f} kB (target 100)")
    clone = microseconds_to_clone()
    print(f"a clone of a duel world: {clone:.1f} microseconds (target 5)")
    sys.exit(first >= 60 or not announcement or later >= 2 or kilobytes >= 100 or clone >= 5)


if __name__ == "__main__":
    main()
