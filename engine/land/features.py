"""The features that terrain adds: the ground under the city and its sites, and routes' lengths."""

from fiefdom.engine.kernels import unchecked
from fiefdom.engine.land.geometry import centre
from fiefdom.engine.land.journeys import way_between
from fiefdom.engine.rules import Rules
from fiefdom.engine.sheet import Sheet, put_flag, put_signed, put_size
from fiefdom.engine.tiles import place_of, squared_distance
from fiefdom.engine.view import View


@unchecked
def write_ground(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    for kind in range(1, rules.land.kind_count + 1):
        at = put_flag(sheet, at, "terrain.{terrain}", view.land.ground == kind)
    return _write_yield(rules, view, view.land.ground, sheet, at)


@unchecked
def write_site(rules: Rules, view: View, tile: int, sheet: Sheet, at: int) -> int:
    return _write_yield(rules, view, way_between(view, view.city.tile, tile).ground, sheet, at)


@unchecked
def write_place(rules: Rules, view: View, tile: int, typical: float, sheet: Sheet, at: int) -> int:
    """`route` reads the same as `distance` where it is straight and over plain ground."""
    origin, hexagonal = view.city.tile, rules.land.hexagonal
    (x, y), (home_x, home_y) = place_of(tile), place_of(origin)
    (east, south), home = centre(hexagonal, x, y), centre(hexagonal, home_x, home_y)
    length = way_between(view, origin, tile).length
    at = put_size(sheet, at, "route", length * length, typical * typical)
    at = put_signed(sheet, at, "east", east - home[0], typical)
    at = put_signed(sheet, at, "south", south - home[1], typical)
    return put_size(sheet, at, "distance", squared_distance(rules, origin, tile), typical * typical)


@unchecked
def _write_yield(rules: Rules, view: View, kind: int, sheet: Sheet, at: int) -> int:
    """For the nation of the city in hand. A factor of 1 reads 0.5, and one of 2 reads 0.8."""
    factors = rules.land.kinds[kind].nations[view.city.nation].production
    for resource in range(rules.resource_count):
        square = factors[resource] * factors[resource]
        at = put_size(sheet, at, "yield.{resource}", square * square, 1.0)
    return at
