"""Running an example as its user would, but in this process."""

import contextlib
import runpy
from pathlib import Path
from unittest import mock

import torch

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_example(command, folder):
    """Return the names that it defines."""
    words, threads = command.split(), torch.get_num_threads()
    try:
        with contextlib.chdir(folder), mock.patch("sys.argv", words):
            return runpy.run_path(str(EXAMPLES / words[0]), run_name="__main__")
    finally:
        torch.set_num_threads(threads)
