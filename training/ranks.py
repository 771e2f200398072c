"""The processes of one run, and what passes between them: only tensors and bytes, never a pickle.

Each rank plays its own worlds. They are those of `torchrun`, or else this machine's own.
"""

import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.distributed
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from fiefdom.agents.hosted.fingerprints import pickle_with_code
from fiefdom.arena.pools import processes
from fiefdom.configs.errors import InputError

PATIENCE = timedelta(minutes=15)  # for a rank that neither answers nor closes its connections
dist: Any = torch.distributed  # much of it has no types
_launches = itertools.count()  # so that a script may train more than once


class RankLostError(InputError):
    """Another of the run's processes has stopped."""


class Ranks:
    """One rank's link to all. Every rank makes the same calls, in the same order."""

    def __init__(self, group: Any = None, *, neighbours: int = 1) -> None:
        """`neighbours` is how many of them share this machine."""
        self._group, self.neighbours = group, neighbours
        self.rank: int = group.rank() if group else 0
        self.size: int = group.size() if group else 1

    @property
    def is_first(self) -> bool:
        """The first rank alone reads and writes the run's folder."""
        return self.rank == 0

    def total(self, numbers: ArrayLike) -> NDArray[np.float64]:
        totals = np.array(numbers, np.float64)
        self._wait("allreduce", torch.from_numpy(totals))
        return totals

    def total_gradients(self, weights: Sequence[Tensor]) -> list[Tensor]:
        gradients = [torch.zeros_like(one) if one.grad is None else one.grad for one in weights]
        self._together("allreduce", gradients)
        return gradients

    def follow_first(self, tensors: Sequence[Tensor]) -> None:
        """Overwrite these with the first rank's."""
        self._together("broadcast", tensors, 0)

    def bytes_of(self, rank: int, data: bytes) -> bytes:
        """Those that one rank gave."""
        size = int(self.total(len(data) * (rank == self.rank)))
        shared = np.frombuffer(data, np.uint8).copy() if rank == self.rank else np.empty(size, "u1")
        self._wait("broadcast", torch.from_numpy(shared), rank)
        return shared.tobytes()

    @torch.no_grad()
    def _together(self, operation: str, tensors: Sequence[Tensor], *more: Any) -> None:
        """One message for all of them costs less than one for each."""
        if self._group and any(one.numel() for one in tensors):
            flat = torch.cat([one.flatten().float() for one in tensors]).cpu()
            self._wait(operation, flat, *more)
            parts = torch.split(flat.to(tensors[0].device), [one.numel() for one in tensors])
            for one, part in zip(tensors, parts, strict=True):
                one.copy_(part.view(one.shape))

    def _wait(self, operation: str, tensor: Tensor, *more: Any) -> None:
        if self._group:
            with _linked():
                getattr(self._group, operation)(tensor, *more).wait()


def launched_ranks() -> Ranks:
    """Those that `torchrun` has started, or else this process alone."""
    if "TORCHELASTIC_RUN_ID" not in os.environ or int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return Ranks()
    with _linked():
        store, rank, size = next(dist.rendezvous("env://", timeout=PATIENCE))
        launch = f"fiefdom/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}/{next(_launches)}"
        group = dist.ProcessGroupGloo(dist.PrefixStore(launch, store), rank, size, PATIENCE)
    return Ranks(group, neighbours=int(os.environ.get("LOCAL_WORLD_SIZE", "1")))


@contextmanager
def local_ranks(size: int, follow: Callable[[Ranks], object]) -> Iterator[Ranks]:
    """This process is the first of `size` ranks. Each of the others is new, and calls `follow`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        follower = _Follower(str(Path(scratch, "store")), size, follow)
        try:
            pickled = pickle_with_code(follower)
        except Exception as error:
            raise InputError(
                f"the run's agents or network cannot be sent to another process ({error}); "
                "name them by their files, or train with one worker"
            ) from error
        with processes(size - 1, pickled) as submit:
            others = [submit(rank) for rank in range(1, size)]
            store = dist.FileStore(follower.path, -1)
            while not store.check([f"ready/{rank}" for rank in range(1, size)]):
                time.sleep(0.02)
                for failed in (one for one in others if one.done()):
                    failed.result()
            try:
                yield _on_loopback(store, 0, size)
            except RankLostError:  # its own error says more
                for lost in wait(others, 5, FIRST_EXCEPTION).done:
                    if not isinstance(lost.exception(), RankLostError):
                        lost.result()
                raise


@dataclass
class _Follower:
    """A `Worker`, whose job is a rank."""

    path: str
    size: int
    follow: Callable[[Ranks], object]

    def __call__(self, rank: int) -> None:
        store = dist.FileStore(self.path, -1)
        store.set(f"ready/{rank}", "")
        ranks = _on_loopback(store, rank, self.size)
        try:
            self.follow(ranks)
        finally:
            ranks._group = None  # closes its connections, which a traceback would keep open

    def close(self) -> None:
        pass


def _on_loopback(store: Any, rank: int, size: int) -> Ranks:
    """By default gloo listens on the address of the machine's name, which others may reach."""
    gloo = dist.ProcessGroupGloo
    options = gloo._Options()
    with _linked():
        options._devices, options._timeout = [gloo.create_device(hostname="127.0.0.1")], PATIENCE
        return Ranks(gloo(store, rank, size, options), neighbours=size)


@contextmanager
def _linked() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        cause = str(error).rpartition("] ")[2].partition("\n")[0]
        raise RankLostError(
            f"another rank has stopped or cannot be reached: {cause:.200}"
        ) from None
