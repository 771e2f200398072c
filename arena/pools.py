"""Running jobs in this process, on this machine's cores or on a cluster. It knows no game."""

import atexit
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, TypeVar

import loky
from loky.backend import get_context

from fiefdom.configs.errors import InputError, needs_extra

from .games import check_count

MAX_WORKERS = 61 if sys.platform == "win32" else 1024  # Windows waits on no more handles
JOBS_AHEAD = 3  # for each worker, so that none idles while a result is being stored
_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # or a `random.py` in the current folder would hide Python's own
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # a worker grows when it loads torch, and that is no leak
}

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
        count = min(loky.cpu_count(), MAX_WORKERS) if workers is None else workers
        yield LocalPool(check_count("workers", count, MAX_WORKERS))
        return
    if workers is not None:
        raise InputError("give workers or a cluster, not both: a cluster has its own workers")
    with needs_extra("cluster", "a cluster"):
        from .clusters import Cluster
    with closing(Cluster(cluster)) as pool:
        yield pool


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Hold PyTorch to this many threads, if anything has imported it."""
    torch = sys.modules.get("torch")
    if torch is None:
        yield
        return
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@dataclass(frozen=True)
class LocalPool:
    """Fresh processes. Where one would do, this process does the work itself.

    They are loky's, since the standard library's would each run the user's script again.
    """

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
                "a worker's process died. If it ran out of memory, go on with fewer workers"
            ) from None


@contextmanager
def _spawned(worker: Worker[Any, Any], count: int) -> Iterator[Executor]:
    # Only this process holds the writing end, so the line drops however it ends.
    lifeline, held = get_context().Pipe(duplex=False)
    with lifeline, held, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        terms = pickle.dumps(worker), lifeline, scratch
        executor = loky.ProcessPoolExecutor(
            count, initializer=_hire, initargs=terms, env=_ENVIRONMENT
        )
        try:
            yield executor
        except BaseException:
            executor.shutdown(kill_workers=True)
            raise
        executor.shutdown()


def _results(executor: Executor, jobs: Iterator[Any], ahead: int) -> Iterator[Any]:
    running: set[Future[Any]] = {executor.submit(_work, job) for job in islice(jobs, ahead)}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        running |= {executor.submit(_work, job) for job in islice(jobs, len(done))}
        yield from (future.result() for future in done)


_hired: Worker[Any, Any]  # in a spawned process


def _hire(packed: bytes, lifeline: Any, scratch: str) -> None:
    global _hired
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers
    tempfile.tempdir = scratch  # so that a worker that is killed leaves no files behind
    threading.Thread(target=_exit_when_dropped, args=(lifeline, scratch), daemon=True).start()
    _hired = pickle.loads(packed)
    atexit.register(_hired.close)


def _exit_when_dropped(lifeline: Any, scratch: str) -> None:
    try:
        lifeline.poll(None)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def _work(job: Any) -> Any:
    return _hired(job)
