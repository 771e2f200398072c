"""Starting the process of a user's agent, and talking to it without ever waiting for good."""

import json
import os
import pickle
import subprocess
import sys
import weakref
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

from fiefdom.configs.errors import InputError

from .host import READY

BOOT_SECONDS = 300  # for Python and Fiefdom to load, before any of the agent's code
_PROGRAM = "from fiefdom.agents.hosted.host import serve; serve()"
# There is a worker for each core already.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class LostError(Exception):
    """The process hung or died, and has been ended. The message is the cause."""


class HungError(LostError):
    pass


class Process:
    """A process that runs `host.serve`. It is a `subprocess`, which daemons may start too."""

    def __init__(self, log: Path) -> None:
        self._child = _launch(log)
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._seconds: float = BOOT_SECONDS
        self.close = weakref.finalize(self, _end, self._child, self._requests)
        # Pipes have no timeouts on Windows, so threads wait on them.
        Thread(target=_write, args=(self._child.stdin, self._requests), daemon=True).start()
        Thread(target=_read, args=(self._child.stdout, self._replies), daemon=True).start()
        try:
            while self._line("to start") != READY:
                pass
        except LostError as error:
            raise InputError(f"cannot start Python for an agent: {error}; see {log}") from None

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def request(self, seconds: float, method: str, *arguments: Any) -> None:
        """Ask for something. Each of its replies has `seconds` to come."""
        self._seconds = seconds
        self._requests.put(pickle.dumps((seconds, method, arguments)))

    def reply(self, purpose: str) -> list[Any]:
        """The next reply. `purpose` ends the sentence "took over 5 s ..."."""
        line = self._line(purpose)
        with suppress(ValueError):
            if isinstance(reply := json.loads(line), list):
                return reply
        self.close()
        raise LostError("wrote over its process's replies")

    def _line(self, purpose: str) -> bytes:
        try:
            if line := self._replies.get(timeout=self._seconds):
                return line
            error = LostError(f"its process ended with code {self._child.wait(self._seconds)}")
        except (Empty, subprocess.TimeoutExpired):
            error = HungError(f"took over {self._seconds:g} s {purpose}")
        except BaseException:
            self.close()  # or the reply that is still to come would answer the next request
            raise
        self.close()
        raise error


def _launch(log: Path) -> subprocess.Popen[bytes]:
    settings = {
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "PYTHONHASHSEED": "0",  # sets of strings then fall in the same order on every worker
        "PYTHONIOENCODING": "utf-8:backslashreplace",
    }
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            return subprocess.Popen(
                [sys.executable, "-P", "-u", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
                env=_ONE_THREAD | dict(os.environ) | settings,
                # Out of reach of Ctrl-C, which would pass for the agent's own fault.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
    except OSError as error:
        raise InputError(f"cannot start a process that logs to {log}: {error}") from None


def _write(pipe: IO[bytes], requests: SimpleQueue[bytes | None]) -> None:
    with suppress(OSError), pipe:
        while request := requests.get():
            pickle.dump(request, pipe)
            pipe.flush()


def _read(pipe: IO[bytes], replies: SimpleQueue[bytes]) -> None:
    with suppress(OSError), pipe:
        for line in pipe:
            replies.put(line)
    replies.put(b"")


def _end(child: subprocess.Popen[bytes], requests: SimpleQueue[bytes | None]) -> None:
    child.kill()
    child.wait()
    requests.put(None)
