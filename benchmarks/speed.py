"""Fiefdom's speed and size against its targets, for docs/results/speed.md.

    pip install -e ".[dev]" magent2
    python benchmarks/speed.py [NAME...] [--skip NAME...]

It exits with 1 if a target is missed.
"""

import argparse
import multiprocessing
import os
import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec

from measures.rows import HEADING, Row

MEASURES = {
    "batch": "stepping:batch",
    "large": "stepping:large_batch",
    "vector": "stepping:vector",
    "release": "stepping:since_release",
    "politics": "stepping:politics",
    "counters": "stepping:counters",
    "threads": "stepping:threads",
    "realm": "stepping:realm",
    "parallel": "adapters:parallel",
    "single": "adapters:single",
    "aec": "adapters:aec",
    "training": "training:training",
    "self-play": "training:self_play",
    "massive": "scale:massive",
    "scaling": "scale:scaling",
    "clone": "scale:clone",
    "fibich": "commands:fibich",
    "compile": "commands:first_start",
    "start": "commands:later_starts",
}


def take(name: str) -> list[Row]:
    return list(pkgutil.resolve_name(f"measures.{MEASURES[name]}")())


def take_apart(name: str) -> list[Row]:
    """In a new process, so that no measure inherits another's threads, heap or imports."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(take, name).result()


def chosen_names() -> list[str]:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(MEASURES)}")
    parser.add_argument("--skip", nargs="+", default=[], metavar="NAME")
    arguments = parser.parse_args()
    if unknown := {*arguments.names, *arguments.skip} - MEASURES.keys():
        parser.error(f"no measure is named {min(unknown)!r}; choose from {', '.join(MEASURES)}")
    names = [name for name in arguments.names or MEASURES if name not in arguments.skip]
    if any("stepping" in MEASURES[name] for name in names) and not find_spec("magent2"):
        parser.error("the peer is missing: pip install magent2")
    return names


def main() -> None:
    names, missed = chosen_names(), False
    os.environ["OMP_NUM_THREADS"] = "1"  # MAgent2 would otherwise use every core
    print(HEADING, flush=True)
    for name in names:
        for row in take_apart(name):
            print(row.markdown(name), flush=True)
            missed |= not row.met
    sys.exit(missed)


if __name__ == "__main__":
    main()
