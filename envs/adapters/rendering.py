"""What `render_mode` does, for every adapter. Pillow and pygame load when they are first needed."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError, unknown
from fiefdom.viewer.text import render_text

from ..batch import BatchEnv

if TYPE_CHECKING:
    from fiefdom.viewer.frames.windows import Window

RENDER_MODES = ["rgb_array", "human", "ansi"]
RENDER_FPS = 30


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}


class Screen:
    """Shows a batch's games: whole, or if `fogged`, as the learner knows each in its seat."""

    def __init__(self, batch: BatchEnv, mode: str | None, *, fogged: bool) -> None:
        self._batch, self._fogged = batch, fogged
        self._window: Window | None = None
        self.switch_to(mode)

    def switch_to(self, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise InputError(unknown("render mode", str(mode), RENDER_MODES))
        self.mode = mode

    def render(self, index: int, metadata: dict[str, Any]) -> Any:
        if self.mode == "ansi":
            return render_text(self._batch.world(self._game(index)), self._player(index))
        if self.mode == "rgb_array":
            return self.frame(index)
        return self.show(metadata)

    def frame(self, index: int) -> NDArray[np.uint8]:
        from fiefdom.viewer.frames.pictures import draw
        from fiefdom.viewer.frames.scenes import scene_of_world

        world, labels = self._batch.world(self._game(index)), self._batch.labels(self._game(index))
        return np.array(draw(scene_of_world(world, labels, self._player(index))))

    def show(self, metadata: dict[str, Any]) -> None:
        """In "human" mode, put the first game in the window."""
        if self.mode == "human":
            from fiefdom.viewer.frames.windows import Window

            self._window = self._window or Window()
            self._window.show(self.frame(0), metadata["render_fps"])

    def close(self) -> None:
        if self._window:
            self._window.close()
            self._window = None

    def _player(self, index: int) -> int | None:
        return self._batch.seats.item(index) if self._fogged else None

    def _game(self, index: int) -> int:
        return index // int(self._batch.seats.shape[1])
