"""The time and the memory of a command, from its launch to its exit."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    printed: str
    seconds: float
    peak_bytes: int  # resident in all its processes at once; 0 unless it was watched


def run_python(*arguments: object, watch_every: float | None = None, **options) -> Run:
    """`watch_every` so many seconds, its memory is read."""
    command, began, sizes = [sys.executable, *map(str, arguments)], time.perf_counter(), [0]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        if watch_every:
            threading.Thread(target=watch, args=(process.pid, watch_every, sizes)).start()
        printed, _ = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(printed, time.perf_counter() - began, max(sizes))


def run_fiefdom(*arguments: object, **options) -> Run:
    return run_python("-m", "fiefdom", *arguments, **options)


def watch(pid: int, seconds: float, sizes: list[int]) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.is_running():
            sizes.append(sum(map(resident_bytes, [process, *process.children(recursive=True)])))
            time.sleep(seconds)


def resident_bytes(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss
    return 0
