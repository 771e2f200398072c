"""Reading the ground, and changing it while a game is under way."""

from ..jit.kernels import kernel
from .codes import NONE
from .layout import State
from .rows import CityRow
from .rules import Rules
from .terrain import VOID
from .tiles import grid_index, mark_changed


@kernel
def ground_at(rules: Rules, world: State, tile: int) -> int:
    """The kind of `tile`, in a game with terrain. Off the map, at NONE, it is VOID."""
    return VOID if tile == NONE else int(world.ground[grid_index(rules, tile)])


@kernel
def is_walkable(rules: Rules, world: State, tile: int) -> bool:
    return rules.land.kinds[ground_at(rules, world, tile)].walkable


@kernel
def fertility(rules: Rules, world: State, city: CityRow, resource: int) -> float:
    """What the ground under a player's city multiplies its output by."""
    kind = rules.land.kinds[ground_at(rules, world, city.tile)]
    return kind.nations[city.nation].production[resource]


@kernel
def lay_tile(rules: Rules, world: State, tile: int, kind: int) -> None:
    """Change a tile that holds no city. The caller must leave the walkable land in one piece."""
    world.ground[grid_index(rules, tile)] = kind
    mark_changed(rules, world, tile)
    world.land_revision = world.revision
