"""A whole picture: the map, and a scoreboard beside it."""

from collections import Counter

from PIL import Image

from fiefdom.engine.codes import NONE, Mission
from fiefdom.viewer.frames import glyphs
from fiefdom.viewer.frames.canvas import Canvas, Point, mix
from fiefdom.viewer.frames.maps import SIDE, Crop, crop_around, draw_map
from fiefdom.viewer.frames.scenes import Scene
from fiefdom.viewer.goals import Progress
from fiefdom.viewer.palette import THEME, mark_of

BOARD, MARGIN = 256, 20  # pixels; video codecs want the sides to be multiples of 16
WIDTH, HEIGHT = SIDE + BOARD, SIDE
ROWS, ROW_HEIGHT, FIRST_ROW = 8, 40, 114
ROOM, CITIES_END, POINTS_END = BOARD - 2 * MARGIN, BOARD - MARGIN - 46, BOARD - MARGIN
_QUIET = mix(THEME.background, THEME.paper, 0.62)
_TRACK = mix(THEME.background, THEME.paper, 0.1)


def draw(scene: Scene, crop: Crop | None = None) -> Image.Image:
    crop = crop or crop_around((town.place for town in scene.towns), scene.map_size)
    picture = Image.new("RGB", (WIDTH, HEIGHT))
    picture.paste(draw_map(scene, crop))
    picture.paste(_draw_board(scene), (SIDE, 0))
    return picture


def _draw_board(scene: Scene) -> Image.Image:
    canvas = Canvas(BOARD, HEIGHT, THEME.background)
    ending = f", ended by {scene.ending.replace('_', ' ')}" if scene.ending else ""
    canvas.text((MARGIN, 30), scene.name, 21, THEME.paper, room=ROOM)
    canvas.text((MARGIN, 56), f"step {scene.step}{ending}", 13, _QUIET, room=ROOM)
    whose = "player" if scene.player is None else f"as player {scene.player} knows it"
    canvas.text((MARGIN, 88), whose, 11, _QUIET)
    canvas.text((CITIES_END, 88), "cities", 11, _QUIET, "rm")
    canvas.text((POINTS_END, 88), "points", 11, _QUIET, "rm")
    _draw_scores(canvas, scene)
    if scene.progress:
        _draw_goal(canvas, scene.progress)
    _draw_key(canvas)
    return canvas.finish()


def _draw_scores(canvas: Canvas, scene: Scene) -> None:
    cities, points = Counter[int](), Counter[int]()
    for town in scene.towns:
        if town.owner != NONE:
            cities[town.owner] += 1
            points[town.owner] += town.points
    most, indent = max([1, *points.values()]), 26 + 6 * len(str(len(scene.labels) - 1))
    for row, seat in enumerate(_leaders(scene, cities, points)):
        y, colour = FIRST_ROW + row * ROW_HEIGHT, THEME.paper if cities[seat] else _QUIET
        canvas.mark(seat, (MARGIN + 6, y), 6 if cities[seat] else 3)
        canvas.text((MARGIN + 20, y), str(seat), 11, _QUIET)
        canvas.text((MARGIN + indent, y), scene.labels[seat], 14, colour, room=146 - indent)
        canvas.bar((MARGIN, y + 13), ROOM, 4, _TRACK)
        canvas.text((POINTS_END, y), str(points[seat]) if cities[seat] else "out", 14, colour, "rm")
        if cities[seat]:
            canvas.text((CITIES_END, y), str(cities[seat]), 13, _QUIET, "rm")
            canvas.bar((MARGIN, y + 13), ROOM * points[seat] / most, 4, mark_of(seat).colour)


def _draw_goal(canvas: Canvas, progress: Progress) -> None:
    """Under the two players that a game with a goal has."""
    (goal, score), y = progress, FIRST_ROW + 3 * ROW_HEIGHT
    canvas.text((MARGIN, y - 22), f"goal: {goal.score.replace('_', ' ')}", 11, _QUIET)
    canvas.text((MARGIN, y), f"{score:,}", 14, THEME.paper)
    canvas.text((POINTS_END, y), f"par {goal.par:,.10g}", 13, _QUIET, "rm")
    canvas.bar((MARGIN, y + 13), ROOM, 4, _TRACK)
    if score:
        canvas.bar((MARGIN, y + 13), ROOM * min(1, score / goal.par), 4, mark_of(goal.seat).colour)


def _draw_key(canvas: Canvas) -> None:
    def labelled(column: int, row: int, meaning: str) -> Point:
        x, y = MARGIN + 7 + column * 74, HEIGHT - 50 + row * 24
        canvas.text((x + 13, y), meaning, 11, _QUIET)
        return x, y

    for column, mission in enumerate((Mission.ATTACK, Mission.SUPPORT, Mission.RETURN)):
        glyphs.army(canvas, labelled(column, 0, mission.name.lower()), 6, mission, THEME.land)
    glyphs.battle(canvas, labelled(0, 1, "battle"), 8)
    glyphs.capture(canvas, labelled(1, 1, "capture"), 8, THEME.land)
    glyphs.event(canvas, labelled(2, 1, "event"), 6)


def _leaders(scene: Scene, cities: Counter[int], points: Counter[int]) -> list[int]:
    """The seats to list, best first. The player whose picture it is has a row, however they do."""
    known = [seat for seat, rank in enumerate(scene.ranks) if cities[seat] or rank]
    ranked = scene.player is None
    known.sort(key=lambda seat: (ranked and (scene.ranks[seat] or 0), -points[seat]))
    if scene.player in known[ROWS:]:
        known[ROWS - 1] = scene.player
    return known[:ROWS]
