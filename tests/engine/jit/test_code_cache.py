"""Compiled code is kept on disk, and shared."""

import importlib
import os
import runpy
import sys
import tempfile
import threading
from pathlib import Path
from unittest.mock import Mock

import numba
import platformdirs
import pytest
from filelock import FileLock
from numba import types
from numba.core import codegen, event

from fiefdom.engine.jit import code_cache

SOURCE = """
from fiefdom.engine.jit.kernels import entry

@entry
def double(number):
    return 2 * number
"""
CALLEE = """
from fiefdom.engine.jit.kernels import kernel
from .deeper.numbers import FACTOR

@kernel
def factor():
    return FACTOR
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Makes the entry anew, as a new process would, from a copy of its file in some folder."""
    monkeypatch.setenv("FIEFDOM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(platformdirs, "user_cache_dir", lambda _: str(tmp_path / "home"))
    monkeypatch.setattr(tempfile, "gettempdir", lambda: str(tmp_path))

    def load(folder="here"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "sums.py").write_text(SOURCE)
        return runpy.run_path(str(tmp_path / folder / "sums.py"), run_name=__name__)["double"]

    return load


def compiles(entry):
    assert entry(21) == 42
    return bool(entry.stats.cache_misses)


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")


def forbid_writing(monkeypatch, *folders):
    """Permissions would not hold back the superuser."""
    make = tempfile.TemporaryFile

    def refuse(dir):
        if any(Path(dir).is_relative_to(folder) for folder in folders):
            raise PermissionError
        return make(dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)


def age(folder, days):
    for path in folder.rglob("*"):
        os.utime(path, (path.stat().st_mtime - days * 24 * 3600,) * 2)


def test_copies_of_the_same_sources_share_one_compile(load):
    assert [compiles(load(folder)) for folder in ("here", "here", "there")] == [True, False, False]


def test_an_entry_that_was_compiled_to_be_linked_is_not_compiled_again_to_be_called(load):
    load().compile(types.int64(types.int64))
    assert not compiles(load())


def test_a_compile_that_another_has_begun_is_waited_for_and_counts_as_compiling(load, tmp_path):
    assert compiles(load())
    [code] = tmp_path.rglob("*.code")
    hidden = code.rename(tmp_path / "hidden")
    lock = FileLock(code.with_suffix(".lock"), thread_local=False)
    lock.acquire()
    finish = threading.Timer(0.3, lambda: (hidden.rename(code), lock.release()))
    listener = Mock(event.Listener, notify=lambda happened: happened.is_start and finish.start())
    with event.install_listener("numba:compile", listener):
        assert not compiles(load())


def test_a_lock_that_is_never_released_only_delays_a_compile(load, tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "PATIENCE_SECONDS", 0.1)
    assert compiles(load())
    [code] = tmp_path.rglob("*.code")
    with FileLock(code.with_suffix(".lock")):
        assert not compiles(load())
        code.unlink()
        assert compiles(load())


def test_where_no_folder_can_be_written_each_run_compiles(load, tmp_path, monkeypatch):
    forbid_writing(monkeypatch, tmp_path)
    assert [compiles(load()), compiles(load())] == [True, True]


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:-100] + bytes(50) + whole[-50:],
    ],
    ids=["emptied", "cut off", "changed"],
)
def test_damaged_code_is_compiled_again_and_replaced(load, tmp_path, damage):
    assert compiles(load())
    for path in files_in(tmp_path / "cache"):
        path.write_bytes(damage(path.read_bytes()))
    assert [compiles(load()), compiles(load())] == [True, False]


def test_a_full_quota_costs_only_the_keeping(load, tmp_path, capsys):
    resource, entry = pytest.importorskip("resource"), load()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        assert compiles(entry)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "cannot keep compiled code" in capsys.readouterr().err
    assert files_in(tmp_path / "cache") == []


