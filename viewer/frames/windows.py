"""The window of `render_mode="human"`.

`pygame` and `pygame-ce` install over each other, so Fiefdom requires neither and works with both.
"""

import os

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would greet on stdout

try:
    import pygame
except ModuleNotFoundError:
    raise InputError('render_mode="human" needs pygame: pip install pygame-ce') from None


class Window:
    """A process has one. Once the user has shut it, the game runs on unseen."""

    def __init__(self) -> None:
        self._shut, self._clock = False, pygame.time.Clock()

    def show(self, frame: NDArray[np.uint8], frames_per_second: float) -> None:
        if self._shut:
            return
        picture = pygame.surfarray.make_surface(frame.swapaxes(0, 1))
        (pygame.display.get_surface() or _open(picture.get_size())).blit(picture, (0, 0))
        pygame.display.flip()
        self._clock.tick(frames_per_second)
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.close()
            self._shut = True

    def close(self) -> None:
        pygame.display.quit()

    def __reduce__(self) -> tuple[type["Window"], tuple[()]]:
        """A clock cannot be copied."""
        return Window, ()


def _open(size: tuple[int, int]) -> pygame.Surface:
    try:
        pygame.display.init()
        pygame.display.set_caption("Fiefdom")
        return pygame.display.set_mode(size)
    except pygame.error as error:
        raise InputError(f'cannot open a window ({error}); use "rgb_array"') from None
