import pickle
from contextlib import closing

import pytest

from fiefdom.arena import pools


@pytest.fixture
def pooled_jobs(monkeypatch):
    """The jobs that several workers were given, who here start no process.

    Each is a pickled copy all the same, and results come back pickled and last first.
    `test_workers.py` has the real ones.
    """
    given, run_locally = [], pools._run_locally

    def copy(value):
        return pickle.loads(pickle.dumps(value))

    def run(workers, worker, jobs):
        if workers == 1:
            yield from run_locally(workers, worker, jobs)
            return
        given.extend(jobs)
        for first in range(workers):
            with closing(copy(worker)) as own:
                yield from (copy(own(copy(job))) for job in jobs[::-1][first::workers])

    monkeypatch.setattr(pools, "_run_locally", run)
    return given
