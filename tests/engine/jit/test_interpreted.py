"""The engine also runs as plain Python, for debuggers and coverage, and plays the same."""

import pytest
from support.interpreter import TESTS, interpret
from support.sample import busy_world

pytestmark = pytest.mark.slow


def test_rule_tests_pass_without_the_compiler():
    names = "war/test_capture.py", "economy/test_construction.py", "seats/test_endings.py"
    files = [str(TESTS / "engine" / "mechanics" / name) for name in names]
    interpret("-m", "pytest", "-q", "-p", "no:cacheprovider", *files)


def test_a_game_has_the_same_digest_without_the_compiler():
    code = "from support.sample import *; w = busy_world(); w.advance(200); print(w.digest())"
    world = busy_world()
    world.advance(200)
    assert interpret("-c", code).strip() == world.digest()
