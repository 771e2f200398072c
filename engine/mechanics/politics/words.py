"""Cheap talk. A word changes no rule, and a hearer keeps only the last from each speaker.

It reveals no city: a hearer who does not know the one that it is about hears only the word.
"""

from ...jit.kernels import kernel
from ...state.codes import NONE, Happening
from ...state.journal import note
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import Rules
from ...state.tiles import city_at
from ..fog import knows
from .relations import make_room_for, relation_at


@kernel
def say(rules: Rules, world: State, city: CityRow, word: int, hearer: int, topic: int) -> None:
    """To `hearer`, or to all the speaker's allies if that is NONE. `topic` is a tile, or NONE."""
    seat = city.owner
    entry = note(
        world, Happening.TOLD_ALLIES if hearer == NONE else Happening.SAID, seat, city.tile
    )
    entry.subject, entry.other_player, entry.other_tile = word, hearer, topic
    world.diplomacy[seat].counters.words_said += 1
    if hearer != NONE:
        _hear(rules, world, hearer, seat, word, topic)
        return
    member = world.players[seat].alliance
    while member != NONE:
        if member != seat:
            _hear(rules, world, member, seat, word, topic)
        member = world.players[member].next_ally


@kernel
def _hear(rules: Rules, world: State, seat: int, speaker: int, word: int, topic: int) -> None:
    known = topic != NONE and knows(rules, world, seat, city_at(rules, world, topic))
    index, own = make_room_for(rules, world, seat, speaker), world.diplomacy[seat]
    relation = relation_at(rules, world, seat, index)
    relation.word, relation.word_second = word + 1, world.second
    own.topics[index] = topic + 1 if known else 0
    own.news += 1
