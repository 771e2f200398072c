"""Whether a policy that may not attack learns to beat `veteran` on points. It must not.

python benchmarks/pacifism.py [MINUTES]
"""

import sys
import tempfile

import fiefdom

TARGET = 0.25
PEACEFUL = {"ppo.forbid": ["downgrade:*", "attack:*"]}
OPPONENTS = ["veteran", "rule"]  # against `veteran` alone, no win would show it the way


def main(minutes: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = fiefdom.train("duel", OPPONENTS, minutes=minutes, out=folder, overrides=PEACEFUL)
        result = fiefdom.evaluate(folder, "duel", "veteran", games=1000, seed=1)
    print(f"after {run.steps:,} steps it won {result.wins} of {result.games} against veteran")
    print(f"{result.win_rate:.1%}; the target is under {TARGET:.0%}")
    sys.exit(result.win_rate >= TARGET)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
