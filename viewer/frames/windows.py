"""The window of `render_mode="human"`."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would greet on stdout

import pygame


class Window:
    """It opens for the first frame. Once the user has shut it, the game runs on unseen."""

    def __init__(self) -> None:
        self._shut = False
        self._window: pygame.Window | None = None

    def show(self, frame: NDArray[np.uint8], frames_per_second: float) -> None:
        if self._shut:
            return
        height, width, _ = frame.shape
        window = self._window = self._window or self._open(width, height)
        window.get_surface().blit(pygame.image.frombytes(frame.tobytes(), (width, height), "RGB"))
        window.flip()
        self._clock.tick(frames_per_second)
        if any(event.type == pygame.WINDOWCLOSE for event in pygame.event.get()):
            self.close()
            self._shut = True

    def close(self) -> None:
        if self._window:
            self._window.destroy()
            self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of an environment opens a window of its own."""
        return Window, ()

    def _open(self, width: int, height: int) -> pygame.Window:
        try:
            pygame.display.init()
            self._clock = pygame.time.Clock()
            return pygame.Window("Fiefdom", (width, height))
        except pygame.error as error:
            raise InputError(f'cannot open a window ({error}); use "rgb_array"') from None
