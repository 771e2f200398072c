"""What PPO learns of each drill in a fixed number of steps.

python benchmarks/drills.py [DRILL...]
"""

import sys
import tempfile
import time

import fiefdom

DRILLS = ("drill-economy", "drill-raid", "drill-defend", "drill-conquer")
STEPS = 2_000_000
GAMES = 1000
TARGET = 0.9


def win_rate(drill: str) -> float:
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        run = fiefdom.train(drill, steps=STEPS, out=folder, games=GAMES, progress=False)
    seconds, result = time.process_time() - began, run.evaluation
    chance = fiefdom.evaluate("random", drill, games=GAMES)
    print(
        f"{drill}: won {result.win_rate:.1%} ({result.win_rate_low:.1%} to "
        f"{result.win_rate_high:.1%}; target {TARGET:.0%}), mean outcome "
        f"{result.mean_outcome:+.2f}, after {run.steps:,} steps and {seconds:.0f} CPU seconds; "
        f"random won {chance.win_rate:.1%}, mean outcome {chance.mean_outcome:+.2f}",
        flush=True,
    )
    return result.win_rate


if __name__ == "__main__":
    sys.exit(min([win_rate(drill) for drill in sys.argv[1:] or DRILLS]) < TARGET)
