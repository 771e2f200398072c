"""Writing the journal. `history.py` reads it."""

from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.records import clear
from fiefdom.engine.state import Entry


@kernel
def note(world: State, happening: int, player: int, tile: int) -> Entry:
    """A new entry for the caller to fill in. A journal that is off has one row, and reuses it."""
    entry = world.journal[world.journal_count]
    if len(world.journal) > 1:
        world.journal_count += 1
    clear(entry)
    entry.second, entry.happening, entry.player, entry.tile = world.second, happening, player, tile
    entry.other_player, entry.other_tile = NONE, NONE
    return entry
