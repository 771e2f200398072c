"""What a game of users' agents depends on besides its entrants, and when it is played again."""

import re
import sys
from pathlib import Path
from typing import NamedTuple, Self

from fiefdom.agents.hosted.fingerprints import fingerprint

from .rows import PlayedGame

# Causes of forfeits that may be the machine's: its memory, disk, libraries or a killed process.
_MAY_PASS = re.compile(
    r"^its process ended|^took over \S+ s to |ImportError|ModuleNotFoundError|OSError"
    r"|\[Errno |\[WinError |MemoryError|out of memory|can't allocate memory"
)


class Terms(NamedTuple):
    move_seconds: float
    setup: str  # a digest of Python, the installed packages and the choice of workers
    slowest_move: float = 0  # in seconds, of those answered in the game's job

    @classmethod
    def of_run(cls, move_seconds: float, workers: int | None, cluster: str | None) -> Self:
        packages = {one.name for folder in sys.path for one in Path(folder).glob("*.dist-info")}
        return cls(move_seconds, fingerprint([sys.version, sorted(packages), workers, cluster]))

    def keep(self, game: PlayedGame, then: "Terms | None") -> bool:
        """Whether a game that was stored under `then` stands under these. None is not known."""
        causes = [row.forfeit for row in game.seats if row.forfeit is not None]
        if not causes:
            return then is None or min(then.slowest_move, then.move_seconds) <= self.move_seconds
        same = then is not None and then._replace(slowest_move=0) == self
        return same and not any(map(_MAY_PASS.search, causes))
