"""Compiled code is kept on disk, and shared."""

import runpy
import threading
from unittest.mock import Mock

import pytest
from filelock import FileLock
from numba import types
from numba.core import event

from fiefdom.engine import code_cache

SOURCE = """
from fiefdom.engine.kernels import entry

@entry
def double(number):
    return 2 * number
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Makes the entry anew, as a new process would, from a copy of its file in some folder."""
    monkeypatch.setenv("FIEFDOM_CACHE_DIR", str(tmp_path / "cache"))

    def load(folder="here"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "sums.py").write_text(SOURCE)
        return runpy.run_path(str(tmp_path / folder / "sums.py"), run_name=__name__)["double"]

    return load


def compiles(entry):
    assert entry(21) == 42
    return bool(entry.stats.cache_misses)


def test_copies_of_the_same_sources_share_one_compile(load):
    assert [compiles(load(folder)) for folder in ("here", "here", "there")] == [True, False, False]


def test_an_entry_that_was_compiled_to_be_linked_is_not_compiled_again_to_be_called(load):
    load().compile(types.int64(types.int64))
    assert not compiles(load())


def test_a_compile_that_another_has_begun_is_waited_for_and_counts_as_compiling(load, tmp_path):
    assert compiles(load())
    [index] = tmp_path.rglob("*.nbi")
    hidden = index.rename(tmp_path / "hidden")
    lock = FileLock(index.with_suffix(".lock"), thread_local=False)
    lock.acquire()
    finish = threading.Timer(0.3, lambda: (hidden.rename(index), lock.release()))
    listener = Mock(event.Listener, notify=lambda happened: happened.is_start and finish.start())
    with event.install_listener("numba:compile", listener):
        assert not compiles(load())


def test_a_lock_that_is_never_released_only_delays_a_compile(load, tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "PATIENCE_SECONDS", 0.1)
    assert compiles(load())
    [index] = tmp_path.rglob("*.nbi")
    with FileLock(index.with_suffix(".lock")):
        assert not compiles(load())
        index.unlink()
        assert compiles(load())


def test_where_no_folder_can_be_written_each_run_compiles(load, tmp_path):
    (tmp_path / "cache").touch()
    assert [compiles(load()), compiles(load())] == [True, True]
