"""A whole picture: the map, and a scoreboard beside it."""

from PIL import Image

from .contents import Scene
from .crops import SIDE, Crop, crop_of
from .maps import MapPicture
from .scoreboard import BOARD, Scoreboard

WIDTH, HEIGHT = SIDE + BOARD, SIDE


def draw(scene: Scene, crop: Crop | None = None) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, HEIGHT))
    picture.paste(MapPicture(scene, crop or crop_of(scene)).draw())
    picture.paste(Scoreboard(scene).draw(), (SIDE, 0))
    return picture
