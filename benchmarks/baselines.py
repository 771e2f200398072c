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
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

import fiefdom
from fiefdom.configs.catalogue import shipped_policies

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "docs" / "results"
CURVES = RESULTS / "curves"
SNAPSHOTS, GAMES_SEED = 10, 1  # of a curve
GAMES = {"duel-v1": 200, "skirmish-v1": 64, "realm-v1": 32}  # for each of its points
YARDSTICKS = {
    "duel-v1": ("rule-v0", "veteran-v1", "champion-v1"),
    "skirmish-v1": ("veteran-v0", "champion-v1"),
    "realm-v1": ("diplomat-v0", "champion-v1"),
}
MINUTES = (1, 5, 30, 180)  # marked on the axis
DUEL_BOTS = ["veteran-v1", "veteran-v0", "rusher-v0"]
POLITICAL_BOTS = ["veteran-v1", "veteran-v0", "diplomat-v0"]
# A pupil of `veteran` alone never allies, and one of `diplomat` alone never conquers.
POLITICAL_TEACHERS = ["diplomat-v0", "veteran-v0"]


def snapshot(run: Path, tenths: int) -> Path:
    return run / "snapshots" / f"{tenths}.policy"


class Snapshots(BaseCallback):
    """Each is named for the tenths of the budget that were spent."""

    def __init__(self, run: Path) -> None:
        super().__init__()
        self._run = run

    def spent(self) -> float:
        return self.model.spent

    def _on_rollout_start(self) -> None:
        tenths = min(SNAPSHOTS, int(self.spent() * SNAPSHOTS))
        if tenths and not snapshot(self._run, tenths).exists():
            self.model.save(snapshot(self._run, tenths))

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self._on_rollout_start()


class TimedSnapshots(Snapshots):
    """Stock PPO has no budget in minutes, so this keeps the time and stops it."""

    def __init__(self, run: Path, minutes: float) -> None:
        super().__init__(run)
        self._minutes = minutes

    def spent(self) -> float:
        return (time.time_ns() - self.model.start_time) / 60e9 / self._minutes

    def _on_step(self) -> bool:
        return self.spent() < 1


@dataclass(frozen=True)
class Baseline:
    """A run of `trainer`, with these `options`. It may go on from the baseline `after`."""

    minutes: float
    options: dict = field(default_factory=dict)
    seeds: tuple[int, ...] = (0, 1, 2)
    workers: int = 1
    trainer: Callable[..., object] = fiefdom.train
    after: str | None = None

    def train(self, task: str, seed: int, run: Path) -> None:
        budget = {"minutes": self.minutes, "workers": self.workers, "seed": seed, "games": 2}
        folder = {"out": run, "resume": (run / "checkpoint.safetensors").exists()}
        start = {"init": run.parents[1] / self.after / run.name} if self.after else {}
        self.trainer(
            scenario=task, **self.options | start | budget | folder, callback=Snapshots(run)
        )

    def core_minutes(self, task: str, spent: float = 1) -> float:
        before = BASELINES[task][self.after].core_minutes(task) if self.after else 0
        return before + self.minutes * self.workers * spent

    def policy(self, run: Path) -> Path:
        return run


class StockPPO(Baseline):
    def train(self, task: str, seed: int, run: Path) -> None:
        if self.policy(run).exists():
            return
        shutil.rmtree(run, ignore_errors=True)  # it cannot resume
        torch.set_num_threads(1)
        example = runpy.run_path(str(ROOT / "examples" / "maskable_ppo.py"))
        learner = example["stock_ppo"](task, "rule-v0", seed)
        learner.learn(sys.maxsize, TimedSnapshots(run, self.minutes), 100)

    def policy(self, run: Path) -> Path:
        return snapshot(run, SNAPSHOTS)


def league(bots: list[str], teachers: str | list[str] | None, preset: str = "league") -> dict:
    return {"opponent": bots, "self_play": True, "imitate": teachers, "preset": preset}


