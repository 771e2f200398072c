"""What each player remembers of the others that they have dealt with.

A player has room for `MAX_RELATIONS`. After that, a new one replaces the least recent.
"""

from ...jit.bitsets import lowest_bit
from ...jit.kernels import inlined, kernel
from ...jit.records import clear
from ...jit.vectors import bits, vector
from ...state.layout import State
from ...state.politics import Relation
from ...state.rules import NEVER, Rules


@inlined
def relation_with(rules: Rules, world: State, seat: int, other: int) -> Relation:
    """Only to be read: for a stranger, it is the blank row."""
    found = bits(vector(world.diplomacy[seat].others) == other + 1)
    if not found:
        return world.relations[len(world.relations) - 1]
    return relation_at(rules, world, seat, lowest_bit(found))


@inlined
def relation_at(rules: Rules, world: State, seat: int, index: int) -> Relation:
    return world.relations[seat * rules.politics.relation_rows + index]


@kernel
def remember(rules: Rules, world: State, seat: int, other: int) -> Relation:
    """The player's relation with `other`, to be written."""
    return relation_at(rules, world, seat, make_room_for(rules, world, seat, other))


@kernel
def inform(rules: Rules, world: State, seat: int, other: int) -> Relation:
    """The same, for something that is news to the player."""
    world.diplomacy[seat].news += 1
    return remember(rules, world, seat, other)


@kernel
def make_room_for(rules: Rules, world: State, seat: int, other: int) -> int:
    """The index of that relation among the player's."""
    own = world.diplomacy[seat]
    found = bits(vector(own.others) == other + 1)
    index = lowest_bit(found) if found else _least_recent(rules, world, seat)
    relation = relation_at(rules, world, seat, index)
    if not found:
        clear(relation)
        own.others[index], own.topics[index] = other + 1, 0
    relation.touched_second = world.second
    return index


@kernel
def _least_recent(rules: Rules, world: State, seat: int) -> int:
    """Or the first that is unused. An invitation counts as recent until it lapses."""
    oldest, least = 0, NEVER
    for index in range(rules.politics.relation_rows):
        if not world.diplomacy[seat].others[index]:
            return index
        relation = relation_at(rules, world, seat, index)
        second = max(relation.touched_second, relation.invited_second, relation.inviting_second)
        if second < least:
            oldest, least = index, second
    return oldest
