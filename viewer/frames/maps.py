"""The map: land and fog, cities sized by points, armies on their routes, battles and captures."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from PIL import Image

from fiefdom.engine.codes import NONE, Mission
from fiefdom.engine.plain import Place
from fiefdom.viewer.frames import glyphs
from fiefdom.viewer.frames.canvas import Canvas, Point, faded, mix, outline
from fiefdom.viewer.frames.scenes import Clash, March, Scene, Town
from fiefdom.viewer.palette import THEME, mark_of, rgb

SIDE = 512  # pixels
WHOLE_MAP_TILES = 24  # a wider map is shown only where it has cities
TINT = 0.2  # of its owner's colour, in the land round a city
HALF_SIZE_POINTS = 30  # a city with these has grown half of the way to its largest


class Crop(NamedTuple):
    """A square of tiles."""

    west: int
    north: int
    tiles: int


def crop_around(places: Iterable[Place], map_size: int) -> Crop:
    """It grows by four tiles at a time, so that it stays still from one picture to the next."""
    corners = list(zip(*places, strict=True))
    if map_size <= WHOLE_MAP_TILES or not corners:
        return Crop(0, 0, map_size)
    lows = [(min(values) - 1) // 4 * 4 for values in corners]
    spans = [(max(values) + 5) // 4 * 4 - low for values, low in zip(corners, lows, strict=True)]
    tiles = min(map_size, max(*spans, WHOLE_MAP_TILES))
    starts = (low - (tiles - span) // 2 for low, span in zip(lows, spans, strict=True))
    west, north = (min(max(0, start), map_size - tiles) for start in starts)
    return Crop(west, north, tiles)


def draw_map(scene: Scene, crop: Crop) -> Image.Image:
    return _Map(scene, crop).draw()


class _Map:
    def __init__(self, scene: Scene, crop: Crop) -> None:
        self.scene, self.crop = scene, crop
        self.canvas = Canvas(SIDE, SIDE, THEME.fog if scene.sight else THEME.land)
        self.tile = SIDE / crop.tiles
        self.unit = min(max(self.tile, 6), 40)  # what things are sized by: a tile, within reason

    def draw(self) -> Image.Image:
        self._land()
        for march in self.scene.marches:
            self._route(march)
        radii = {town.place: self._radius(town) for town in self.scene.towns}
        for clash in self.scene.clashes:
            self._clash(clash, radii.get(clash.place, self.unit / 5))
        for march in self.scene.marches:
            self._army(march)
        for town in self.scene.towns:
            self._town(town)
        return self.canvas.finish()

    def _land(self) -> None:
        canvas, scene = self.canvas, self.scene
        for town in scene.towns:
            if scene.sight and town.owner == scene.player:
                reach = min(scene.sight * self.tile, 2 * SIDE)
                canvas.disc(self._at(town.place), reach, THEME.land)
        for town in scene.towns:
            if town.owner != NONE:
                tint = mix(THEME.land, mark_of(town.owner).colour, TINT)
                canvas.disc(self._at(town.place), self._radius(town) + self.unit * 0.55, tint)
        every, colour = math.ceil(8 / self.tile), faded(THEME.event, 0.2)
        for at in (line * self.tile for line in range(every, self.crop.tiles, every)):
            canvas.line((at, 0), (at, SIDE), colour, 0.7)
            canvas.line((0, at), (SIDE, at), colour, 0.7)

    def _town(self, town: Town) -> None:
        centre, radius = self._at(town.place), self._radius(town)
        if town.owner == NONE:
            glyphs.event(self.canvas, centre, self.unit * 0.26)
            return
        self.canvas.mark(town.owner, centre, radius, edge=min(1.4, self.unit / 16))
        mark = mark_of(town.owner)
        if radius >= 8 and not mark.hollow:
            light = sum(rgb(mark.colour)[:2]) > 260
            size = min(14, round(radius * 0.95))
            self.canvas.text(
                centre, str(town.points), size, THEME.ink if light else THEME.paper, "mm"
            )

    def _route(self, march: March) -> None:
        """The way that is still to go. An army that is going home needs none."""
        start, end, here = self._leg(march)
        if march.owner == NONE:
            dashes = math.ceil(math.dist(start, end) / 10)
            for dash in range(min(dashes, SIDE)):
                ends = (_between(end, start, (dash + part) / dashes) for part in (0, 0.6))
                self.canvas.line(next(ends), next(ends), THEME.battle, 1.8)
        elif march.mission != Mission.RETURN:
            colour = mix(mark_of(march.owner).colour, THEME.ink, 0.3)
            self.canvas.line(here, end, (*colour, 150), min(1.4, self.unit / 20))

    def _army(self, march: March) -> None:
        """An incoming attack, whose whereabouts are not known, is shown at its target's gate."""
        (start, end, here), colour = self._leg(march), mark_of(march.owner).colour
        size = self.unit * min(0.36, 0.14 + 0.03 * math.log1p(march.troops))
        turn = math.atan2(end[1] - start[1], end[0] - start[0])
        if march.owner == NONE:
            here = outline([(-0.9, 0)], end, self.unit, turn)[0]
            size, colour = self.unit * 0.22, THEME.battle
        glyphs.army(self.canvas, here, size, march.mission, colour, turn)

    def _clash(self, clash: Clash, radius: float) -> None:
        """It shows from behind a town of this radius: the further, the more have died."""
        centre, opacity = self._at(clash.place), 1 - clash.age**2
        if clash.captured:
            size, colour = self.unit * (1.1 + clash.age), mark_of(clash.attacker).colour
            glyphs.capture(self.canvas, centre, size, colour, opacity)
        reach = self.unit * min(0.6, 0.14 + 0.08 * math.log1p(clash.dead)) * (1 - clash.age / 2)
        glyphs.battle(self.canvas, centre, radius + reach, opacity * (1 if clash.dead else 0.5))

    def _leg(self, march: March) -> tuple[Point, Point, Point]:
        """Where an army set out, where it is going, and where it is."""
        start, end = self._at(march.home), self._at(march.target)
        if march.mission == Mission.RETURN:
            start, end = end, start
        return start, end, _between(start, end, march.progress)

    def _radius(self, town: Town) -> float:
        return self.unit * (0.22 + 0.45 * town.points / (town.points + HALF_SIZE_POINTS))

    def _at(self, place: Place) -> Point:
        x, y = place[0] - self.crop.west, place[1] - self.crop.north
        return (x + 0.5) * self.tile, (y + 0.5) * self.tile


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
