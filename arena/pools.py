"""Running jobs in this process, on this machine's cores or on a cluster. It knows no game."""

import atexit
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any, Protocol

import loky
from loky.backend import get_context

from fiefdom.configs.errors import InputError, needs_extra

from .calls import check_count

MAX_WORKERS = 61 if sys.platform == "win32" else 1024  # Windows waits on no more handles
JOBS_AHEAD = 3  # for each worker, so that none idles while a result is being stored
_ENV = {
    "PYTHONSAFEPATH": "1",  # or a `random.py` in the current folder would hide Python's own
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # a worker grows when it loads torch, and that is no leak
}


class Worker(Protocol):
    """Does jobs one at a time. Each process gets a pickled copy, which lasts from job to job.

    A job may be done twice, if a machine is lost, so it should only return its result.
    """

    def __call__(self, job: Any, /) -> Any: ...

    def close(self) -> None: ...


# Gives each job's result, once, in any order.
Pool = Callable[[Worker, Sequence[Any]], Iterator[Any]]


@contextmanager
def open_pool(workers: int | None = None, cluster: str | None = None) -> Iterator[Pool]:
    """`workers` processes, by default one for each core; or the Dask scheduler at `cluster`.

    The jobs that are left when the block ends are dropped.
    """
    with ExitStack() as stack:
        if cluster is None:
            count = min(loky.cpu_count(), MAX_WORKERS) if workers is None else workers
            run = partial(_run_locally, check_count("workers", count, MAX_WORKERS))
        elif workers is not None:
            raise InputError("give workers or a cluster, not both: a cluster has its own workers")
        else:
            with needs_extra("cluster", "a cluster"):
                from .clusters import Cluster
            run = partial(stack.enter_context(closing(Cluster(cluster))).run, JOBS_AHEAD)
        yield lambda worker, jobs: stack.enter_context(closing(run(worker, jobs)))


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


def _run_locally(workers: int, worker: Worker, jobs: Sequence[Any]) -> Generator[Any, None, None]:
    """In fresh processes. Where one would do, this process does the work itself."""
    count = min(workers, len(jobs))
    if count <= 1:
        with closing(worker):
            yield from map(worker, jobs)
        return
    with processes(count, pickle.dumps(worker)) as submit:
        ahead = iter(jobs)
        running = {submit(job) for job in islice(ahead, count * JOBS_AHEAD)}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            running |= {submit(job) for job in islice(ahead, len(done))}
            yield from (future.result() for future in done)


@contextmanager
def processes(count: int, pickled_worker: bytes) -> Iterator[Callable[[Any], Future[Any]]]:
    """A way to give jobs to fresh processes. An error in the block kills them.

    They are loky's, since the standard library's would each run the user's script again.
    """
    # Only this process holds the writing end, so the pipe closes however it ends.
    parent, held = get_context().Pipe(duplex=False)
    with parent, held, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        setup = pickled_worker, parent, scratch
        executor = loky.ProcessPoolExecutor(count, initializer=_start, initargs=setup, env=_ENV)
        try:
            yield partial(executor.submit, _work)
        except BaseException as error:
            executor.shutdown(kill_workers=True)
            if isinstance(error, BrokenProcessPool):
                raise InputError(
                    "a worker's process died. If it ran out of memory, go on with fewer workers"
                ) from None
            raise
        executor.shutdown()


_worker: Worker  # in a spawned process


def _start(packed: bytes, parent: Any, scratch: str) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers
    tempfile.tempdir = scratch  # so that a worker that is killed leaves no files behind
    threading.Thread(target=_exit_with, args=(parent, scratch), daemon=True).start()
    _worker = pickle.loads(packed)
    atexit.register(_worker.close)


def _exit_with(parent: Any, scratch: str) -> None:
    try:
        parent.poll(None)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)


def _work(job: Any) -> Any:
    return _worker(job)
