"""The engine also runs as plain Python, for debuggers and coverage, and plays the same."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.sample import busy_world

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[2]


def interpret(*arguments):
    search = os.pathsep.join(filter(None, [str(TESTS), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": search}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_rule_tests_pass_without_the_compiler():
    names = "war/test_capture.py", "economy/test_construction.py", "seats/test_endings.py"
    files = [str(TESTS / "engine" / "mechanics" / name) for name in names]
    files.append(str(TESTS / "engine" / "view" / "many_slots.py"))
    interpret("-m", "pytest", "-q", "-p", "no:cacheprovider", *files)


def test_a_game_has_the_same_digest_without_the_compiler():
    code = "from support.sample import *; w = busy_world(); w.advance(200); print(w.digest())"
    world = busy_world()
    world.advance(200)
    assert interpret("-c", code).strip() == world.digest()
