"""A whole game as an animated GIF."""

from pathlib import Path

import numpy as np
from PIL import Image

from fiefdom.configs.files import atomic_write
from fiefdom.viewer.frames.maps import crop_around
from fiefdom.viewer.frames.pictures import HEIGHT, WIDTH, draw
from fiefdom.viewer.frames.scenes import FLASH_STEPS, scene_of_replay
from fiefdom.viewer.replays.replay import Replay

MAX_FRAMES = 180
FRAME_MILLISECONDS, LAST_MILLISECONDS = 90, 3000
COLOURS, PALETTE_FRAMES = 127, 6


def write_gif(replay: Replay, path: Path) -> None:
    """Evenly spaced steps from the first to the last, which is held for a moment."""
    header = replay.header
    stride = max(1, -(-header.steps // MAX_FRAMES))
    steps = [*range(0, header.steps, stride), header.steps]
    y, x = np.divmod(np.unique(replay.tables["cities"]["tile"]), header.map_size)
    crop = crop_around(zip(x.tolist(), y.tolist(), strict=True), header.map_size)

    def picture(step: int) -> Image.Image:
        return draw(scene_of_replay(replay, step, max(FLASH_STEPS, 3 * stride)), crop)

    # One palette and no dithering, so that what stands still is stored once.
    palette = _palette([picture(step) for step in steps[:: -(len(steps) // PALETTE_FRAMES + 1)]])
    frames = [picture(step).quantize(palette=palette, dither=Image.Dither.NONE) for step in steps]
    durations = [FRAME_MILLISECONDS] * (len(steps) - 1) + [LAST_MILLISECONDS]
    with atomic_write(path) as file:
        frames[0].save(
            file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
        )


def _palette(pictures: list[Image.Image]) -> Image.Image:
    sheet = Image.new("RGB", (WIDTH, HEIGHT * len(pictures)))
    for row, picture in enumerate(pictures):
        sheet.paste(picture, (0, row * HEIGHT))
    return sheet.quantize(COLOURS, Image.Quantize.FASTOCTREE)
