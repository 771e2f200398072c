"""Plot the learning curves of some runs, each of which is a folder with a `curve.csv`.

pip install matplotlib
python benchmarks/curves.py docs/images/curves.svg runs/baseline-* runs/exploiter
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib import rc_context, style
from matplotlib.figure import Figure


def main(picture: str, *runs: str) -> None:
    figure = Figure((7, 3.2), layout="constrained")
    axes = figure.subplots()
    for run in map(Path, runs):
        curve = np.genfromtxt(run / "curve.csv", delimiter=",", names=True)
        axes.plot(curve["steps"] / 1e6, 100 * curve["win_rate"], label=run.name, linewidth=1.2)
    axes.set(xlabel="million steps", ylabel="% won of the last 400 training games", ylim=(-2, 102))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(picture)


if __name__ == "__main__":
    with style.context("tableau-colorblind10"), rc_context({"svg.fonttype": "none"}):
        main(*sys.argv[1:])
