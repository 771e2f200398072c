"""A game under way, made ready to go on in the worlds of a batch.

It is copied field by field, as a saved world is, since the batch may have another size class.
"""

from collections.abc import Iterator
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.schema.scenario import Scenario, essence

from ..jit.kernels import entry
from ..jit.records import Table
from ..mechanics.economy.stock import update_output
from ..round import entries
from ..state.codes import NONE
from ..state.layout import Buffers, header_of, open_world
from ..state.rules import NEVER
from ..tables.rulebook import Rulebook
from .storage.saves import stored_fields
from .world import World
from .worlds import Worlds

# Nothing that a world holds depends on these keys, but for the incomes, which are worked out anew.
FREE_KEYS = ("ending", "fog", "handicaps", "learner", "slots")


class Position:
    """A copy of `world`, which stays as it is, for worlds that play by the books of `batch`."""

    def __init__(self, world: World, batch: Worlds) -> None:
        books = batch.rulebooks.books
        self.drawn: int = _matching_book(world.scenario, books)
        self.seed: int = world.seed
        book, (source, index) = books[self.drawn], world.location
        if world.over:
            raise InputError("the position's game is over")
        steps = book.scenario.ending.steps or NEVER
        if world.second >= steps * book.scenario.step_seconds:
            raise InputError(f"the position is past this scenario's ending.steps, {steps:,}")
        self.worlds = worlds = Worlds(batch.rulebooks, 1)
        worlds.drawn[0] = self.drawn
        _copy(source.book_of(index), source.settled(index), worlds)
        worlds.headers["needs_judging"] |= world.scenario.ending != book.scenario.ending
        entries.recount(book.table, worlds.buffers[0])
        if essence(world.scenario).get("handicaps") != book.essence.get("handicaps"):
            _reckon_incomes(book.table, worlds.buffers[0])
        worlds.grow_tables()

    def is_playing(self, seat: int) -> bool:
        return not self.worlds.table("players")["rank"][0, seat]


def _copy(book: Rulebook, settled: Buffers, worlds: Worlds) -> None:
    header = header_of(settled)
    worlds.reserve(int(header["city_rows"]), int(header["army_rows"]))
    given = dict(stored_fields(book, settled))
    # The header comes first, so the tables' lengths are known when their turn comes.
    for name, column in stored_fields(worlds.book_of(0), worlds.buffers[0]):
        shared: Any = (..., *map(slice, map(min, column.shape, given[name].shape)))
        column[shared] = given[name][shared]
    for name in ("rounds_played", "step_rounds"):
        worlds.headers[name] = header[name]


def _matching_book(scenario: Scenario, books: tuple[Rulebook, ...]) -> int:
    """The first of the same scenario, or else the first that differs only in `FREE_KEYS`."""
    given = essence(scenario)
    for index, book in enumerate(books):
        if next(_differences(given, book.essence), None) is None:
            return index
    differences = [list(_differences(given, book.essence)) for book in books]
    barred = [[key for key in keys if key.split(".")[0] not in FREE_KEYS] for keys in differences]
    if [] in barred:
        return barred.index([])
    book, keys = min(zip(books, barred, strict=True), key=lambda pair: len(pair[1]))
    keys.sort(key=lambda key: key.count("."))  # so that names come before their numbers
    shown = ", ".join(keys[:5]) + (f" and {len(keys) - 5:,} more" if keys[5:] else "")
    raise InputError(
        f"the position is from {scenario.name}, which differs from "
        f"{book.scenario.name} in {shown}; "
        f"only {', '.join(FREE_KEYS)} may differ"
    )


def _differences(one: Any, other: Any, *path: str) -> Iterator[str]:
    """The dotted keys at which two scenarios differ. The order of a game's names counts too."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _differences(one.get(key), other.get(key), *path, str(key))
        if one.keys() == other.keys() and list(one) != list(other):
            yield ".".join(path)
    elif one != other:
        yield ".".join(path)


@entry
def _reckon_incomes(rules: Table, buffer: Buffers) -> None:
    world = open_world(rules[0], buffer)
    for row in range(world.city_rows):
        if world.cities[row].owner != NONE:
            update_output(rules[0], world, world.cities[row])
