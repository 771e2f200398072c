"""What only a real process shows: its imports, its file descriptors and its encoding."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def run_module(*words, flags=(), **environment):
    command = [sys.executable, *flags, "-m", "fiefdom", *words]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done


def test_help_imports_neither_numba_nor_torch():
    done = run_module("--help", flags=["-X", "importtime"])
    imported = {line.rpartition(b"|")[2].strip() for line in done.stderr.splitlines()}
    assert b"typer" in imported
    assert not {b"numba", b"torch"} & imported
    assert b"evaluate" in done.stdout


def test_json_stays_clean_when_an_agent_writes_to_the_descriptor_itself():
    Path("loud.py").write_text(
        "import os, sys\n"
        "os.write(1, b'raw ')\n"
        "class Bot:\n"
        "    def act_view(self, view):\n"
        "        return print('buffered', file=sys.__stdout__) or 0\n"
    )
    done = run_module("match", "loud.py", "--set", "ending.steps=1", "--json")
    assert json.loads(done.stdout)["steps"] == 1
    assert {b"raw", b"buffered"} <= set(done.stderr.split())  # a compile's notice may part them


def test_a_name_that_cp1252_cannot_spell_is_escaped():
    done = run_module("new", "game", "é城", PYTHONIOENCODING="cp1252")
    assert "é\\u57ce" in done.stdout.decode("cp1252")
