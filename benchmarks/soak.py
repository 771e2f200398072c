"""A billion agent-steps of random and bot play in every scenario, with the invariants checked.

    python benchmarks/soak.py [SCENARIO...] [--steps 1e9] [--workers 2] [--seed 0]

Each worker keeps the same environments from start to end, and goes round them in laps. It exits
with 1 on a crash, a broken invariant or growth in memory.
"""

import argparse
import gc
import multiprocessing
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

import fiefdom
from fiefdom.configs.catalogue import shipped

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import invariants

BOTS = ("rule", "rusher", "boomer", "turtle", "veteran", "npc", "planner", "random")
COLUMNS = ("random steps", "bots' steps", "games", "checks")
LAPS = 20
SEATS = 256  # in a batch. Bots hold the odd ones, and any more that a scenario has
MOST_SEATS_JOURNALED = 16  # the journal of a larger game takes seconds to read
CHECK_ROUNDS = 251  # a prime, so that the checks fall on every stage of a game
MOST_GROWTH_MB = 5


class Soaked(NamedTuple):
    tallies: dict[str, Counter]  # by scenario, then column
    megabytes: list[float]  # after each lap


class Still(fiefdom.World):
    """A world that does not move while it is checked, so that each list is read only once."""

    @cached_property
    def journal(self) -> list:
        return super().journal

    @cached_property
    def _cities(self) -> list:
        return super().cities()

    def cities(self) -> list:
        return self._cities


class Batch:
    """Games in which the seats that `bots` leave free act at random."""

    def __init__(self, name: str, worlds: int, bots: dict, seed: int, journal: bool) -> None:
        self.env = fiefdom.BatchEnv(name, worlds, bots, journal=journal)
        self.step, self.ending_checked = self.env.reset(seed), False
        self.to_check = cycle(range(worlds))
        self.checks = invariants.OF_ANY_WORLD + invariants.WITH_A_JOURNAL * journal

    def play_stretch(self, tally: Counter) -> None:
        """Many rounds together, so that the worlds stay in the processor's cache."""
        for _ in range(CHECK_ROUNDS):
            self.play_round(tally)
        invariants.step_is_within_bounds(self.env, self.step)
        self.check(next(self.to_check), self.checks, tally)
        self.ending_checked = False

    def play_round(self, tally: Counter) -> None:
        """The bots' steps are never overcounted: a round may have hidden more of them."""
        env, before, worlds = self.env, self.step, self.env.seating.worlds
        turns_left = worlds.table("players")["turns_left"].sum(axis=1)
        movers, second = worlds.headers["mover_count"].copy(), worlds.headers["second"].copy()
        self.step = env.step(env.sample_actions())
        turns = np.where(worlds.headers["second"] > second, turns_left, movers) @ ~before.world_done
        tally["random steps"] += (at_random := np.count_nonzero(before.active))
        tally["bots' steps"] += int(turns) - at_random
        for index in self.step.world_done.nonzero()[0].tolist():
            tally["games"] += 1
            if not self.ending_checked and env.world(index).over:
                self.check(index, invariants.ONCE_IT_IS_OVER, tally)
                self.ending_checked = True

    def check(self, index: int, checks: tuple, tally: Counter) -> None:
        world = Still.within(self.env.seating.worlds, index)
        for check in checks:
            try:
                check(world)
            except Exception as error:
                error.add_note(f"{check.__name__} fails in {world}")
                raise
        tally["checks"] += len(checks)


def batches_of(name: str, seed: int) -> Iterator[Batch]:
    """Enough that each bot has a seat. One more has a single world, and keeps its journal."""
    players, bots = fiefdom.load_scenario(name).players, cycle(BOTS)
    seats = [seat for seat in range(players) if seat % 2 or seat >= SEATS]
    sizes = [(max(1, SEATS // players), False)] * -(-len(BOTS) // len(seats))
    sizes += [(1, True)] * (players <= MOST_SEATS_JOURNALED)
    seeds = np.random.SeedSequence(seed).generate_state(len(sizes)).tolist()
    for (worlds, journal), own_seed in zip(sizes, seeds, strict=True):
        assignment = dict(zip(seats, islice(bots, len(seats)), strict=True))
        yield Batch(name, worlds, assignment, own_seed, journal)


def soak(steps: float, seed: int, scenarios: list[str]) -> Soaked:
    """One worker's part, which the scenarios share equally."""
    batches = {name: list(batches_of(name, seed)) for name in scenarios}
    soaked = Soaked(defaultdict(Counter), [])
    for lap in range(1, LAPS + 1):
        for name, own in batches.items():
            tally = soaked.tallies[name]
            while steps_in(tally) < steps / len(batches) * lap / LAPS:
                for batch in own:
                    batch.play_stretch(tally)
        gc.collect()
        soaked.megabytes.append(psutil.Process().memory_info().rss / 1e6 - tables_mb(batches))
        print(f"seed {seed}: lap {lap} of {LAPS}, {soaked.megabytes[-1]:.1f} MB", file=sys.stderr)
    return soaked


def steps_in(tally: Counter) -> int:
    return tally["random steps"] + tally["bots' steps"]


def tables_mb(batches: dict[str, list[Batch]]) -> float:
    """A batch's tables are as long as its fullest game has needed, which is no leak."""
    return (
        sum(one.env.seating.worlds.buffers.nbytes for own in batches.values() for one in own) / 1e6
    )


def growth_mb(megabytes: list[float]) -> float:
    """From the first half's highest to the last quarter's lowest, as the heap rises and falls."""
    return min(megabytes[-LAPS // 4 :]) - max(megabytes[: LAPS // 2])


def report(parts: list[Soaked], seconds: float) -> None:
    rows = {name: sum((one.tallies[name] for one in parts), Counter()) for name in parts[0].tallies}
    rows["all"] = sum(rows.values(), Counter())
    print(f"| scenario | {' | '.join(COLUMNS)} |\n|{'---|' * (1 + len(COLUMNS))}")
    for name, tally in rows.items():
        print(f"| {name} | {' | '.join(f'{tally[column]:,}' for column in COLUMNS)} |")
    print(f"\n{steps_in(rows['all']):,} agent-steps in {seconds / 60:.1f} minutes.")
    for _, megabytes in parts:
        print(
            f"A worker's memory beside its worlds' tables: {megabytes[LAPS // 2 - 1]:.0f} MB "
            f"halfway and {megabytes[-1]:.0f} MB at the end; growth {growth_mb(megabytes):+.1f} MB."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", default=[*shipped("scenario")])
    parser.add_argument("--steps", type=float, default=1e9)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not (arguments.steps >= 1 and arguments.workers >= 1 and arguments.seed >= 0):
        parser.error("--steps and --workers are at least 1, and --seed is at least 0")
    if not __debug__:
        parser.error("the invariants are assertions, which -O turns off")

    began, workers = time.perf_counter(), arguments.workers
    seeds = range(arguments.seed * workers, (arguments.seed + 1) * workers)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        futures = [
            pool.submit(soak, arguments.steps / workers, seed, arguments.scenarios)
            for seed in seeds
        ]
        try:
            parts = [future.result() for future in as_completed(futures)]
        finally:  # or a failure would wait for the other workers to finish
            for worker in multiprocessing.active_children():
                worker.terminate()
    report(parts, time.perf_counter() - began)
    if any(growth_mb(part.megabytes) > MOST_GROWTH_MB for part in parts):
        sys.exit(f"Memory grew by more than {MOST_GROWTH_MB} MB.")


if __name__ == "__main__":
    main()
