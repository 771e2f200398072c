"""Breaking ties between tiles as the real world does, so that an action aims at the same tile.

The real `tile_salt` would betray the game's seed. So values are drawn until one fills the slots of
the current city as the player sees them. Other cities may order equally distant tiles differently.
Many rival slots can have too many ties for that. Then as many of the nearest as can be are right.
"""

from ...jit.kernels import kernel
from ...jit.records import Array
from ...mechanics.fog import nearness
from ...state.chance import NOISE_RANGE, draw
from ...state.codes import NONE
from ...state.layout import State
from ...state.rows import Tiles
from ...state.rules import Rules
from ...view.survey import look_around
from .information_set import Facts

EFFORT = 2**22  # in quick tests, after which the best value so far has to do
SURVEY_EFFORT = 2**11


@kernel
def sample_tie_breaks(rules: Rules, world: State, facts: Facts) -> None:
    hand, slots, effort = world.players[facts.seat].hand, facts.slots, 0
    origin, fallback, most = world.cities[hand].tile, 0, 0
    while effort < EFFORT:
        world.tile_salt = draw(world, NOISE_RANGE)
        effort += 1
        if (
            _in_order(rules, world, origin, slots.sites, rules.site_slots) < rules.site_slots
            or _in_order(rules, world, origin, slots.own, rules.own_slots) < rules.own_slots
        ):
            continue
        right = _in_order(rules, world, origin, slots.targets, rules.rival_slots)
        if right >= most:
            fallback, most = world.tile_salt, right
        if right == rules.rival_slots:
            effort += SURVEY_EFFORT
            if _agree(rules, look_around(rules, world, hand).aims.tiles, slots):
                return
            world.surroundings[hand].revision = 0
    world.tile_salt = fallback


@kernel
def _in_order(rules: Rules, world: State, origin: int, tiles: Array[int], count: int) -> int:
    """How many of the first `count` tiles come before one that is out of order."""
    for slot in range(1, count):
        if tiles[slot] != NONE:
            before = nearness(rules, world, origin, tiles[slot - 1])
            if nearness(rules, world, origin, tiles[slot]) < before:
                return slot
    return count


@kernel
def _agree(rules: Rules, one: Tiles, other: Tiles) -> bool:
    differences = 0
    for slot in range(len(one.sites)):
        differences += one.sites[slot] != other.sites[slot] or one.own[slot] != other.own[slot]
    for slot in range(rules.rival_slots + rules.event_slots):
        differences += one.targets[slot] != other.targets[slot]
    return differences == 0
