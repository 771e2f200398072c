"""The compiled calls of a batch's step, bound to its arrays so that each costs little."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fiefdom.agents.seating import Seating
from fiefdom.engine import entries
from fiefdom.engine.calls import address_for, call_at, direct
from fiefdom.engine.entries import Table
from fiefdom.engine.kernels import entry, inlined
from fiefdom.engine.observation import Status
from fiefdom.engine.records import table
from fiefdom.engine.rules import NEVER
from fiefdom.engine.threads import share
from fiefdom.envs.ledger import Ledger, settle_row, settle_rows, sum_up, take_actions

ROWS_AT_ONCE = 64  # they are settled while they are still in the processor's cache
_FEATURE, _FLAG = np.dtype(np.float32), np.dtype(np.int8)


class Stage(NamedTuple):
    """What `entries.play` needs beside a ledger."""

    rules: Table
    curves: Table
    drawn: Table
    buffers: Table
    minds: Table
    statuses: Table  # working space, by row


class Stepper:
    """It holds nothing of a game, and is not to be copied."""

    def __init__(self, seating: Seating, ledger: Ledger) -> None:
        self._seating, self._worlds, self._ledger = seating, seating.worlds, ledger
        rows, book = len(ledger.seats), seating.worlds.book
        self._shapes = (rows, len(book.features.names)), (rows, ledger.choices)
        self._count, self._statuses = len(ledger.ages), table(Status, rows)
        self._buffers: Table | None = None
        masks = np.empty((0, 0), _FLAG)
        by_world = ledger.actions, ledger.ages, ledger.pending, ledger.owed, ledger.done
        parts = ledger.choices, ledger.seats, *by_world
        self.take_actions = partial(direct(take_actions, *parts, ledger.actions), *parts)
        examples = ledger, ledger.seats, self._statuses, masks, NEVER
        self.settle_rows = partial(direct(settle_rows, *examples), ledger)

    def play_and_settle(self, limit: int) -> tuple[Table, Table]:
        """Play the actions that were taken, and return fresh features and masks.

        It is `Seating.play` and then `settle_rows`, for a batch that needs no Python between them.
        """
        features, masks = np.empty(self._shapes[0], _FEATURE), np.empty(self._shapes[1], _FLAG)
        worlds = self._worlds
        while True:
            if worlds.buffers is not self._buffers:
                self._bind(features, masks)
            if worlds.threads == 1:
                cramped = self._run(features, masks, limit, 0, self._count)
            else:
                job = partial(self._run, features, masks, limit)
                cramped = share(job, self._count, worlds.threads)
            if not cramped:
                return features, masks
            worlds.make_room()

    def _bind(self, features: Table, masks: Table) -> None:
        worlds, ledger, minds = self._worlds, self._ledger, self._seating.minds
        shelf = worlds.shelf
        stage = Stage(
            shelf.table, shelf.curves, worlds.drawn, worlds.buffers, minds, self._statuses
        )
        play = address_for(entries.play, *_arguments(stage, ledger, features, masks, 0, 0, 0))
        run = direct(_play_and_settle, play, stage, ledger, features, masks, NEVER, 0, 0)
        self._run, self._buffers = partial(run, play, stage, ledger), worlds.buffers


@entry
def _play_and_settle(
    play: int,
    stage: Stage,
    ledger: Ledger,
    features: Table,
    masks: Table,
    limit: int,
    first: int,
    stop: int,
) -> int:
    """For the worlds from `first` up to `stop`. Return how many ran short of room."""
    columns, cramped = ledger.columns, 0
    spare, at_once = first * columns, max(1, ROWS_AT_ONCE // columns)
    for start in range(first, stop, at_once):
        end = min(start + at_once, stop)
        cramped += call_at(play, _arguments(stage, ledger, features, masks, start, end, spare))
        for world in range(start, end):
            if ledger.owed[world] and not ledger.pending[world]:
                for row in range(world * columns, (world + 1) * columns):
                    status = stage.statuses[spare + row - start * columns]
                    settle_row(ledger, row, status, masks[row], limit)
                sum_up(ledger, world)
    return cramped


@inlined
def _arguments(
    stage: Stage, ledger: Ledger, features: Table, masks: Table, start: int, end: int, spare: int
) -> tuple[Any, ...]:
    """Of `entries.play`, for some worlds. Their statuses go in the rows from `spare` on."""
    first, last = start * ledger.columns, end * ledger.columns
    return (
        stage.rules,
        stage.curves,
        NEVER,
        stage.drawn[start:],
        stage.buffers[start:],
        stage.minds[start:],
        ledger.actions[start:],
        ledger.pending[start:end],
        start,
        ledger.worlds[first:last],
        ledger.seats[first:],
        features[first:],
        masks[first:],
        stage.statuses[spare:],
    )
