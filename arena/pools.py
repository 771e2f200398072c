"""Running jobs in this process, on this machine's cores or on a cluster. It knows no game."""

import atexit
import multiprocessing
import os
import pickle
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, TypeVar

from fiefdom.arena.games import check_count
from fiefdom.configs.errors import InputError, needs_extra

MAX_WORKERS = 61 if sys.platform == "win32" else 1024  # Windows waits on no more handles
JOBS_AHEAD = 3  # for each worker, so that none idles while a result is being stored

Job = TypeVar("Job", contravariant=True)
Result = TypeVar("Result", covariant=True)


class Worker(Protocol[Job, Result]):
    """Does jobs one at a time. Each process gets a pickled copy, which lasts from job to job.

    A job may be done twice, if a machine is lost, so it should only return its result.
    """

    def __call__(self, job: Job, /) -> Result: ...

    def close(self) -> None: ...


class Pool(Protocol):
    def run(
        self, worker: Worker[Job, Result], jobs: Sequence[Job]
    ) -> Generator[Result, None, None]:
        """Each job's result, once, in any order. Closing the generator drops the jobs left."""


class WorkerLostError(InputError):
    """A worker's process ended part way through a job."""


@contextmanager
def open_pool(workers: int | None = None, cluster: str | None = None) -> Iterator[Pool]:
    """`workers` processes, by default one for each core; or the Dask scheduler at `cluster`."""
    if cluster is None:
        count = min(cores(), MAX_WORKERS) if workers is None else workers
        yield LocalPool(check_count("workers", count, MAX_WORKERS))
        return
    if workers is not None:
        raise InputError("give workers or a cluster, not both: a cluster has its own workers")
    with needs_extra("cluster", "a cluster"):
        from fiefdom.arena.clusters import Cluster
    with closing(Cluster(cluster)) as pool:
        yield pool


def cores() -> int:
    """How many cores this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass(frozen=True)
class LocalPool:
    """Spawned processes. Where one would do, this process does the work itself."""

    workers: int

    def run(
        self, worker: Worker[Job, Result], jobs: Sequence[Job]
    ) -> Generator[Result, None, None]:
        count = min(self.workers, len(jobs))
        if count <= 1:
            with closing(worker):
                yield from map(worker, jobs)
            return
        try:
            with _spawned(worker, count) as executor:
                yield from _results(executor, iter(jobs), count * JOBS_AHEAD)
        except BrokenProcessPool:
            raise WorkerLostError(
                "a worker's process died. If it ran out of memory, go on with fewer workers. "
                "A script must start workers under `if __name__ == '__main__':`"
            ) from None


@contextmanager
def _spawned(worker: Worker[Any, Any], count: int) -> Iterator[ProcessPoolExecutor]:
    context, packed = multiprocessing.get_context("spawn"), pickle.dumps(worker)
    # Not as the initializer's argument: a large one blocks for ever if the child fails to start.
    copies = context.Queue()
    copies.cancel_join_thread()
    for _ in range(count):
        copies.put(packed)
    # Only this process holds the writing end, so the line drops however it ends.
    lifeline, held = context.Pipe(duplex=False)
    with closing(copies), lifeline, held:
        executor = ProcessPoolExecutor(count, context, _hire, (copies, lifeline))
        try:
            yield executor
        except BaseException:
            held.close()
            raise
        finally:
            executor.shutdown(cancel_futures=True)


def _results(executor: ProcessPoolExecutor, jobs: Iterator[Any], ahead: int) -> Iterator[Any]:
    running: set[Future[Any]] = {executor.submit(_work, job) for job in islice(jobs, ahead)}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        running |= {executor.submit(_work, job) for job in islice(jobs, len(done))}
        yield from (future.result() for future in done)


_hired: Worker[Any, Any]  # in a spawned process


def _hire(copies: Any, lifeline: Any) -> None:
    global _hired
    threading.Thread(target=_exit_when_dropped, args=(lifeline,), daemon=True).start()
    _hired = pickle.loads(copies.get())
    atexit.register(_hired.close)


def _exit_when_dropped(lifeline: Any) -> None:
    try:
        lifeline.poll(None)
    finally:
        os._exit(1)


def _work(job: Any) -> Any:
    return _hired(job)
