"""The arrays that a batch keeps from step to step, and the compiled calls of a step.

The caller's seats in a world are its columns. Rows count them through all the worlds. Each call is
bound to its arrays beforehand, since Numba would take longer to check them than to play one world.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fiefdom.agents.seating import Seating
from fiefdom.engine.features.observation import Status
from fiefdom.engine.game.counters import (
    ACCRUING,
    COUNTER_NAMES,
)
from fiefdom.engine.jit.calls import direct
from fiefdom.engine.jit.kernels import entry
from fiefdom.engine.jit.records import Table, table
from fiefdom.engine.jit.threads import share
from fiefdom.engine.round import entries

from ..rewards import Flags, Integers, SeatResult, Terms, update_result
from ..steps import Step
from .counter_rewards import pay_counters
from .sampling import blank_masks

Maps = NDArray[np.float32] | None
OUT_OF_RANGE = -1
_FEATURE, _FLAG = np.dtype(np.float32), np.dtype(np.int8)


@dataclass(slots=True)
class StepRows:
    """A row for each of some seats. All is fresh but `results`, which the next call may change."""

    features: NDArray[np.float32]
    masks: NDArray[np.int8]
    maps: Maps
    results: NDArray[Any]  # `SeatResult` records


class StepState:
    _plays: dict[int, Callable[..., int]]  # by the first world that each plays
    _buffers: Table | None = None  # that they are bound to

    def __init__(
        self, seating: Seating, columns: int, terms: Terms, weights: NDArray[np.float64], until: int
    ) -> None:
        """`weights` are the counters'. A step plays on while only bots are to move, and the clock
        is short of `until`.
        """
        self._seating, self.columns, self.until = seating, columns, until
        self._terms, self._weights = terms, weights
        self.pays_counters = bool(weights.any())
        count, book = len(seating.worlds), seating.worlds.book
        rows, self.choices = count * columns, len(book.action_names)
        self._shapes = (rows, len(book.features.names)), (rows, self.choices)
        # By row.
        self.rows = np.arange(rows, dtype=np.int64)
        self.worlds, self.seats = self.pairs = self.rows // columns, np.zeros(rows, np.int64)
        self.masks = blank_masks(rows, self.choices)
        self.results, self._statuses = table(SeatResult, rows), table(Status, rows)
        # By world.
        self.ages = np.zeros(count, np.int64)  # the steps since its game began
        self.actions = np.zeros(seating.assignment.shape, np.int64)  # and by seat
        self.pending = np.zeros(count, bool)  # they have yet to be played
        self.done = np.zeros(count, bool)  # all its rows are

    def __getstate__(self) -> dict[str, Any]:
        bound = "take_actions", "update_rows", "_counter_payer", "_plays", "_buffers"
        return {name: value for name, value in vars(self).items() if name not in bound}

    def as_step(self, rows: StepRows, worlds: Any = ...) -> Step:
        """The rows of all worlds, or of some, in the form that `BatchEnv` returns."""
        results = rows.results.reshape(-1, self.columns)
        maps = np.empty((results.size, 0, 0, 0), np.float32) if rows.maps is None else rows.maps
        return Step(
            obs=rows.features.reshape(*results.shape, rows.features.shape[1]),
            masks=rows.masks.reshape(*results.shape, self.choices),
            rewards=results["reward"].copy(),
            terminated=results["terminated"].copy(),
            truncated=results["truncated"].copy(),
            outcome=results["outcome"].copy(),
            active=results["active"].copy(),
            illegal_actions=results["illegal_actions"].copy(),
            first=self.ages[worlds] == 0,
            world_done=self.done[worlds].copy(),
            scenario_index=self._seating.worlds.drawn[worlds].copy(),
            maps=maps.reshape(results.shape + maps.shape[1:]),
        )

    @cached_property
    def take_actions(self) -> partial[int]:
        own = self.choices, self.seats, self.actions, self.ages, self.pending, self.done
        return partial(direct(_take_actions, *own, self.actions), *own)

    def play(self, into: tuple[Table, Table] | None) -> tuple[Table, Table, Table]:
        """`Seating.play` for every row, in a batch that needs no Python in mid-step."""
        worlds, shapes = self._seating.worlds, self._shapes
        features, masks = into or (np.empty(shapes[0], _FEATURE), np.empty(shapes[1], _FLAG))
        seen = features, masks, self._statuses
        while True:
            if worlds.buffers is not self._buffers:
                self._plays, self._buffers = {}, worlds.buffers
            if worlds.threads == 1:
                full = self._play_some(seen, 0, len(self.ages))
            else:
                full = share(partial(self._play_some, seen), len(self.ages), worlds.threads)
            if not full:
                return seen
            worlds.grow_tables()

    @cached_property
    def update_rows(self) -> partial[None]:
        own = self._terms, self.worlds, self.ages, self.done, self.results
        examples = self.rows, self._statuses, 0
        return partial(direct(_update_rows, *own, *examples), *own)

    def pay_counters(self, rows: Integers) -> None:
        """Add to the rewards of rows that were just updated what their counters have gained."""
        self._counter_payer(self._seating.worlds.buffers, rows)

    @cached_property
    def _counter_payer(self) -> partial[None]:
        worlds = self._seating.worlds
        settles = any(self._weights[COUNTER_NAMES.index(name)] for name in ACCRUING)
        own = (
            worlds.rulebooks.table,
            worlds.drawn,
            self._weights,
            settles,
            *self.pairs,
            self.results,
        )
        return partial(direct(pay_counters, *own, worlds.buffers, self.rows), *own)

    def _play_some(self, seen: Sequence[Table], first: int, stop: int) -> int:
        """The worlds from `first` up to `stop`. Return how many need longer tables."""
        if first:
            seen = [array[first * self.columns :] for array in seen]
        if first not in self._plays:
            worlds, controllers = self._seating.worlds, self._seating.controllers
            shared = worlds.rulebooks.table, worlds.rulebooks.curves, self.until
            by_world = worlds.drawn, worlds.buffers, controllers, self.actions, self.pending
            pairs = [array[first * self.columns : stop * self.columns] for array in self.pairs]
            own: Any = *shared, *[array[first:stop] for array in by_world], first, *pairs
            self._plays[first] = partial(direct(entries.play, *own, *seen), *own)
        return self._plays[first](*seen)


@entry
def _take_actions(
    choices: int,
    seats: Integers,
    actions: Integers,
    ages: Integers,
    pending: Flags,
    done: Flags,
    given: Integers,
) -> int:
    """Store actions that are by world and column, and age the games. Return how many are done.

    Or change nothing that counts, and return OUT_OF_RANGE.
    """
    ended, columns = 0, given.shape[1]
    for world in range(len(ages)):
        for column in range(columns):
            if not 0 <= given[world, column] < choices:
                return OUT_OF_RANGE
            actions[world, seats[world * columns + column]] = given[world, column]
    for world in range(len(ages)):
        ages[world] += 1
        pending[world] = not done[world]
        ended += done[world]
    return ended


@entry
def _update_rows(
    terms: Terms,
    worlds: Integers,
    ages: Integers,
    done: Flags,
    results: Table,
    rows: Integers,
    statuses: Table,
    limit: int,
) -> None:
    """Update the results of these rows, which are in ascending order."""
    columns = len(results) // len(ages)
    for index in range(len(rows)):
        row, world = rows[index], worlds[rows[index]]
        update_result(results[row], statuses[index], terms, ages[world], limit)
        if index + 1 == len(rows) or worlds[rows[index + 1]] != world:
            playing, end = world * columns, (world + 1) * columns
            while playing < end and results[playing].done:
                playing += 1
            done[world] = playing == end
