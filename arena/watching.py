"""Watching a stored game: as a page or a GIF, or by checking that it still plays the same."""

import os
import webbrowser
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import check_writable, user_path, write_text
from fiefdom.viewer.frames.gifs import GIF, write_gif
from fiefdom.viewer.page.render import PAGE, render_page
from fiefdom.viewer.replays.replay import Replay
from fiefdom.viewer.replays.verification import Difference, first_difference

from .calls import JsonResult
from .tournament.results import open_results

_OUTPUTS = {"page": (PAGE, (".html", ".htm")), "GIF": (GIF, (".gif",))}


@dataclass(frozen=True)
class Viewing(JsonResult):
    replay: Replay = field(repr=False)
    page: Path | None
    gif: Path | None
    verified: bool | None  # None if it was not asked
    difference: Difference | None

    def to_json(self) -> dict[str, Any]:
        """What `fiefdom watch --json` prints."""
        header = self.replay.header
        fields = header.model_dump(include={"seed", "version", "steps", "ending"})
        return {"scenario": header.name, **fields, **super().to_json()}


def watch(
    source: str | Path | Replay,
    game: str | None = None,
    *,
    out: str | Path | None = None,
    gif: str | Path | bool = False,
    verify: bool = False,
    open_browser: bool = True,
) -> Viewing:
    """Write a game's page, and open it. With `gif` or `verify`, only `out` asks for a page.

    `source` is a replay, its file, or a tournament's folder, in which `game` is an id or the start
    of one. Files that are not named go beside the source.
    """
    replay, stem = _fetch(source, game)
    page = _target("page", out or not (gif or verify), stem)
    animation = _target("GIF", gif, stem)
    difference = first_difference(replay) if verify else None
    if animation:
        write_gif(replay, animation)
    if page:
        write_text(page, PAGE, render_page(replay))
        if open_browser:
            webbrowser.open(page.resolve().as_uri())
    return Viewing(replay, page, animation, not difference if verify else None, difference)


def _fetch(source: str | Path | Replay, game: str | None) -> tuple[Replay, Path]:
    """The replay, and the path, less its suffix, of what is written for it by default."""
    if isinstance(source, Replay):
        return source, Path(f"game-{source.header.seed}")
    path = user_path(source)
    if game is not None:
        with open_results(path) as results:
            return results.replay(game), results.path.parent / f"game-{results.game(game).id}"
    if os.path.isdir(path):
        raise InputError(
            f"{path} is a folder: name a replay in it, or if it holds a tournament, "
            "a game from games.csv with --game ID"
        )
    return Replay.load(path), path.with_suffix("")


def _target(kind: str, wanted: str | Path | bool, stem: Path) -> Path | None:
    if not wanted:
        return None
    file_kind, suffixes = _OUTPUTS[kind]
    path = user_path(f"{stem}{suffixes[0]}" if wanted is True else wanted)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: a {kind}'s name ends in {suffixes[0]}")
    check_writable(path, file_kind)
    return path
