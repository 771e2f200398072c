"""The use of politics in each game, from its counters and its journal.

Every tally is of a whole game, over all its seats.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.schema.game import Game
from fiefdom.engine.game.counters import POLITICAL
from fiefdom.engine.game.worlds import Worlds
from fiefdom.engine.state.codes import Ending, Happening
from fiefdom.engine.tables.rulebook import Rulebook, rulebook_of
from fiefdom.engine.tables.rulebook_set import RulebookSet

from ..tournament.runner import GameRunner, JobResult
from ..tournament.schedules import Fixture

# By the key of a game that turns a mechanic on. The first tally says whether it was used at all.
MECHANICS = {
    "alliances": (
        "alliances_formed",
        "invitations_sent",
        "alliances_left",
        "betrayals",
        "time_allied",
    ),
    "wonder": ("wonders_begun", "wonder_levels_rammed", "wonders_captured", "wonder_endings"),
    "shipments": ("shipments_sent", "resources_shipped"),
    "market": ("trades",),
    "words": ("words_said",),
    "loyalty": ("loyalty_lowered",),
    "protection_seconds": ("protection_forfeited",),
}
_COUNTED = {
    "loyalty_lowered": Happening.LOYALTY_LOWERED,
    "protection_forfeited": Happening.PROTECTION_FORFEITED,
}
_MEMBERSHIP = Happening.STARTED, Happening.ELIMINATED, Happening.ACCEPTED, Happening.PARTED


def tallies_of(game: Game) -> dict[str, str]:
    """Those that a game has, each with its mechanic."""
    return {name: key for key, names in MECHANICS.items() if getattr(game, key) for name in names}


def play_and_tally(
    runner: GameRunner, job: Sequence[Fixture]
) -> tuple[JobResult, list[dict[str, float]]]:
    """The job's result, and the tallies of each of its games, if they have politics."""
    if not runner.scenario.game.has_politics:
        return runner(job), []
    worlds = _SiftedWorlds.for_games(rulebook_of(runner.scenario), [one.seed for one in job])
    result = runner.play_in(worlds, job)
    return result, [tally(worlds, index, worlds.entries(index)) for index in range(len(job))]


def tally(worlds: Worlds, index: int, entries: NDArray[Any]) -> dict[str, float]:
    """Of the game in one world, so far. `entries` are the rows of its journal."""
    header, counters = worlds.headers[index], worlds.table("diplomacy")["counters"][index]
    formed, time_allied = _follow_alliances(entries, int(header["second"]))
    found = {name: counters[name].sum() for name in POLITICAL}
    found |= {name: (entries["happening"] == kind).sum() for name, kind in _COUNTED.items()}
    found |= {"alliances_formed": formed, "time_allied": time_allied}
    found["wonders_begun"] = _begins_wonder(worlds.book, entries).sum()
    found["wonder_endings"] = header["ending"] == Ending.WONDER
    return {name: float(found[name]) for name in tallies_of(worlds.book.scenario.game)}


def _begins_wonder(book: Rulebook, entries: NDArray[Any]) -> NDArray[np.bool_]:
    """Which entries finish a wonder's first level."""
    first_level = (entries["happening"] == Happening.UPGRADED) & (entries["amount"] == 1)
    return np.asarray(first_level & (entries["subject"] == book.rules.politics.wonder))


def _follow_alliances(entries: NDArray[Any], end: int) -> tuple[int, float]:
    """How many were formed, and the share of the players' time that they spent in one."""
    playing: set[int] = set()
    alliances: dict[int, set[int]] = {}  # by each member, who share one set
    formed = last = seconds_playing = seconds_allied = 0
    changes = entries[np.isin(entries["happening"], _MEMBERSHIP)]
    rows = changes[["second", "happening", "player", "other_player"]].tolist()
    for second, happening, player, other in [*rows, (end, Happening.ENDED, 0, 0)]:
        seconds_playing += (second - last) * len(playing)
        seconds_allied += (second - last) * len(alliances)
        last = second
        if happening == Happening.STARTED:
            playing.add(player)
        elif happening == Happening.ELIMINATED:
            playing.discard(player)
        elif happening == Happening.ACCEPTED:
            formed += other not in alliances
            alliances[player] = alliances.setdefault(other, {other})
            alliances[player].add(player)
        elif happening == Happening.PARTED:
            rest = alliances.pop(player)
            rest.remove(player)
            if len(rest) == 1:
                del alliances[rest.pop()]
    return formed, seconds_allied / max(1, seconds_playing)


class _SiftedWorlds(Worlds):
    """Keeps only the entries that are tallied, since whole journals of large games fill memory."""

    def __init__(self, books: RulebookSet, count: int) -> None:
        super().__init__(books, count, journal=True, transcript=True)
        self._entries: list[list[NDArray[Any]]] = [[] for _ in range(count)]

    def drain(self) -> None:
        super().drain()
        kinds = *_MEMBERSHIP, *_COUNTED.values()
        for index, kept in enumerate(self._entries):
            for rows in self.take_journal(index):
                wanted = np.isin(rows["happening"], kinds) | _begins_wonder(self.book, rows)
                if wanted.any():
                    kept.append(rows[wanted])

    def entries(self, index: int) -> NDArray[Any]:
        return np.concatenate(self._entries[index], dtype=self.table("journal").dtype)
