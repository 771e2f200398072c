"""The last release in a process of its own, to take turns with the code at hand."""

import multiprocessing
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

VERSION, COMMIT = "1.0.0", "c760c8c"


@contextmanager
def released() -> Iterator[Callable[..., Any]]:
    """Give a function that makes a call where `import fiefdom` gets the release."""
    source = f"git+{Path(__file__).parents[2].as_uri()}@{COMMIT}"
    with tempfile.TemporaryDirectory() as folder:
        install = "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, source
        subprocess.run([sys.executable, *install], check=True)
        spawn = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawn, import_from, (folder,)) as pool:
            yield lambda function, *arguments: pool.submit(function, *arguments).result()


def import_from(folder: str) -> None:
    sys.path.insert(0, folder)
    import fiefdom

    assert Path(fiefdom.__file__).is_relative_to(folder), "the code at hand was imported first"
