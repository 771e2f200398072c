"""A whole picture: the map, and a scoreboard beside it."""

from PIL import Image

from .boards import BOARD, draw_board
from .crops import SIDE, Crop, crop_of
from .maps import draw_map
from .scenery import Scene

WIDTH, HEIGHT = SIDE + BOARD, SIDE


def draw(scene: Scene, crop: Crop | None = None) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, HEIGHT))
    picture.paste(draw_map(scene, crop or crop_of(scene)))
    picture.paste(draw_board(scene), (SIDE, 0))
    return picture
