"""A pool that sends jobs to Dask distributed. Its workers need Fiefdom, and no shared disk."""

import logging
import pickle
import threading
import uuid
import warnings
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from typing import Any

from distributed import Client, KilledWorker, as_completed
from distributed.comm.addressing import get_address_host_port
from distributed.comm.core import CommClosedError

from fiefdom.configs.errors import InputError
from fiefdom.configs.version import VERSION

CONNECT_SECONDS = 10.0
CLOSING_SECONDS = 0.5  # between tries at ending the agents of a job that is still under way
FIRST_WORKER_SECONDS = 60.0


class Cluster:
    """A connection to a scheduler. Dask gives the jobs of a lost worker to the others."""

    def __init__(self, address: str) -> None:
        self.address = _checked(address)
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            self.close()
            raise InputError(f"the Dask scheduler at {address} has no workers") from None

    def close(self) -> None:
        """Cutting short an attempt to reconnect makes Dask log a traceback, which is no news."""
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled

    def run(self, ahead: int, worker: Any, jobs: Sequence[Any]) -> Generator[Any, None, None]:
        """As a `pools.Pool`. Each of the cluster's threads is given `ahead` jobs at a time."""
        token = uuid.uuid4().hex
        try:
            yield from self._results(token, worker, enumerate(jobs), ahead)
        except KilledWorker:
            raise InputError(f"{self.address}: one job killed several workers") from None
        except ModuleNotFoundError as error:
            raise InputError(f"a worker of {self.address} lacks the package {error.name}") from None
        except Exception as error:
            cut_off = isinstance(error, CancelledError | CommClosedError)
            if cut_off or self._client.status != "running":
                raise InputError(f"lost the Dask scheduler at {self.address}") from error
            raise
        finally:
            if self._client.status == "running":
                with suppress(OSError):
                    self._client.run(_close_workers, token, on_error="ignore")

    def _results(self, token: str, worker: Any, jobs: Iterator[Any], ahead: int) -> Iterator[Any]:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # As a task, which outlasts the machine that holds it. Scattered data would not.
            packed = self._client.submit(bytes, pickle.dumps(worker), pure=False)
        running = as_completed(loop=self._client.loop)

        def top_up() -> None:
            threads = max(1, sum(self._client.nthreads().values()))  # workers come and go
            for number, job in islice(jobs, max(0, threads * ahead - running.count())):
                # As bytes, or Dask would search the job for tasks of its own.
                arguments = VERSION, token, packed, pickle.dumps(job)
                # Earlier jobs first, or one could be passed over while later results pile up.
                running.add(self._client.submit(_work, *arguments, pure=False, priority=-number))

        top_up()
        for future in running:
            yield future.result()
            top_up()


def _checked(address: str) -> str:
    """A client that is given a malformed address is left half open, and holds up Python's exit."""
    with suppress(TypeError, ValueError):
        if 0 < get_address_host_port(address)[1] < 2**16:
            return address
    raise InputError(f"a cluster's address is like tcp://HOST:8786, not {address!r:.60}")


_workers: dict[int, tuple[str, Any]] = {}  # on a Dask worker: by thread, with its run
_ended: set[str] = set()  # the runs whose jobs may still be queued or under way there
_closing = threading.Lock()
_busy: dict[int, str] = {}  # by thread: the run whose job it is on


def _work(version: str, token: str, packed: bytes, job: bytes) -> Any:
    if version != VERSION:
        raise InputError(f"a worker of the cluster has Fiefdom {VERSION}, and this is {version}")
    thread = threading.get_ident()
    _busy[thread] = token
    try:
        return None if token in _ended else _worker_of(thread, token, packed)(pickle.loads(job))
    finally:
        del _busy[thread]
        if token in _ended:
            _close_workers(token)


def _worker_of(thread: int, token: str, packed: bytes) -> Any:
    if (kept := _workers.get(thread)) and kept[0] == token:
        return kept[1]
    if kept:  # left by a run that was killed
        kept[1].close()
    _workers[thread] = token, (worker := pickle.loads(packed))
    return worker


def _close_workers(token: str) -> None:
    """A job that is under way may yet open an agent, so this repeats until none is."""
    _ended.add(token)
    with _closing:
        for thread, (own, worker) in list(_workers.items()):
            if own == token:
                is_idle = _busy.get(thread) != token
                worker.close()
                if is_idle and _workers.get(thread) == (own, worker):
                    del _workers[thread]
    if token in list(_busy.values()):
        again = threading.Timer(CLOSING_SECONDS, _close_workers, [token])
        again.daemon = True
        again.start()
