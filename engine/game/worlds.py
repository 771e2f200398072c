"""Many worlds, side by side in one array. This is what calls the entries."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fiefdom.configs.errors import InputError

from ..features.observation import Status
from ..features.planes import draw_planes, plane_shape
from ..jit.records import table
from ..jit.threads import share
from ..round import entries
from ..round.controllers import Controller
from ..state.capacity import ENTRIES_PER_ROW, armies_needed, cities_needed
from ..state.layout import TABLES, State, blank_world, header_of, open_world, table_of
from ..state.rules import NEVER
from ..tables.rulebook import Rulebook
from ..tables.rulebook_set import RulebookSet
from .counters import COUNTER_NAMES, read_counters

Pairs = tuple[NDArray[np.int64], NDArray[np.int64]]  # worlds, in ascending order, and seats
NO_PAIRS: Pairs = (np.zeros(0, np.int64), np.zeros(0, np.int64))
_play: Callable[..., int] = entries.play
MAX_BATCH_BYTES = 16 * 2**30
TRANSCRIPT_ROWS = 4096
HEADROOM = 1.2  # a table that is too short grows to this many times what it needs


class Observations(NamedTuple):
    """A row for each seat that was asked about."""

    features: NDArray[np.float32]
    masks: NDArray[np.int8]
    status: NDArray[Any]  # `Status` records


class Worlds:
    """All have tables of the same lengths, and between calls each has rows for another round."""

    _views: dict[str, Any]  # of the buffers, since they are slow to make

    def __init__(
        self,
        book: Rulebook | RulebookSet,
        count: int,
        *,
        journal: bool = False,
        transcript: bool | Collection[int] = False,
        threads: int = 1,
    ) -> None:
        """Given several books, each game's seed draws one.

        `transcript` may list the only worlds that are to keep one.
        """
        self.rulebooks = RulebookSet([book]) if isinstance(book, Rulebook) else book
        self.book, self.threads = self.rulebooks.books[0], threads  # for what all books share
        self.drawn = np.zeros(count, np.int64)  # by world: the book of its game
        self.journaling, self.transcribing = journal, bool(transcript)
        self._transcribed = np.zeros(count, bool)
        self._transcribed[transcript if isinstance(transcript, bool) else list(transcript)] = True
        # By world: the orders, and calls of `advance` and `add_player`, that its transcript lacks.
        self.interventions: dict[int, list[dict[str, Any]]] = {}
        # What has been drained from each world's journal and transcript since its game began.
        self._logs: dict[str, list[list[NDArray[Any]]]] = {
            name: [[] for _ in range(count)]
            for name, kept in (("journal", journal), ("transcript", transcript))
            if kept
        }
        players = self.book.scenario.players
        cities = max(
            one.scenario.cities_at_start
            + (players - one.scenario.players_at_start)
            + players * (3 if one.events else 1)
            for one in self.rulebooks.books
        )
        lengths = self._lengths(cities, players, {})
        blank = blank_world(self.book.sizes, lengths)
        if count * len(blank) > MAX_BATCH_BYTES:
            raise InputError(
                f"{count:,} worlds of {len(blank) / 1e6:.2g} MB each pass the limit of "
                f"{MAX_BATCH_BYTES // 2**30} GiB for one batch; use fewer"
            )
        self._use_buffers(np.tile(blank, (count, 1)), blank, lengths)
        self._widths = len(self.book.features.names), len(self.book.action_names)

    @classmethod
    def for_games(cls, book: Rulebook, seeds: Sequence[int], **options: Any) -> Self:
        """A world for each of these games, with only the variants that they draw."""
        return cls(RulebookSet([book], seeds), len(seeds), **options)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_views": {}, "_blank": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._use_buffers(self.buffers, blank_world(self.book.sizes, self.lengths), self.lengths)

    def __len__(self) -> int:
        return len(self.buffers)

    @property
    def plays_unaided(self) -> bool:
        """Whether `play` has nothing to add to the entry's work, but to grow the tables."""
        return not self._logs and not self.book.scenario.rule_features

    def book_of(self, index: int) -> Rulebook:
        """The rulebook of the game in one world."""
        return self.rulebooks.books[self.drawn.item(index)]

    def books_of(self, pairs: Pairs) -> list[Rulebook]:
        return [self.rulebooks.books[drawn] for drawn in self.drawn[pairs[0]].tolist()]

    def open(self, index: int) -> State:
        """One world's header and tables. It is valid until the worlds next change."""
        if len(self.buffers) > 1:
            return open_world(self.book.rules, self.buffers[index])
        if "opened" not in self._views:
            self._views["opened"] = open_world(self.book.rules, self.buffers[index])
        opened: State = self._views["opened"]
        return opened

    @property
    def headers(self) -> NDArray[Any]:
        if "headers" not in self._views:
            self._views["headers"] = header_of(self.buffers)
        return cast("NDArray[Any]", self._views["headers"])

    def table(self, name: str) -> NDArray[Any]:
        """A view of one table, by world and row."""
        if name not in self._views:
            self._views[name] = table_of(self.buffers, name)
        return cast("NDArray[Any]", self._views[name])

    def log(self, name: str, index: int) -> NDArray[Any]:
        """The whole "journal" or "transcript" of the game in one world."""
        dtype = self.table(name).dtype
        return np.concatenate([np.zeros(0, dtype), *self._logs[name][index]], dtype=dtype)

    def take_journal(self, index: int) -> list[NDArray[Any]]:
        """Hand over, in runs of rows, what one world has written since the last call."""
        rows, self._logs["journal"][index] = self._logs["journal"][index], []
        return rows

    def take_transcript(self, index: int) -> tuple[NDArray[Any], list[dict[str, Any]]]:
        """Hand over one world's actions and interventions since the last call."""
        actions, self._logs["transcript"][index] = self.log("transcript", index), []
        return actions, self.interventions.pop(index, [])

    def note_intervention(self, index: int, **call: Any) -> None:
        if self._transcribed[index]:
            turn = sum(map(len, self._logs["transcript"][index]))
            when = {"turn": turn, "second": int(self.open(index).second)}
            self.interventions.setdefault(index, []).append(when | call)

    def start(self, indices: ArrayLike, seeds: ArrayLike, nations: ArrayLike | None = None) -> None:
        """Begin new games. `nations`, by game and seat, replaces the scenario's choice."""
        worlds, game_seeds = np.array(indices, np.int64), np.array(seeds, np.int64)
        if len(self.rulebooks.books) > 1:
            self.drawn[worlds] = [self.rulebooks.draw(seed) for seed in game_seeds.tolist()]
        by_seat = self.rulebooks.nations.take(self.drawn[worlds], axis=0)
        if nations is not None:
            by_seat[:] = nations
        self.buffers[worlds] = self._blank
        if self.lengths["ground"]:
            for index in worlds.tolist():
                first = self.book_of(index).ground
                self.table("ground")[index, : len(first)] = first
        self._forget(worlds.tolist())
        entries.start(self.rulebooks.table, self.drawn, self.buffers, worlds, game_seeds, by_seat)
        self.drain()

    def resume(self, index: int, source: "Worlds") -> None:
        """Put in one world the game of `source`, a lone world with the same books and no logs."""
        self.reserve(source.lengths["cities"], source.lengths["armies"])
        self.buffers[index], self.drawn[index] = self._blank, source.drawn[0]
        source._copy_into(self.buffers[index : index + 1])
        self._forget([index])

    def play(
        self,
        controllers: NDArray[Any],
        actions: NDArray[np.int64],
        pending: NDArray[np.bool_],
        until: int = NEVER,
        pairs: Pairs = NO_PAIRS,
        rule_features: bool | None = None,
    ) -> Observations:
        """Play a round in each pending world, and more while only routines are to move.

        `controllers` and `actions` are by world and seat. `pending` is used up. Return what `pairs`
        see, with or without `rule_features`; by default, as the scenario says.
        """
        rulebooks, rows, (features, choices) = self.rulebooks, len(pairs[0]), self._widths
        seen = Observations(
            np.empty((rows, features), np.float32),
            np.empty((rows, choices), np.int8),
            np.empty(rows, Status.dtype),
        )
        shared, by_row, full = (rulebooks.table, rulebooks.curves, until), pairs + seen, 1
        while full:
            by_world = self.drawn, self.buffers, controllers, actions, pending
            if self.threads == 1:
                full = _play(*shared, *by_world, 0, *by_row)
            else:
                full = self._play_in_threads(shared, by_world, by_row)
            if self._logs:
                self.drain()
            if full:
                self.grow_tables()
        if self.book.scenario.rule_features if rule_features is None else rule_features:
            numbers = rulebooks.rule_values[self.drawn[pairs[0]]]
            return seen._replace(features=np.concatenate([seen.features, numbers], axis=1))
        return seen

    def observe(self, pairs: Pairs, rule_features: bool | None = None) -> Observations:
        count = len(self)
        idle = table(Controller, count, 0), np.zeros((count, 0), np.int64), np.zeros(count, bool)
        return self.play(*idle, pairs=pairs, rule_features=rule_features)

    def planes(self, pairs: Pairs, radius: int) -> NDArray[np.float32]:
        """A fresh array, by pair, plane, row and column. A seat with no city has zeros."""
        planes = np.zeros((len(pairs[0]), *plane_shape(self.book.scenario, radius)), np.float32)
        draw_planes(self.rulebooks.table, self.drawn, self.buffers, *pairs, planes)
        return planes

    def counters(self, pairs: Pairs) -> NDArray[np.int64]:
        """A fresh array, by pair and by the place in `COUNTER_NAMES`."""
        rows = np.empty((len(pairs[0]), len(COUNTER_NAMES)), np.int64)
        read_counters(self.rulebooks.table, self.drawn, self.buffers, *pairs, rows)
        return rows

    def overviews(self) -> NDArray[np.float32]:
        """Each seat's true standing, by world and seat."""
        curves = self.rulebooks.overview_curves
        overviews = np.zeros((len(self), self.book.scenario.players, curves.shape[2]), np.float32)
        entries.oversee(self.rulebooks.table, curves, self.drawn, self.buffers, overviews)
        return overviews[..., : len(self.book.overview.names)]

    def extract(self, index: int) -> Self:
        """A copy of one world."""
        single = object.__new__(type(self))  # planners do this often, and `copy.copy` is slow
        single.__dict__ = self.__dict__.copy()
        single._use_buffers(self.buffers[index : index + 1].copy(), self._blank, self.lengths)
        single.interventions = {}
        if len(self.drawn) > 1 or len(self.rulebooks.books) > 1:  # or else all this can be shared
            single.book, single.drawn = self.book_of(index), np.zeros(1, np.int64)
            single.threads, single._transcribed = 1, self._transcribed[index : index + 1]
        if len(self.rulebooks.books) > 1:
            single.rulebooks = RulebookSet([single.book])
        if self._logs:
            single._logs = {name: [list(logs[index])] for name, logs in self._logs.items()}
            single.interventions[0] = list(self.interventions.get(index, ()))
        return single

    def settled(self, index: int) -> NDArray[np.uint8]:
        """A copy of one world's bytes with every city up to date, to compare or to show."""
        buffers = self.buffers[index : index + 1].copy()
        entries.settle_all(self.book_of(index).table, buffers)
        return buffers.reshape(-1)

    def drain(self) -> None:
        """Move new rows of the journals and transcripts out of the worlds."""
        for name, logs in self._logs.items():
            counts, rows = self.headers[f"{name}_count"], self.table(name)
            kept = counts if name == "journal" else counts * self._transcribed
            for index in np.flatnonzero(kept):
                # In one statement, so that Ctrl-C cannot have the rows moved twice.
                log, new = logs[index], rows[index, : counts[index]].copy()
                log[len(log) :], counts[index] = [new], 0
            counts[:] = 0

    def grow_tables(self) -> None:
        """Lengthen the tables that the next round could overfill in any world."""
        fullest: Any = np.zeros((), self.headers.dtype)[()]
        for name in ("city_rows", "army_rows", "settled_blocks"):
            fullest[name] = self.headers[name].max()
        cities = max(cities_needed(book.rules, fullest) for book in self.rulebooks.books)
        self.reserve(cities, armies_needed(self.book.rules, fullest))

    def reserve(self, cities: int, armies: int) -> None:
        """Have at least this many rows for cities and armies."""
        if cities <= self.lengths["cities"] and armies <= self.lengths["armies"]:
            return
        lengths = self._lengths(cities, armies, self.lengths)
        blank = blank_world(self.book.sizes, lengths)
        grown = np.zeros((len(self), len(blank)), np.uint8)  # spare rows cost no memory until used
        header_of(grown)["directory"] = header_of(blank)["directory"]
        self._copy_into(grown)
        self._use_buffers(grown, blank, lengths)

    def _copy_into(self, buffers: NDArray[np.uint8]) -> None:
        """Into as many blank worlds, whose tables are at least as long."""
        headers = header_of(buffers)
        directory = headers["directory"].copy()
        headers[...] = self.headers
        headers["directory"] = directory
        for name, (start, _) in zip(TABLES, directory[0].tolist(), strict=True):
            rows = self.table(name).view(np.uint8)
            buffers[:, start : start + rows.shape[1]] = rows

    def _forget(self, indices: list[int]) -> None:
        for logs in self._logs.values():
            for index in indices:
                logs[index] = []
                self.interventions.pop(index, None)

    def _use_buffers(
        self, buffers: NDArray[np.uint8], blank: NDArray[np.uint8], lengths: dict[str, int]
    ) -> None:
        """All in one statement, so that Ctrl-C leaves the old tables or the new."""
        self.buffers, self._blank, self.lengths, self._views = buffers, blank, lengths, {}

    def _lengths(self, cities: int, armies: int, least: dict[str, int]) -> dict[str, int]:
        """Of each table, to hold these rows with some to spare. None is shorter than `least`."""
        book, fixed = self.book, [one.lengths for one in self.rulebooks.books]
        cities = max(int(cities * HEADROOM), least.get("cities", 0))
        armies = max(int(armies * HEADROOM) + 4, least.get("armies", 0))
        players, spawning = book.scenario.players, any(one.events for one in self.rulebooks.books)
        shipments = max(int(one.rules.politics.shipment_cap) for one in self.rulebooks.books)
        notices = players * bool(book.scenario.game.alliances)
        return {
            **{name: max(lengths.get(name, 0) for lengths in (*fixed, least)) for name in fixed[0]},
            **dict.fromkeys(("seats", "movers", "shuffled"), players),
            **dict.fromkeys(("cities", "surroundings"), cities),
            "players": players + 1,
            "reports": max(least.get("reports", 0), *(one["reports"] + 1 for one in fixed)),
            "armies": armies,
            "lookouts": cities if book.scenario.game.terrain else 0,
            "contacts": cities * (book.rules.rival_slots + book.rules.event_slots),
            "shipments": cities * shipments,
            # One for each city's building and research, and each settled block, shipment, army and
            # notice; and two more.
            "timers": (1 + bool(book.technologies) + spawning + shipments) * cities
            + armies
            + notices
            + 2,
            "journal": 2 * ENTRIES_PER_ROW * (cities + armies) if self.journaling else 1,
            "transcript": TRANSCRIPT_ROWS + players if self.transcribing else 0,
        }

    def _play_in_threads(
        self, shared: Sequence[Any], by_world: Sequence[Any], by_row: Sequence[Any]
    ) -> int:
        """Each run of worlds is played with the rows that go with it."""

        def play(start: int, stop: int) -> int:
            first, last = by_row[0].searchsorted((start, stop)).tolist()
            worlds = (array[start:stop] for array in by_world)
            return _play(*shared, *worlds, start, *(array[first:last] for array in by_row))

        return share(play, len(self), self.threads)
