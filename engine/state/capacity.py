"""How long each table must be, so that one more round and step cannot overfill it.

Tables grow between rounds and never refuse an order, which would betray what rivals are doing.
"""

from ..jit.kernels import kernel
from .layout import State
from .rules import Rules

ENTRIES_PER_ROW = 16  # the most that one city's or army's timers write in the journal in one step


@kernel
def cities_needed(rules: Rules, world: State) -> int:
    """Each seat may found a city, or join."""
    spawns = world.settled_blocks + rules.players if rules.event_count else 0
    return world.city_rows + rules.players + spawns


@kernel
def armies_needed(rules: Rules, world: State) -> int:
    return world.army_rows + rules.players


@kernel
def has_capacity(rules: Rules, world: State) -> bool:
    journal, transcript = len(world.journal), len(world.transcript)
    entries = ENTRIES_PER_ROW * (len(world.cities) + len(world.armies))
    return (
        cities_needed(rules, world) <= len(world.cities)
        and armies_needed(rules, world) <= len(world.armies)
        and (journal == 1 or world.journal_count + entries <= journal)
        and (transcript == 0 or world.transcript_count + rules.players <= transcript)
    )
