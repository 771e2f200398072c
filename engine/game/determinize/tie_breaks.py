"""Breaking ties between tiles as the real world does, so that an action aims at the same tile.

The real `tile_salt` would betray the game's seed. So values are drawn until one fills the slots of
the current city as the player sees them. Other cities may order equally distant tiles differently.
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

EFFORT = 2**22  # in quick tests, after which the last value that passed one has to do
SURVEY_EFFORT = 2**11


@kernel
def sample_tie_breaks(rules: Rules, world: State, facts: Facts) -> None:
    hand, slots, effort = world.players[facts.seat].hand, facts.slots, 0
    origin, fallback = world.cities[hand].tile, 0
    while effort < EFFORT:
        world.tile_salt = draw(world, NOISE_RANGE)
        effort += 1
        if (
            _ascends(rules, world, origin, slots.sites, rules.site_slots)
            and _ascends(rules, world, origin, slots.own, rules.own_slots)
            and _ascends(rules, world, origin, slots.targets, rules.rival_slots)
        ):
            effort, fallback = effort + SURVEY_EFFORT, world.tile_salt
            if _agree(rules, look_around(rules, world, hand).aims.tiles, slots):
                return
            world.surroundings[hand].revision = 0
    world.tile_salt = fallback


@kernel
def _ascends(rules: Rules, world: State, origin: int, tiles: Array[int], count: int) -> bool:
    for slot in range(1, count):
        if tiles[slot] != NONE:
            before = nearness(rules, world, origin, tiles[slot - 1])
            if nearness(rules, world, origin, tiles[slot]) < before:
                return False
    return True


@kernel
def _agree(rules: Rules, one: Tiles, other: Tiles) -> bool:
    differences = 0
    for slot in range(len(one.sites)):
        differences += one.sites[slot] != other.sites[slot] or one.own[slot] != other.own[slot]
    for slot in range(rules.rival_slots + rules.event_slots):
        differences += one.targets[slot] != other.targets[slot]
    return differences == 0
