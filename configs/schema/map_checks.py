"""Checks of a game's terrain and of a drawn map. Each message names the place and the cause."""

from collections.abc import Iterator, Mapping

from ..errors import WrongKeyError
from ..limits import MAX_DRAWING_SIZE
from .base import require_known
from .game import Game
from .terrain import Map, Terrain

Place = tuple[int, int]
DRAWING, STARTS = ("map", "drawing"), ("map", "starts")


def check_terrain(game: Game) -> None:
    symbols: dict[str, str] = {}
    for name, kind in game.terrain.items():
        path = ("terrain", name)
        if (other := symbols.setdefault(kind.symbol, name)) != name:
            raise WrongKeyError(
                (*path, "symbol"), f"{kind.symbol!r} is the symbol of {other!r} too"
            )
        require_known("resource", kind.production, game.resources, (*path, "production"))
        require_known("nation", kind.nations, game.nations, (*path, "nations"))
        for nation, own in kind.nations.items():
            key = (*path, "nations", nation, "production")
            require_known("resource", own.production, game.resources, key)
    if game.terrain and not any(kind.holds_cities for kind in game.terrain.values()):
        raise WrongKeyError(("terrain",), "needs a type that is both walkable and habitable")


def check_generated(game: Game, layout: Map) -> None:
    if layout.starts:
        raise WrongKeyError(STARTS, "need a map.drawing; on a generated map, placement decides")
    if not any(kind.share for kind in game.terrain.values()):
        raise WrongKeyError(
            ("game", "terrain"), "a generated map needs a type with a share above 0"
        )


def check_drawn(game: Game, layout: Map, map_size: int, players: int, cities: int) -> None:
    """`cities` is how many the game starts with."""
    _check_shape(layout.rows, map_size)
    names = _read(layout.rows, game.terrain)
    _check_starts(layout, names, game.terrain, players)
    _check_one_piece(
        layout, {at: name for at, name in names.items() if game.terrain[name].walkable}
    )
    room = sum(game.terrain[name].holds_cities for name in names.values())
    if room < cities:
        raise WrongKeyError(
            DRAWING, f"has room for {room} cities, and the game starts with {cities}"
        )


def _check_shape(rows: list[str], map_size: int) -> None:
    if not rows:
        raise WrongKeyError(DRAWING, "is empty")
    lengths = [len(row) for row in rows]
    longest = max(len(rows), *lengths)
    if longest > MAX_DRAWING_SIZE:
        raise WrongKeyError(
            DRAWING, f"is {longest:,} tiles across; the limit is {MAX_DRAWING_SIZE}"
        )
    width = max(lengths, key=lengths.count)
    for y, length in enumerate(lengths):
        if length != width:
            raise WrongKeyError(
                DRAWING,
                f"is ragged: the row at y = {y} has {length} tiles, "
                f"where that at y = {lengths.index(width)} has {width}",
            )
    if map_size != max(3, longest):
        raise WrongKeyError(
            ("map_size",),
            f"is {map_size}, but map.drawing is {width} by {len(rows)}; use {max(3, longest)}",
        )


def _read(rows: list[str], terrain: Mapping[str, Terrain]) -> dict[Place, str]:
    by_symbol = {kind.symbol: name for name, kind in terrain.items()}
    symbols = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    for place, symbol in symbols.items():
        if symbol not in by_symbol:
            known = ", ".join(f"{symbol!r} ({name})" for symbol, name in by_symbol.items())
            raise WrongKeyError(DRAWING, f"unknown symbol {symbol!r} at {place}; use {known}")
    return {place: by_symbol[symbol] for place, symbol in symbols.items()}


def _check_starts(
    layout: Map, names: dict[Place, str], terrain: Mapping[str, Terrain], players: int
) -> None:
    if len(layout.starts) != players:
        raise WrongKeyError(
            STARTS, f"needs an [x, y] for each of {players} players, and has {len(layout.starts)}"
        )
    for seat, place in enumerate(layout.starts):
        if place not in names:
            cause = f"is off the drawing, which runs from (0, 0) to {max(names)}"
        elif not terrain[names[place]].holds_cities:
            cause = f"is on {names[place]}, where no city can stand"
        elif layout.starts.index(place) < seat:
            cause = f"is also the start of seat {layout.starts.index(place)}"
        else:
            continue
        raise WrongKeyError((*STARTS, seat), f"{place} {cause}")


def _check_one_piece(layout: Map, walkable: dict[Place, str]) -> None:
    """So every city can reach every other, and to know that tells a player nothing."""
    pieces = list(_pieces(set(walkable), layout.tiles == "hex"))
    mainland = max(pieces, key=lambda piece: (len(piece & set(layout.starts)), len(piece)))
    goal = next(place for place in layout.starts if place in mainland)
    for seat, place in enumerate(layout.starts):
        if place not in mainland:
            raise WrongKeyError(
                (*STARTS, seat), f"{place} is walled in: no route leads to the start at {goal}"
            )
    for place, name in walkable.items():
        if place not in mainland:
            raise WrongKeyError(
                DRAWING,
                f"the {name} at {place} is cut off from the start at {goal}; "
                "open a way to it, or draw it with a type that is not walkable",
            )


def _pieces(places: set[Place], hexagonal: bool) -> Iterator[set[Place]]:
    for first in sorted(places):
        if first in places:
            places.remove(first)
            piece = [first]
            for x, y in piece:
                slant = x + (1 if y % 2 else -1) * hexagonal
                around = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
                found = (around | {(slant, y - 1), (slant, y + 1)}) & places
                places -= found
                piece += found
            yield set(piece)
