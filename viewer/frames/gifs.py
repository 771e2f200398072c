"""A whole game as an animated GIF."""

from pathlib import Path

import numpy as np
from PIL import Image

from fiefdom.configs.files import FileKind, atomic_write

from ..palette import THEME, marks_of, mix
from ..replays.replay import Replay
from .contents import FLASH_STEPS, Scene
from .crops import crop_of
from .maps import TINT
from .pictures import draw
from .scenes import scene_of_replay

MAX_FRAMES = 120
FRAME_MILLISECONDS, LAST_MILLISECONDS = 130, 3000
# Ours has a comment before its first frame. Those of 0.1 are known by their loop and their pace.
GIF = FileKind(
    "a GIF that Fiefdom wrote",
    rb"GIF89a.{,800}(\x21\xfe\x07Fiefdom|NETSCAPE2\.0\x03\x01\0\0\0\x21\xf9\x04.\x0d\0)",
)


def write_gif(replay: Replay, path: Path) -> None:
    """Evenly spaced steps from the first to the last, which is held for a moment."""
    header = replay.header
    stride = max(1, -(-header.steps // MAX_FRAMES))
    steps = [*range(0, header.steps, stride), header.steps]
    y, x = np.divmod(np.unique(replay.tables["cities"]["tile"]), header.map_size)
    last = scene_of_replay(replay, header.steps)
    crop = crop_of(last, zip(x.tolist(), y.tolist(), strict=True))

    def picture(step: int) -> Image.Image:
        return draw(scene_of_replay(replay, step, max(FLASH_STEPS, 2 * stride)), crop)

    # One palette and no dithering, so that what stands still is stored once.
    palette = _palette(last)
    frames = [picture(step).quantize(palette=palette, dither=Image.Dither.NONE) for step in steps]
    durations = [FRAME_MILLISECONDS] * (len(steps) - 1) + [LAST_MILLISECONDS]
    with atomic_write(path, GIF) as file:
        frames[0].save(
            file,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=durations,
            loop=0,
            comment="Fiefdom",
        )


def _palette(scene: Scene) -> Image.Image:
    """The flat colours of a picture, and a few shades for the edges between them."""
    colours = [mix(THEME.background, THEME.paper, share) for share in (0, 0.1, 0.3, 0.62, 0.8, 1)]
    colours += [mix(THEME.land, THEME.event, share) for share in (0, 0.06, 0.13, 0.55, 1)]
    colours += [mix(THEME.land, THEME.battle, share) for share in (0.3, 0.6, 1)]
    for style in scene.land.styles if scene.land else ():
        colours += [mix(style.colour, THEME.ink, share) for share in (0, 0.12, 0.3)]
    for colour in dict.fromkeys(mark.colour for mark in marks_of(scene.teams)):
        colours += [mix(THEME.land, colour, share) for share in (TINT, 0.6, 1)]
        colours.append(mix(colour, THEME.ink, 0.45))
    palette = Image.new("P", (1, 1))
    palette.putpalette([level for colour in colours for level in colour])
    return palette
