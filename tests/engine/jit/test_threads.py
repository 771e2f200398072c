"""Sharing a batch's worlds among threads."""

import time
from threading import Event

import pytest

from fiefdom.engine.jit.threads import share


@pytest.mark.parametrize(("worlds", "threads"), [(2, 2), (7, 3), (100, 2), (5000, 4)])
def test_threads_take_each_world_once(worlds, threads):
    taken = []

    def job(first, stop):
        taken.extend(range(first, stop))
        return stop - first

    assert share(job, worlds, threads) == worlds
    assert sorted(taken) == list(range(worlds))


def test_an_error_reaches_the_caller_only_when_no_thread_is_playing():
    began, finished = Event(), []

    def job(first, _):
        if first == 0:
            began.wait()
            raise ValueError("a bot failed")
        began.set()
        time.sleep(0.05)  # so that the error comes first
        finished.append(first)
        return 0

    with pytest.raises(ValueError, match="a bot failed"):
        share(job, 2, 2)
    assert finished == [1]
