"""Train and score the baselines of `ladder-v1`, for docs/results/baselines.md.

    python benchmarks/baselines.py train|score|trace|plot TASK [NAME...] [--seeds N...] [--out DIR]

`train` keeps a snapshot at each tenth of the budget, and goes on from where it was stopped. `score`
writes the baseline's file for the leaderboard. `trace` evaluates the snapshots, and writes the
learning curve that `plot` draws, with matplotlib.
"""

import argparse
import csv
import runpy
import shutil
import sys
import time
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

import fiefdom

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "docs" / "results"
CURVES = RESULTS / "curves"
SNAPSHOTS, GAMES, GAMES_SEED = 10, 200, 1  # of a curve
YARDSTICKS = ("rule-v0", "veteran-v1", "champion-v1")
MINUTES = (1, 5, 30, 180)  # marked on the axis
DUEL_BOTS = ["veteran-v1", "veteran-v0", "rusher-v0"]


@dataclass(frozen=True)
class Baseline:
    """`options` are `fiefdom.train`'s, and None stands for stock MaskablePPO."""

    minutes: float
    options: dict | None
    seeds: tuple[int, ...] = (0, 1, 2)
    workers: int = 1
    shipped: bool = False  # under its name, so that the shipped file is what is scored


def league(bots: list[str], preset: str = "league") -> dict:
    return {"opponent": bots, "self_play": True, "imitate": "veteran-v0", "preset": preset}


BASELINES = {
    "duel-v1": {
        "maskable-ppo": Baseline(10, None),
        "against-bots": Baseline(5, {"opponent": DUEL_BOTS}),
        "self-play-5": Baseline(5, league(DUEL_BOTS)),
        "self-play-30": Baseline(30, league(DUEL_BOTS), (0,)),
        "champion-v1": Baseline(90, league(DUEL_BOTS, "champion-v1"), (0,), 2, shipped=True),
    },
}


class Snapshots(BaseCallback):
    """Each is named for the tenths of the budget that were spent. It stops stock PPO at the end."""

    def __init__(self, baseline: Baseline, run: Path) -> None:
        super().__init__()
        self._baseline, self._folder = baseline, run / "snapshots"

    def _spent(self) -> float:
        if self._baseline.options is not None:
            return self.model.spent
        return (time.time_ns() - self.model.start_time) / 60e9 / self._baseline.minutes

    def _on_rollout_start(self) -> None:
        if tenths := min(SNAPSHOTS, int(self._spent() * SNAPSHOTS)):
            file = self._folder / f"{tenths}.policy"
            if not file.exists():
                self.model.save(file)

    def _on_step(self) -> bool:
        return self._baseline.options is not None or self._spent() < 1

    def _on_training_end(self) -> None:
        self._on_rollout_start()


def policy_of(baseline: Baseline, run: Path) -> Path:
    return run / "snapshots" / f"{SNAPSHOTS}.policy" if baseline.options is None else run


def train(task: str, name: str, runs: dict[int, Path]) -> None:
    baseline = BASELINES[task][name]
    for seed, run in runs.items():
        callback = Snapshots(baseline, run)
        if baseline.options is not None:
            budget = {"minutes": baseline.minutes, "workers": baseline.workers, "seed": seed}
            folder = {"out": run, "resume": (run / "checkpoint.safetensors").exists()}
            fiefdom.train(task, **baseline.options, **budget, **folder, games=2, callback=callback)
        elif not policy_of(baseline, run).exists():
            shutil.rmtree(run, ignore_errors=True)  # it cannot resume
            torch.set_num_threads(1)
            example = runpy.run_path(str(ROOT / "examples" / "maskable_ppo.py"))
            example["stock_ppo"](task, "rule-v0", seed).learn(sys.maxsize, callback, 100)


def score(task: str, name: str, runs: dict[int, Path]) -> None:
    baseline, out = BASELINES[task][name], RESULTS / "leaderboard" / f"{task}-{name}.json"
    agents = [f"{name}={policy_of(baseline, run).as_posix()}" for run in runs.values()]
    result = fiefdom.benchmark(name if baseline.shipped else agents, task, out=out)
    print(f"{name}: {result.score:+.3f} ({result.score_low:+.3f} to {result.score_high:+.3f})")


def trace(task: str, name: str, runs: dict[int, Path]) -> None:
    baseline = BASELINES[task][name]
    rows = [("seed", "core_minutes", *YARDSTICKS)]
    for (seed, run), tenths in product(runs.items(), range(1, SNAPSHOTS + 1)):
        policy = run / "snapshots" / f"{tenths}.policy"
        results = [fiefdom.evaluate(policy, task, one, GAMES, GAMES_SEED) for one in YARDSTICKS]
        minutes = baseline.minutes * baseline.workers * tenths / SNAPSHOTS
        rows.append((seed, f"{minutes:g}", *(f"{one.mean_outcome:.3f}" for one in results)))
    (CURVES / task).mkdir(parents=True, exist_ok=True)
    with (CURVES / task / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def plot(task: str) -> None:
    """A panel for each opponent, with the mean of a baseline's seeds and their range."""
    from matplotlib.figure import Figure

    figure = Figure((10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(YARDSTICKS), sharey=True)
    for name in BASELINES[task]:
        if (file := CURVES / task / f"{name}.csv").exists():
            rows = np.loadtxt(file, delimiter=",", skiprows=1)
            _, minutes, *outcomes = rows.reshape(-1, SNAPSHOTS, rows.shape[1]).T
            for panel, by_seed in zip(panels, outcomes, strict=True):
                panel.plot(minutes[:, 0], by_seed.mean(axis=1), label=name)
                panel.fill_between(minutes[:, 0], by_seed.min(1), by_seed.max(1), alpha=0.2)
    for panel, opponent in zip(panels, YARDSTICKS, strict=True):
        panel.set(title=f"against {opponent}", xlabel="core-minutes", xscale="log")
        panel.set_xticks(MINUTES, map(str, MINUTES))
        panel.minorticks_off()
        panel.grid(alpha=0.3)
    panels[0].set(ylabel=f"mean outcome in {task}", ylim=(-1.05, 1.05))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right")
    figure.savefig(RESULTS.parent / "images" / f"{task}-curves.png", dpi=110)


def main() -> None:
    stages = {stage.__name__: stage for stage in (train, score, trace)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("stage", choices=[*stages, "plot"])
    parser.add_argument("task", choices=BASELINES)
    parser.add_argument("names", nargs="*", help="all of the task's, if none is given")
    parser.add_argument("--seeds", nargs="+", type=int)
    parser.add_argument("--out", type=Path, default=Path("runs/baselines"))
    given = parser.parse_args()
    known = BASELINES[given.task]
    if not known.keys() >= {*given.names}:
        parser.error(f"the baselines of {given.task} are {', '.join(known)}")
    if given.stage == "plot":
        plot(given.task)
        return
    for name in given.names or known:
        folder, seeds = given.out / given.task / name, given.seeds or known[name].seeds
        stages[given.stage](given.task, name, {seed: folder / f"seed-{seed}" for seed in seeds})


if __name__ == "__main__":
    main()
