"""Terrain for tests, and slow, obvious versions of its geometry that share nothing with it."""

import math
from functools import cache
from itertools import product

from support.tiny import SCENARIO

from fiefdom import World

TERRAIN = {
    "plain": {"symbol": ".", "share": 6},
    "road": {"symbol": "=", "travel_cost": 0.5, "habitable": False},
    "hill": {
        "symbol": "n",
        "travel_cost": 3,
        "production": {"wood": 0.5, "iron": 2},
        "nations": {"south": {"travel_cost": 1, "production": {"iron": 3}}},
    },
    "wood": {"symbol": "T", "blocks_sight": True},
    "peak": {"symbol": "^", "walkable": False, "blocks_sight": True},
    "lake": {"symbol": "~", "walkable": False, "share": 2},
}


def drawn(drawing, tiles="square"):
    """Overrides for the tiny game. A digit in the drawing is that seat's start, on a plain."""
    rows = drawing.split()
    marks = {mark: (x, y) for y, row in enumerate(rows) for x, mark in enumerate(row)}
    starts = [marks[mark] for mark in sorted(marks) if mark.isdigit()]
    bare = "\n".join("".join("." if mark.isdigit() else mark for mark in row) for row in rows)
    return {
        "game.terrain": TERRAIN,
        "map": {"tiles": tiles, "drawing": bare, "starts": starts},
        "map_size": max(3, len(rows), len(rows[0])),
        "players": len(starts),
        "nations": ["north"] * len(starts),
    }


def drawn_world(drawing, overrides=None, *, tiles="square"):
    return World(SCENARIO, 0, overrides=drawn(drawing, tiles) | (overrides or {}), journal=True)


def generated_world(tiles, seed, overrides=None):
    settings = {"game.terrain": TERRAIN, "map.tiles": tiles} | (overrides or {})
    return World(SCENARIO, seed, overrides=settings, journal=True)


def random_terrain(dice, game):
    """Types of tile that suit `game`, a mapping of settings."""

    def numbers():
        factors = {name: dice.choice([0.5, 1, 1.3]) for name in game["resources"]}
        return {"travel_cost": dice.choice([0.5, 1, 2.25]), "production": factors}

    return {
        name: kind | numbers() | {"nations": {dice.choice(list(game["nations"])): numbers()}}
        for name, kind in TERRAIN.items()
    }


def all_places(size):
    return list(product(range(size), repeat=2))


def straight_distance(tiles, one, other):
    (x, y), (other_x, other_y) = one, other
    if tiles == "square":
        return math.dist(one, other)
    return math.sqrt((x + y % 2 / 2 - other_x - other_y % 2 / 2) ** 2 + 0.75 * (y - other_y) ** 2)


def steps_of(scenario, land, nation):
    """The cost of each step that may be taken on `land`, which gives each place's type."""
    types, tiles = scenario.game.terrain, scenario.map.tiles
    costs = {at: types[t].travel_cost_for(nation) for at, t in land.items() if types[t].walkable}
    steps = {}
    for (x, y), (east, south) in product(costs, product((-1, 0, 1), repeat=2)):
        to = (x + east, y + south)
        length = round(straight_distance(tiles, (x, y), to), 3)
        rounded = (x + east, y) in costs and (x, y + south) in costs
        if to in costs and (length == 1 or (length == 1.414 and rounded)):
            steps[(x, y), to] = length * (costs[x, y] + costs[to]) / 2
    return steps


def route_lengths(steps, start):
    """To each place that can be reached: take any step that helps, until none does."""
    best, improved = {start: 0.0}, True
    while improved:
        improved = False
        for (here, there), cost in steps.items():
            if best.get(here, math.inf) + cost < best.get(there, math.inf) - 1e-9:
                best[there], improved = best[here] + cost, True
    return best


def is_seen(scenario, land, eye, place):
    """Whether a city at `eye` sees `place`."""
    types, tiles, size = scenario.game.terrain, scenario.map.tiles, scenario.map_size
    if straight_distance(tiles, eye, place) > (scenario.game.sight or math.inf):
        return False

    def blocks(x, y):
        on_map = 0 <= x < size and 0 <= y < size
        return not on_map or ((x, y) in land and types[land[x, y]].blocks_sight)

    threads = (_crossed(tiles, eye, place, side) for side in (1, -1))
    return any(not any(blocks(*tile) for tile in crossed) for crossed in threads)


# Stretched so that every corner has whole coordinates. Stretching changes no crossing.
_CORNERS = {
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "hex": [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)],
}


@cache
def _crossed(tiles, start, end, side):
    """The tiles between two, with corners on both sides of a thread just beside their line."""

    def centre(x, y):
        return (2 * x, 2 * y) if tiles == "square" else (2 * x + y % 2, 3 * y)

    (x0, y0), (x1, y1) = centre(*start), centre(*end)
    length, crossed = straight_distance(tiles, start, end), []
    for tile in product(*(range(min(a) - 1, max(a) + 2) for a in zip(start, end, strict=True))):
        x, y = centre(*tile)
        turns = [(x1 - x0) * (y + b - y0) - (y1 - y0) * (x + a - x0) for a, b in _CORNERS[tiles]]
        between = all(straight_distance(tiles, tile, tip) < length for tip in (start, end))
        if between and len({turn * side > 0 for turn in turns}) == 2:
            crossed.append(tile)
    return crossed


def land_of(world):
    """Each place's type."""
    atlas = world.atlas()
    return {place: name for place in all_places(atlas.size) if (name := atlas.terrain(place))}
