"""The compiled calls of a batch's step, bound to its arrays so that each costs little."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fiefdom.agents.seating import Seating
from fiefdom.engine.features.observation import Status
from fiefdom.engine.jit.calls import address_for, call_at, direct
from fiefdom.engine.jit.kernels import entry, inlined
from fiefdom.engine.jit.records import table
from fiefdom.engine.jit.threads import share
from fiefdom.engine.round import entries
from fiefdom.engine.round.entries import Table
from fiefdom.engine.state.rules import NEVER

from .step_state import StepState, settle_row, settle_rows, sum_up, take_actions

ROWS_AT_ONCE = 64  # they are settled while they are still in the processor's cache
_FEATURE, _FLAG = np.dtype(np.float32), np.dtype(np.int8)


class PlayArrays(NamedTuple):
    """What `entries.play` needs beside a ledger."""

    rules: Table
    curves: Table
    drawn: Table
    buffers: Table
    controllers: Table
    statuses: Table  # working space, by row


class Stepper:
    """It holds nothing of a game, and is not to be copied."""

    def __init__(self, seating: Seating, step_state: StepState) -> None:
        self._seating, self._worlds, self._ledger = seating, seating.worlds, step_state
        rows, book = len(step_state.seats), seating.worlds.book
        self._shapes = (rows, len(book.features.names)), (rows, step_state.choices)
        self._count, self._statuses = len(step_state.ages), table(Status, rows)
        self._buffers: Table | None = None
        masks = np.empty((0, 0), _FLAG)
        by_world = (
            step_state.actions,
            step_state.ages,
            step_state.pending,
            step_state.owed,
            step_state.done,
        )
        parts = step_state.choices, step_state.seats, *by_world
        self.take_actions = partial(direct(take_actions, *parts, step_state.actions), *parts)
        examples = step_state, step_state.seats, self._statuses, masks, NEVER
        self.settle_rows = partial(direct(settle_rows, *examples), step_state)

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
                full = self._run(features, masks, limit, 0, self._count)
            else:
                job = partial(self._run, features, masks, limit)
                full = share(job, self._count, worlds.threads)
            if not full:
                return features, masks
            worlds.grow_tables()

    def _bind(self, features: Table, masks: Table) -> None:
        worlds, step_state, controllers = self._worlds, self._ledger, self._seating.controllers
        rulebooks = worlds.rulebooks
        stage = PlayArrays(
            rulebooks.table,
            rulebooks.curves,
            worlds.drawn,
            worlds.buffers,
            controllers,
            self._statuses,
        )
        play = address_for(entries.play, *_arguments(stage, step_state, features, masks, 0, 0, 0))
        run = direct(_play_and_settle, play, stage, step_state, features, masks, NEVER, 0, 0)
        self._run, self._buffers = partial(run, play, stage, step_state), worlds.buffers


@entry
def _play_and_settle(
    play: int,
    stage: PlayArrays,
    step_state: StepState,
    features: Table,
    masks: Table,
    limit: int,
    first: int,
    stop: int,
) -> int:
    """For the worlds from `first` up to `stop`. Return how many ran short of room."""
    columns, full = step_state.columns, 0
    spare, at_once = first * columns, max(1, ROWS_AT_ONCE // columns)
    for start in range(first, stop, at_once):
        end = min(start + at_once, stop)
        full += call_at(play, _arguments(stage, step_state, features, masks, start, end, spare))
        for world in range(start, end):
            if step_state.owed[world] and not step_state.pending[world]:
                for row in range(world * columns, (world + 1) * columns):
                    status = stage.statuses[spare + row - start * columns]
                    settle_row(step_state, row, status, masks[row], limit)
                sum_up(step_state, world)
    return full


@inlined
def _arguments(
    stage: PlayArrays,
    step_state: StepState,
    features: Table,
    masks: Table,
    start: int,
    end: int,
    spare: int,
) -> tuple[Any, ...]:
    """Of `entries.play`, for some worlds. Their statuses go in the rows from `spare` on."""
    first, last = start * step_state.columns, end * step_state.columns
    return (
        stage.rules,
        stage.curves,
        NEVER,
        stage.drawn[start:],
        stage.buffers[start:],
        stage.controllers[start:],
        step_state.actions[start:],
        step_state.pending[start:end],
        start,
        step_state.worlds[first:last],
        step_state.seats[first:],
        features[first:],
        masks[first:],
        stage.statuses[spare:],
    )
