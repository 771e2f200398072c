"""The wonder (after Travian): a building whose last level ends the game.

Whoever holds a finished one at the end of a second ranks first. Then come those who have been their
allies for `tenure_seconds`, and then the rest, each group by points. After a won attack, every
`rams_per_level` rams that are left knock one level down.
"""

from ...jit.kernels import entry, kernel
from ...state.codes import NONE, Happening, Role
from ...state.journal import note
from ...state.layout import State
from ...state.rows import ArmyRow, CityRow
from ...state.rules import NEVER, Rules
from ...state.tiles import mark_changed
from ...state.troops import count_of
from ..economy.construction import set_level
from ..fog import wonder_level
from ..seats.outcome import OUT
from ..war.armies import owner_of

# Added to a standing. Both are above the one for reaching any other target.
OWNER, ALLY = NEVER + NEVER // 2, NEVER + NEVER // 4


@entry
def track_wonders(rules: Rules, world: State, seat: int, tile: int) -> None:
    """The player's wonder on `tile` has risen, fallen, or changed hands. All are told."""
    public, row = world.diplomacy[seat].public, world.players[seat].hand
    public.wonder_level = public.wonder_tile = 0
    for _ in range(world.players[seat].city_count):
        city = world.cities[row]
        level, row = wonder_level(rules, city), city.links.next_turn
        if is_greater(level, city.tile, public.wonder_level, public.wonder_tile):
            public.wonder_level, public.wonder_tile = level, city.tile
    mark_changed(rules, world, tile)
    for other in range(rules.players):
        world.players[other].borders_revision = world.revision
        world.diplomacy[other].news += 1
    world.needs_judging = True


@kernel
def is_greater(level: int, tile: int, other_level: int, other_tile: int) -> bool:
    """Of two wonders that are as high, the one further north, and then west, comes first."""
    return level > other_level or (level == other_level and level > 0 and tile < other_tile)


@kernel
def ram_wonder(rules: Rules, world: State, army: ArmyRow, city: CityRow) -> None:
    """After a won attack."""
    standing, rams = wonder_level(rules, city), count_of(rules, army.troops, Role.RAM)
    levels = min(standing, rams // rules.politics.rams_per_level)
    if levels:
        set_level(rules, world, city, rules.politics.wonder, standing - levels)
        entry = note(world, Happening.WONDER_RAMMED, city.owner, city.tile)
        entry.subject, entry.amount = rules.politics.wonder, standing - levels
        entry.other_player = owner_of(world, army)
        world.diplomacy[entry.other_player].counters.wonder_levels_rammed += levels


@entry
def rank_by_wonders(rules: Rules, world: State) -> int:
    """Raise the standings of those who have won by a wonder. Return how many are finished."""
    top, finished = rules.buildings[rules.politics.wonder].max_level, 0
    for owner in range(rules.players):
        if world.diplomacy[owner].public.wonder_level == top:
            finished += 1
            member = world.players[owner].alliance
            while member != NONE:
                if world.players[member].team == world.players[owner].team:
                    _raise(world, member, OWNER)
                elif has_tenure(rules, world, member, owner):
                    _raise(world, member, ALLY)
                member = world.players[member].next_ally
    return finished


@kernel
def has_tenure(rules: Rules, world: State, seat: int, ally: int) -> bool:
    """Whether two allies have been so for long enough to share a win."""
    own, other = world.diplomacy[seat].public, world.diplomacy[ally].public
    since = max(own.allied_second, other.allied_second)
    return world.second - since >= rules.politics.tenure_seconds


@kernel
def _raise(world: State, seat: int, tier: int) -> None:
    row = world.seats[seat]
    if row.standing != OUT:
        row.standing = max(row.standing, tier + row.standing % (NEVER // 4))
