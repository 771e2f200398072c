"""The map: land and fog, cities sized by points, armies on their routes, battles and captures."""

import math
from itertools import pairwise, product

from PIL import Image

from fiefdom.engine.state.codes import NONE, Mission

from ..palette import THEME, blend, marks_of, mix, rgb
from ..replays.tables import WHOLE_WAY
from . import glyphs
from .canvas import Canvas, Point, faded, outline
from .contents import DrawnArmy, DrawnBattle, DrawnCity, Scene
from .crops import SIDE, Crop, Projection
from .terrain import draw_ground

TINT = 0.2  # of its owner's colour, in the land round a city
DOT_TILE = 4  # pixels across, below which armies would bury a crowd's cities
CROWD = 1000  # cities
HALF_SIZE_POINTS = 30  # a city with these has grown half of the way to its largest


class MapPicture:
    def __init__(self, scene: Scene, crop: Crop) -> None:
        self.scene, self.crop = scene, crop
        self.canvas = Canvas(SIDE, SIDE, THEME.fog if scene.sight else THEME.land)
        self.projection = Projection(crop, bool(scene.land and scene.land.hexagonal))
        self.tile, self._at = self.projection.tile, self.projection.centre
        self.marks = marks_of(scene.teams)
        self.unit = min(max(self.tile, 3), 40)  # what things are sized by: a tile, within reason

    def draw(self) -> Image.Image:
        if self.scene.land:
            draw_ground(self.canvas, self.scene.land, self.projection)
        else:
            self._flat_ground()
        if self.tile < DOT_TILE and len(self.scene.cities) > CROWD:
            return self._dots()
        for alliance in self.scene.alliances:
            self._bonds(alliance)
        for march in self.scene.armies:
            self._route(march)
        radii = {city.place: self._radius(city) for city in self.scene.cities}
        for battle in self.scene.battles:
            self._battle(battle, radii.get(battle.place, self.unit / 5))
        for wonder in self.scene.wonders:
            share = wonder.level / max(wonder.level, self.scene.wonder_levels)
            size = 1.15 * radii.get(wonder.place, 0)
            glyphs.wonder(self.canvas, self._at(wonder.place), size, share)
        for march in self.scene.armies:
            self._army(march)
        for city in self.scene.cities:
            self._city(city)
        return self.canvas.finish()

    def _dots(self) -> Image.Image:
        for city in self.scene.cities:
            colour = THEME.event if city.owner == NONE else self.marks[city.owner].colour
            self.canvas.disc(self._at(city.place), 2 * self._radius(city), colour)
        return self.canvas.finish()

    def _flat_ground(self) -> None:
        canvas, scene = self.canvas, self.scene
        for city in scene.cities:
            if scene.sight and self._is_lookout(city):
                reach = min(scene.sight * self.tile, 2 * SIDE)
                canvas.disc(self._at(city.place), reach, THEME.land)
        for city in scene.cities:
            if city.owner != NONE:
                tint = mix(THEME.land, self.marks[city.owner].colour, TINT)
                canvas.disc(self._at(city.place), self._radius(city) + self.unit * 0.55, tint)
        every, colour = math.ceil(8 / self.tile), faded(THEME.event, 0.2)
        for at in (line * self.tile for line in range(every, self.crop.tiles, every)):
            canvas.line([(at, 0), (at, SIDE)], colour, 0.7)
            canvas.line([(0, at), (SIDE, at)], colour, 0.7)

    def _is_lookout(self, city: DrawnCity) -> bool:
        player = self.scene.player
        return (
            player is not None and city.owner != NONE and self.scene.are_allied(city.owner, player)
        )

    def _city(self, city: DrawnCity) -> None:
        centre, radius = self._at(city.place), self._radius(city)
        if city.owner == NONE:
            glyphs.event(self.canvas, centre, self.unit * 0.26)
            return
        mark = self.marks[city.owner]
        self.canvas.mark(mark, centre, radius, edge=min(1.4, self.unit / 16))
        if city.owner in self.scene.inactive:
            glyphs.inactive(
                self.canvas, outline([(1, -1)], centre, radius * 0.85)[0], self.unit / 5
            )
        if radius >= 8 and not mark.hollow:
            light = sum(rgb(mark.colour)[:2]) > 260
            size = min(14, round(radius * 0.95))
            self.canvas.text(
                centre, str(city.points), size, THEME.ink if light else THEME.paper, "mm"
            )

    def _bonds(self, alliance: tuple[int, ...]) -> None:
        """Each member is joined to the nearest city of an earlier one, in the first's colour."""
        cities = [city for city in self.scene.cities if city.owner in alliance]
        colour = blend(self.marks[alliance[0]].colour, THEME.ink, 0.25)
        for seat in alliance[1:]:
            own = [self._at(city.place) for city in cities if city.owner == seat]
            earlier = [self._at(city.place) for city in cities if city.owner < seat]
            if ends := min(product(own, earlier), key=lambda pair: math.dist(*pair), default=None):
                glyphs.bond(self.canvas, list(ends), self.unit / 5, colour)

    def _route(self, march: DrawnArmy) -> None:
        """The way that is still to go. An army that is going home needs none."""
        way = self._way(march)
        if march.owner == NONE:
            start, end = way
            dashes = math.ceil(math.dist(start, end) / 10)
            for dash in range(min(dashes, SIDE)):
                ends = (_between(end, start, (dash + part) / dashes) for part in (0, 0.6))
                self.canvas.line(ends, THEME.battle, 1.8)
        elif march.mission != Mission.RETURN:
            colour = mix(self.marks[march.owner].colour, THEME.ink, 0.3)
            self.canvas.line(way, (*colour, 150), min(1.4, self.unit / 20))

    def _army(self, march: DrawnArmy) -> None:
        """An incoming attack, whose whereabouts are not known, is shown at its target's gate."""
        (here, end, *_), colour = self._way(march), self.marks[march.owner].colour
        size = self.unit * min(0.36, 0.14 + 0.03 * math.log1p(march.troops))
        turn = math.atan2(end[1] - here[1], end[0] - here[0])
        if march.owner == NONE:
            here = outline([(-0.9, 0)], end, self.unit, turn)[0]
            size, colour = self.unit * 0.22, THEME.battle
        glyphs.army(self.canvas, here, size, march.mission, colour, turn, march.raid)

    def _battle(self, battle: DrawnBattle, radius: float) -> None:
        """It shows from behind a city of this radius: the further, the more have died."""
        centre, opacity = self._at(battle.place), 1 - battle.age**2
        if battle.captured:
            size, colour = self.unit * (1.1 + battle.age), self.marks[battle.attacker].colour
            glyphs.capture(self.canvas, centre, size, colour, opacity)
        reach = self.unit * min(0.6, 0.14 + 0.08 * math.log1p(battle.dead)) * (1 - battle.age / 2)
        glyphs.battle(self.canvas, centre, radius + reach, opacity * (1 if battle.dead else 0.5))

    def _way(self, march: DrawnArmy) -> list[Point]:
        """Where an army is, and each point that it has yet to pass."""
        route = march.route or ((march.home, 0), (march.target, WHOLE_WAY))
        if march.mission == Mission.RETURN:
            route = tuple((place, WHOLE_WAY - share) for place, share in reversed(route))
        done = min(march.progress * WHOLE_WAY, WHOLE_WAY - 1e-6)
        legs = [(start, end) for start, end in pairwise(route) if end[1] > done]
        (start, before), (end, after) = legs[0]
        here = _between(self._at(start), self._at(end), (done - before) / (after - before))
        return [here, *(self._at(place) for _, (place, _) in legs)]

    def _radius(self, city: DrawnCity) -> float:
        return self.unit * (0.22 + 0.45 * city.points / (city.points + HALF_SIZE_POINTS))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
