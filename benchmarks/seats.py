"""What a turn of the AEC environment, and rating a game, cost for each seat of a long table.

Exits 1 if a seat among 4,096 costs over twice what one among 256 does: 16 times would be quadratic.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import fiefdom
from fiefdom.arena.ratings import win_matrix

FEW, MANY, LIMIT = 256, 4096, 2.0
CYCLES = 2


def aec_episode(turns: str, seats: int) -> Callable[[], object]:
    overrides = {"players": seats, "turns": turns}
    env = fiefdom.aec_env("massive", overrides=overrides, max_cycles=CYCLES)

    def play() -> None:
        env.reset(seed=0)
        for _ in env.agent_iter():
            _, _, terminated, truncated, _ = env.last()
            env.step(None if terminated or truncated else 0)

    return play


def scoring(seats: int) -> Callable[[], object]:
    random, shape = np.random.default_rng(0), (64, seats)
    return partial(
        win_matrix, random.integers(4, size=shape), random.integers(seats, size=shape) + 1, 4
    )


def seconds_a_seat(prepare: Callable[[int], Callable[[], object]], seats: int) -> float:
    work, times = prepare(seats), []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times) / seats


def main() -> int:
    missed = False
    for name, prepare in {
        "AEC, simultaneous": partial(aec_episode, "simultaneous"),
        "AEC, sequential": partial(aec_episode, "sequential"),
        "scoring 64 games": scoring,
    }.items():
        few, many = (seconds_a_seat(prepare, seats) for seats in (FEW, MANY))
        print(f"{name}: {few * 1e6:.1f} and {many * 1e6:.1f} us a seat, ratio {many / few:.2f}")
        missed |= many / few > LIMIT
    return missed


if __name__ == "__main__":
    sys.exit(main())