@pytest.mark.parametrize("read_only", [["cache"], ["cache", "home"]])
def test_a_read_only_cache_is_used_and_what_it_lacks_is_kept_elsewhere(
    load, tmp_path, monkeypatch, read_only
):
    assert compiles(load())
    warm = files_in(tmp_path / "cache")
    forbid_writing(monkeypatch, *(tmp_path / folder for folder in read_only))
    assert not compiles(load())
    entries = load(), load()
    assert [entry(0.5) for entry in entries] == [1, 1]
    assert [bool(entry.stats.cache_misses) for entry in entries] == [True, False]
    assert [path for folder in read_only for path in files_in(tmp_path / folder)] == warm


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="each user has a temporary folder")
def test_no_code_is_taken_from_a_temporary_folder_that_others_can_write(
    load, tmp_path, monkeypatch
):
    forbid_writing(monkeypatch, tmp_path / "cache", tmp_path / "home")
    assert [compiles(load()), compiles(load())] == [True, False]
    (tmp_path / f"fiefdom-{os.getuid()}").chmod(0o777)
    assert compiles(load())


def test_a_chosen_folder_that_can_be_written_is_the_only_one_read(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("FIEFDOM_CACHE_DIR")
        assert compiles(load())
    assert compiles(load())


@pytest.mark.parametrize(
    "other",
    [
        (numba, "__version__", "0.68.99"),
        (sys.implementation, "cache_tag", "cpython-399"),
        (codegen.CPUCodegen, "magic_tuple", lambda _: ("another", "processor", "")),
    ],
    ids=["numba", "python", "processor"],
)
def test_installations_that_share_a_folder_each_keep_their_own_code(load, monkeypatch, other):
    for first in (True, False):
        assert compiles(load()) == first
        with monkeypatch.context() as patch:
            patch.setattr(*other)
            assert compiles(load()) == first


def test_only_our_own_code_that_has_long_been_unused_is_pruned(load, tmp_path):
    cache = tmp_path / "cache"
    load()(0.5)
    [unused] = files_in(cache)
    assert compiles(load())
    for name in ("notes.txt", "fiefdom-notes.code", "fiefdom-run.lock"):
        (cache / name).write_text("the user's own")
    age(cache, days=20)
    assert not compiles(load())
    age(cache, days=20)
    load()(1j)
    assert not unused.exists()
    assert not compiles(load())
    assert sum(path.read_bytes() == b"the user's own" for path in cache.iterdir()) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "factor"),
    [
        ("from .deep.deeper.numbers import FACTOR", "FACTOR"),
        ("from .deep.deeper import (  # (a remark)\n    other,\n    numbers,\n)", "numbers.FACTOR"),
        ("from . import deep", "deep.FACTOR"),
        ("from .deep.deeper.other import FACTOR", "FACTOR"),
        ("import os, sums.deep.deeper.numbers as numbers", "numbers.FACTOR"),
        ("import sums.deep", "sums.deep.FACTOR"),
        ("from .deep.callee import factor", "factor()"),
    ],
)
def test_a_change_in_what_an_entry_imports_compiles_it_again(
    load, tmp_path, monkeypatch, line, factor
):
    files = {
        "__init__.py": "",
        "entries.py": f"{line}\n{SOURCE.replace('2 *', f'{factor} *')}",
        "unrelated.py": "",
        "deep/__init__.py": "from .deeper.numbers import FACTOR",
        "deep/callee.py": CALLEE,
        "deep/deeper/__init__.py": "",
        "deep/deeper/other.py": "from ..deeper.numbers import FACTOR",
        "deep/deeper/numbers.py": "FACTOR = 2",
    }
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(changes):
        files.update(changes)
        for name, source in files.items():
            (tmp_path / "sums" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "sums" / name).write_text(source)
        try:
            entry = importlib.import_module("sums.entries").double
            return entry(21), bool(entry.stats.cache_misses)
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "sums"]:
                del sys.modules[name]

    assert run({}) == (42, True)
    assert run({"unrelated.py": "FACTOR = 4"}) == (42, False)
    assert run({"deep/deeper/numbers.py": "FACTOR = 3"}) == (63, True)
    edited = {"deep/callee.py": CALLEE.replace("return FACTOR", "return FACTOR + 1")}
    assert run(edited) == ((84, True) if "callee" in line else (63, False))
