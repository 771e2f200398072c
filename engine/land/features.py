"""The features that terrain adds: the ground under the city and its sites, and routes' lengths."""

from fiefdom.engine.kernels import unchecked
from fiefdom.engine.land.journeys import way_between
from fiefdom.engine.rules import Rules
from fiefdom.engine.sheet import Sheet, put_flag, put_size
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
def write_route(view: View, tile: int, typical: float, sheet: Sheet, at: int) -> int:
    """It reads the same as `distance` where the route is straight and over plain ground."""
    length = way_between(view, view.city.tile, tile).length
    return put_size(sheet, at, "route", length * length, typical * typical)


@unchecked
def _write_yield(rules: Rules, view: View, kind: int, sheet: Sheet, at: int) -> int:
    """For the nation of the city in hand. A factor of 1 reads 0.5, and one of 2 reads 0.8."""
    factors = rules.land.kinds[kind].nations[view.city.nation].production
    for resource in range(rules.resource_count):
        square = factors[resource] * factors[resource]
        at = put_size(sheet, at, "yield.{resource}", square * square, 1.0)
    return at
