"""Whole commands, each from its launch to its exit."""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measures.processes import run_fiefdom, run_python
from measures.rows import Row

LAUNCHES = 7
FIRST_STEP = """
import fiefdom, gymnasium
env = gymnasium.make("fiefdom/Duel-v0", opponents="rule")
env.reset(seed=0)
env.step(0)
"""
FIRST_STEPS = """
import fiefdom, gymnasium
env = gymnasium.make_vec("fiefdom/Duel-v0", 256, opponents="rule")
env.reset(seed=0)
env.step([0] * 256)
"""


def fibich() -> Iterator[Row]:
    command = "reproduce", "fibich", "--json", "--workers", 2, "--out"
    with tempfile.TemporaryDirectory() as scratch:
        run_fiefdom(*command, Path(scratch, "compile"), "--repeats", 1, "--variants", "100:0:0")
        run = run_fiefdom(*command, Path(scratch, "timed"), "--repeats", 100, watch_every=0.2)
        games = json.loads(Path(scratch, "timed", "findings.json").read_bytes())["games"]
    what = f"Fibich's experiment: {games:,} games, with two workers"
    yield Row(what, run.seconds / 60, " minutes", most=15)
    yield Row("the peak memory of all its processes", run.peak_bytes / 1e9, " GB", most=2)


def first_start() -> Iterator[Row]:
    for what, code in (("a duel", FIRST_STEP), ("256 duels", FIRST_STEPS)):
        with tempfile.TemporaryDirectory() as cache:
            run = run_python("-c", code, env=os.environ | {"FIEFDOM_CACHE_DIR": cache})
        what = f"the first step of {what} against `rule`, with an empty cache"
        yield Row(what, run.seconds, " s", most=45)


def later_starts() -> Iterator[Row]:
    run_python("-c", FIRST_STEP)  # compiles
    launches = [(run_python("-c", FIRST_STEP), run_fiefdom("--help")) for _ in range(LAUNCHES)]
    step, usage = (median(run.seconds for run in runs) for runs in zip(*launches, strict=True))
    yield Row("the first step of a duel against `rule`, once compiled", step, " s", most=1.5)
    yield Row("`fiefdom --help`", usage, " s", most=0.5)
