"""What the README's first command wins: five minutes of training against `random` in the duel.

python benchmarks/learning.py
"""

import sys
import tempfile

import fiefdom

TARGET = 0.9


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = fiefdom.train("duel", "random", minutes=5, out=folder, games=400)
    result = run.evaluation
    print(f"{run.steps:,} steps, at {run.steps_per_second:,.0f} a second")
    print(
        f"won {result.wins} of {result.games}: {result.win_rate:.1%} "
        f"({result.win_rate_low:.1%} to {result.win_rate_high:.1%}; target {TARGET:.0%})"
    )
    sys.exit(result.win_rate < TARGET)


if __name__ == "__main__":
    main()
