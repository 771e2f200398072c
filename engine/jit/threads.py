"""Sharing a batch's worlds among threads."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

Job = Callable[[int, int], int]  # for the worlds from the first number up to the second
RUNS_PER_THREAD = 16
SHORTEST_RUN = 32  # worlds, unless that would leave a thread with none


def share(job: Job, worlds: int, threads: int) -> int:
    """Call `job` on runs of worlds, and add up its answers.

    Runs are taken from both ends of a queue, so that none waits for a thread that is held up.
    """
    count = min(max(worlds // SHORTEST_RUN, threads), threads * RUNS_PER_THREAD)
    runs = deque(pairwise(worlds * cut // count for cut in range(count + 1)))
    pool = _pool(threads - 1, os.getpid())
    others = [pool.submit(_work, job, runs.pop) for _ in range(threads - 1)]
    try:
        own = _work(job, runs.popleft)
    finally:  # after an error too, no thread may be left playing worlds that the caller has back
        runs.clear()
        begun = [one for one in others if not one.cancel()]
        for one in begun:
            one.exception()
    return own + sum(one.result() for one in begun)


def _work(job: Job, take: Callable[[], tuple[int, int]]) -> int:
    total = 0
    while True:
        try:
            first, stop = take()
        except IndexError:
            return total
        total += job(first, stop)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """A pool for each process, since a forked child inherits no threads."""
    return ThreadPoolExecutor(threads, "fiefdom")
