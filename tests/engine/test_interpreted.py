"""The engine also runs as plain Python, for debuggers and coverage, and plays the same."""

import os
import subprocess
import sys
from pathlib import Path

from support.sample import busy_world

from fiefdom import World, roll_out

HERE = Path(__file__).parent


def interpret(*arguments):
    search = os.pathsep.join(filter(None, [str(HERE.parent), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": search}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_rule_tests_pass_without_the_compiler():
    files = [str(HERE / f"test_{name}.py") for name in ("capture", "construction", "endings")]
    interpret("-m", "pytest", "-q", "-p", "no:cacheprovider", *files)


def test_a_game_has_the_same_digest_without_the_compiler():
    code = "from support.sample import *; w = busy_world(); w.advance(200); print(w.digest())"
    world = busy_world()
    world.advance(200)
    assert interpret("-c", code).strip() == world.digest()


def test_fetching_ahead_changes_no_game():
    code = (
        "import fiefdom; from fiefdom.engine import warming_within; warming_within.LARGE = 0; "
        "w = fiefdom.World('duel', 0); fiefdom.roll_out(w, 'rusher', 200); print(w.digest())"
    )
    world = World("duel", 0)
    roll_out(world, "rusher", 200)
    assert world.counters(0)["attacks_received"]
    assert interpret("-c", code).strip() == world.digest()
