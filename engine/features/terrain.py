"""The features that terrain adds: the ground under the city and its sites, and routes' lengths."""

from ..jit.feature_writer import FeatureWriter, put_flag, put_signed, put_size
from ..jit.kernels import unchecked
from ..mechanics.war.marches import find_route
from ..state.geometry import centre
from ..state.ground import ground_at
from ..state.layout import State
from ..state.rows import CityRow
from ..state.rules import Rules
from ..state.tiles import city_at, place_of, squared_distance


@unchecked
def write_ground(rules: Rules, world: State, city: CityRow, out: FeatureWriter, at: int) -> int:
    for kind in range(1, rules.land.kind_count + 1):
        at = put_flag(out, at, "terrain.{terrain}", ground_at(rules, world, city.tile) == kind)
    return write_yield(rules, world, city, city.tile, out, at)


@unchecked
def write_place(
    rules: Rules,
    world: State,
    city: CityRow,
    tile: int,
    typical: float,
    out: FeatureWriter,
    at: int,
) -> int:
    """`route` reads the same as `distance` where it is straight and over plain ground."""
    origin, hexagonal = city.tile, rules.land.hexagonal
    (x, y), (home_x, home_y) = place_of(tile), place_of(origin)
    (east, south), home = centre(hexagonal, x, y), centre(hexagonal, home_x, home_y)
    length = find_route(rules, world, city_at(rules, world, origin), tile)
    at = put_size(out, at, "route", length * length, typical * typical)
    at = put_signed(out, at, "east", east - home[0], typical)
    at = put_signed(out, at, "south", south - home[1], typical)
    return put_size(out, at, "distance", squared_distance(rules, origin, tile), typical * typical)


@unchecked
def write_yield(
    rules: Rules, world: State, city: CityRow, tile: int, out: FeatureWriter, at: int
) -> int:
    """For the nation of the current city. A factor of 1 reads 0.5, and one of 2 reads 0.8."""
    factors = rules.land.kinds[ground_at(rules, world, tile)].nations[city.nation].production
    for resource in range(rules.resource_count):
        square = factors[resource] * factors[resource]
        at = put_size(out, at, "yield.{resource}", square * square, 1.0)
    return at
