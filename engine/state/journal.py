"""Writing the journal. `history.py` reads it."""

from ..jit.kernels import kernel
from ..jit.records import clear
from .codes import NONE
from .layout import State
from .rows import JournalRow


@kernel
def note(world: State, happening: int, player: int, tile: int) -> JournalRow:
    """A new entry for the caller to fill in. A journal that is off has one row, and reuses it."""
    entry = world.journal[world.journal_count]
    if len(world.journal) > 1:
        world.journal_count += 1
    clear(entry)
    entry.second, entry.happening, entry.player, entry.tile = world.second, happening, player, tile
    entry.other_player, entry.other_tile = NONE, NONE
    return entry
