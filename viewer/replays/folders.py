"""A folder that games are written into, one after another."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import user_path

from .files import SUFFIX
from .replay import Replay

_NAME = re.compile(r"game-([0-9]{1,12})\b")


class ReplayFolder:
    """Files are numbered on from the highest that is there. Several processes may share it."""

    def __init__(self, path: str | Path) -> None:
        if not isinstance(path, str | os.PathLike) or not str(path):
            raise InputError(f"replays need a folder's path, not {path!r:.60}")
        self.path = user_path(path).absolute()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()  # now, and not once a game is played
            numbered = filter(None, (_NAME.match(file.name) for file in self.path.iterdir()))
            self._number = max((int(name[1]) for name in numbered), default=-1)
        except OSError as error:
            raise InputError(f"cannot keep replays in {path}: {error.strerror}") from None

    def add(self, replay: Replay, remark: str = "") -> Path:
        """Write a new file, such as game-00012.replay, or game-00012-loss.replay with a remark."""
        path = self._claim(remark and f"-{remark}")
        try:
            replay.save(path)
        except BaseException:
            path.unlink()
            raise
        return path

    def _claim(self, ending: str) -> Path:
        while True:
            self._number += 1
            path = self.path / f"game-{self._number:05}{ending}{SUFFIX}"
            try:
                with suppress(FileExistsError):
                    path.touch(exist_ok=False)
                    return path
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from None
