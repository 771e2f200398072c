"""The board beside the map: the scores, a goal, and the key."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import groupby

from PIL import Image

from fiefdom.engine.state.codes import NONE, Mission

from ..goals import Progress
from ..palette import THEME, marks_of, mix
from . import glyphs
from .canvas import Canvas, Point
from .contents import Scene
from .crops import SIDE

BOARD, MARGIN = 256, 20  # pixels; video codecs want the sides to be multiples of 16
SEATS, TEAMS, TERRAINS, ALLIES = 8, 4, 9, 5  # the most that are listed
ALLY_WIDTH = 10
ROW_HEIGHT, FIRST_ROW, KEY_HEIGHT = 40, 114, 22
INNER, CITIES_END, POINTS_END = BOARD - 2 * MARGIN, BOARD - MARGIN - 46, BOARD - MARGIN
_QUIET = mix(THEME.background, THEME.paper, 0.62)
_TRACK = mix(THEME.background, THEME.paper, 0.1)


class Scoreboard:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.canvas = scene, Canvas(BOARD, SIDE, THEME.background)
        self.marks = marks_of(scene.teams)
        self.cities, self.points, self.totals = Counter[int](), Counter[int](), Counter[int]()
        for city in scene.cities:
            if city.owner != NONE:
                self.cities[city.owner] += 1
                self.points[city.owner] += city.points
                self.totals[scene.teams[city.owner]] += city.points

    def draw(self) -> Image.Image:
        canvas, scene = self.canvas, self.scene
        news = f", {len(scene.waiting):,} yet to join" if scene.waiting else ""
        news = f", ended by {scene.ending.replace('_', ' ')}" if scene.ending else news
        canvas.text(
            (MARGIN, 30),
            scene.name,
            21 if len(scene.name) < 20 else 16,
            THEME.paper,
            max_width=INNER,
        )
        canvas.text((MARGIN, 56), f"step {scene.step}{news}", 13, _QUIET, max_width=INNER)
        whose = "player" if scene.player is None else f"as player {scene.player} knows it"
        canvas.text((MARGIN, 88), whose, 11, _QUIET)
        canvas.text((CITIES_END, 88), "cities", 11, _QUIET, "rm")
        canvas.text((POINTS_END, 88), "points", 11, _QUIET, "rm")
        self._scores(self._key() - FIRST_ROW)
        if scene.progress:
            self._goal(scene.progress)
        return canvas.finish()

    def _scores(self, height: float) -> None:
        rows: list[Callable[[float], None]] = []
        for team, seats in groupby(self._leaders(), self.scene.teams.__getitem__):
            rows += [partial(self._team, team)] if self.scene.has_teams else []
            rows += [partial(self._seat, seat) for seat in seats]
        for row, draw in enumerate(rows):
            draw(FIRST_ROW + row * min(ROW_HEIGHT, height // len(rows)))

    def _team(self, team: int, y: float) -> None:
        self.canvas.text((MARGIN, y + 3), f"team {team}", 13, _QUIET)
        self.canvas.text((POINTS_END, y + 3), str(self.totals[team]), 13, _QUIET, "rm")

    def _seat(self, seat: int, y: float) -> None:
        canvas, scene, cities, mark = self.canvas, self.scene, self.cities[seat], self.marks[seat]
        colour = THEME.paper if cities and seat not in scene.inactive else _QUIET
        indent = 26 + 6 * len(str(len(scene.labels) - 1))
        canvas.mark(mark, (MARGIN + 6, y), 6 if cities else 3)
        canvas.text((MARGIN + 20, y), str(seat), 11, _QUIET)
        end = MARGIN + 146 - ALLY_WIDTH * len(allies := scene.allies_of(seat)[:ALLIES])
        canvas.text(
            (MARGIN + indent, y), scene.labels[seat], 14, colour, max_width=end - MARGIN - indent
        )
        for at, ally in enumerate(allies):
            canvas.mark(self.marks[ally], (end + ALLY_WIDTH * (at + 0.5), y), 3.5)
        canvas.bar((MARGIN, y + 13), INNER, 4, _TRACK)
        if seat in scene.forfeits:
            canvas.text((POINTS_END, y), "forfeits", 14, colour, "rm")
        elif cities:
            canvas.text((POINTS_END, y), str(self.points[seat]), 14, colour, "rm")
            canvas.text((CITIES_END, y), str(cities), 13, _QUIET, "rm")
            share = self.points[seat] / max(1, *self.points.values())
            canvas.bar((MARGIN, y + 13), INNER * share, 4, mark.colour)
        else:
            absence = "to join" if seat in scene.waiting else "landless"
            out = scene.ranks[seat] and scene.teams[seat] not in self.totals
            canvas.text((POINTS_END, y), "out" if out else absence, 14, colour, "rm")

    def _leaders(self) -> list[int]:
        """The seats to list, best first. A picture's own player has a row, however they do."""
        scene, player = self.scene, self.scene.player

        def is_known(seat: int) -> bool:
            mate = scene.has_teams and (player is None or scene.are_allied(seat, player))
            return bool(self.cities[seat] or scene.ranks[seat] or mate)

        def order(seat: int) -> tuple[int, ...]:
            rank, team = (scene.ranks[seat] or 0) if player is None else 0, scene.teams[seat]
            return rank, -self.totals[team], team, -self.points[seat]

        known = sorted(filter(is_known, range(len(scene.teams))), key=order)
        teams = list(dict.fromkeys(scene.teams[seat] for seat in known[:SEATS]))
        teams = teams[:TEAMS] if scene.has_teams else teams
        listed = [seat for seat in known[:SEATS] if scene.teams[seat] in teams]
        return [*listed[:-1], player] if player in known[len(listed) :] else listed

    def _goal(self, progress: Progress) -> None:
        """Under the two players that a game with a goal has."""
        (goal, score), y, canvas = progress, FIRST_ROW + 3 * ROW_HEIGHT, self.canvas
        canvas.text((MARGIN, y - 22), f"goal: {goal.score.replace('_', ' ')}", 11, _QUIET)
        canvas.text((MARGIN, y), f"{score:,}", 14, THEME.paper)
        canvas.text((POINTS_END, y), f"par {goal.par:,.10g}", 13, _QUIET, "rm")
        canvas.bar((MARGIN, y + 13), INNER, 4, _TRACK)
        if score:
            share, colour = min(1, score / goal.par), self.marks[goal.seat].colour
            canvas.bar((MARGIN, y + 13), INNER * share, 4, colour)

    def _key(self) -> float:
        """Three to a line, at the foot of the board. Return where it begins."""
        entries = self._signs()
        entries += [("", None)] * (-len(entries) % 3)
        for style in self.scene.land.styles[:TERRAINS] if self.scene.land else ():
            entries.append((style.name.replace("_", " "), partial(glyphs.swatch, style=style)))
        top = SIDE - 26 - (len(entries) - 1) // 3 * KEY_HEIGHT
        for index, (meaning, glyph) in enumerate(entries):
            x, y = MARGIN + 7 + index % 3 * 74, top + index // 3 * KEY_HEIGHT
            if glyph:
                self.canvas.text((x + 13, y), meaning, 11, _QUIET, max_width=54)
                glyph(self.canvas, (x, y))
        return top - 8

    def _signs(self) -> list[tuple[str, Callable[[Canvas, Point], None] | None]]:
        army, scene = partial(glyphs.army, size=6, colour=THEME.land), self.scene
        missions = (Mission.ATTACK, Mission.SUPPORT, Mission.RETURN)
        return [
            *((mission.name.lower(), partial(army, mission=mission)) for mission in missions),
            ("battle", partial(glyphs.battle, size=8)),
            ("capture", partial(glyphs.capture, size=8, colour=THEME.land)),
            ("event", partial(glyphs.event, size=6)),
            *[("raid", partial(army, mission=Mission.ATTACK, raid=True))] * scene.raids,
            *[("inactive", partial(glyphs.inactive, size=7))] * bool(scene.inactive),
            *[("allies", _bond)] * bool(scene.alliances),
            *[("wonder", partial(glyphs.wonder, size=4, share=0.75))] * bool(scene.wonder_levels),
        ]


def _bond(canvas: Canvas, at: Point) -> None:
    glyphs.bond(canvas, [(at[0] + aside, at[1]) for aside in (-7, 7)], 5, THEME.land)
