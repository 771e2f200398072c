"""Running Python in another process, where the engine is not compiled."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]


def interpret(*arguments):
    search = os.pathsep.join(filter(None, [str(TESTS), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": search}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