OTHER_MAKE = league(["veteran-v1", "boomer-v0", "turtle-v0", "rule-v0"], "veteran-v1")
OTHER_MAKE |= {"network": "slots", "overrides": {"ppo.imitation.schedule_end": 0}}
POLITICAL_LEAGUE = league(POLITICAL_BOTS, None, "political-league") | {"device": "auto"}


def rivals(**exploiting: object) -> dict[str, Baseline]:
    options = {"target": "champion-v1"} | exploiting
    return {
        "challenger-v1": Baseline(20, OTHER_MAKE, (1,)),
        "exploiter-v1": Baseline(20, options, (0,), trainer=fiefdom.exploit),
    }


def political(exploiter_seats: int) -> dict[str, Baseline]:
    one_core = {"ppo.num_envs": 512, "ppo.batch_size": 8192, "ppo.learner_seats": exploiter_seats}
    return {
        "self-play-15": Baseline(15, league(POLITICAL_BOTS, POLITICAL_TEACHERS), (0,)),
        "champion-v1": Baseline(21, POLITICAL_LEAGUE, (0,), 8, after="self-play-15"),
        **rivals(preset="political-league", overrides=one_core),
    }


BASELINES = {
    "duel-v1": {
        "maskable-ppo": StockPPO(10),
        "against-bots": Baseline(5, {"opponent": DUEL_BOTS}),
        "self-play-5": Baseline(5, league(DUEL_BOTS, "veteran-v0")),
        "self-play-30": Baseline(30, league(DUEL_BOTS, "veteran-v0"), (0,)),
        "champion-v1": Baseline(90, league(DUEL_BOTS, "veteran-v0", "champion-v1"), (0,), 2),
        **rivals(),
    },
    "skirmish-v1": political(2),
    "realm-v1": political(32),
}


def train(task: str, name: str, runs: dict[int, Path]) -> None:
    for seed, run in runs.items():
        BASELINES[task][name].train(task, seed, run)


def score(task: str, name: str, runs: dict[int, Path]) -> None:
    """A baseline that ships is scored as it ships."""
    baseline, out = BASELINES[task][name], RESULTS / "leaderboard" / f"{task}-{name}.json"
    agents = [f"{name}={baseline.policy(run).as_posix()}" for run in runs.values()]
    result = fiefdom.benchmark(name if name in shipped_policies() else agents, task, out=out)
    print(f"{name}: {result.score:+.3f} ({result.score_low:+.3f} to {result.score_high:+.3f})")


def trace(task: str, name: str, runs: dict[int, Path]) -> None:
    baseline, opponents, games = BASELINES[task][name], YARDSTICKS[task], GAMES[task]
    rows = [("seed", "core_minutes", *opponents)]
    for (seed, run), tenths in product(runs.items(), range(1, SNAPSHOTS + 1)):
        policy = snapshot(run, tenths)
        results = [fiefdom.evaluate(policy, task, one, games, GAMES_SEED) for one in opponents]
        minutes = baseline.core_minutes(task, tenths / SNAPSHOTS)
        rows.append((seed, f"{minutes:g}", *(f"{one.mean_outcome:.3f}" for one in results)))
    (CURVES / task).mkdir(parents=True, exist_ok=True)
    with (CURVES / task / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def plot(task: str) -> None:
    """A panel for each opponent, with the mean of a baseline's seeds and their range."""
    from matplotlib.figure import Figure

    figure = Figure((10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(YARDSTICKS[task]), sharey=True)
    for name in BASELINES[task]:
        if (file := CURVES / task / f"{name}.csv").exists():
            rows = np.loadtxt(file, delimiter=",", skiprows=1)
            _, minutes, *outcomes = rows.reshape(-1, SNAPSHOTS, rows.shape[1]).T
            for panel, by_seed in zip(panels, outcomes, strict=True):
                panel.plot(minutes[:, 0], by_seed.mean(axis=1), label=name)
                panel.fill_between(minutes[:, 0], by_seed.min(1), by_seed.max(1), alpha=0.2)
    for panel, opponent in zip(panels, YARDSTICKS[task], strict=True):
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
