"""What a batch keeps from step to step, and its two jobs: to take actions, and to settle up.

The caller's seats in a world are its columns. Rows count them through all the worlds.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from fiefdom.engine.jit.kernels import entry, inlined
from fiefdom.engine.round.entries import Table

from ..rewards import Accounts, Flags, Integers, Shaping, pay
from .sampling import Packed, blank_masks, pack

OUT_OF_RANGE = -1


class StepState(NamedTuple):
    columns: int
    choices: int  # how many actions there are
    shaping: Shaping
    # By row.
    worlds: Integers
    seats: Integers
    masks: Packed
    accounts: Accounts
    # By world.
    ages: Integers  # the steps since its game began
    actions: Integers  # and by seat
    pending: Flags  # they have yet to be played
    owed: Flags  # its accounts have yet to be settled
    done: Flags  # they are all closed

    @classmethod
    def blank(cls, worlds: int, seats: int, columns: int, choices: int, shaping: Shaping) -> Self:
        rows = worlds * columns
        return cls(
            columns,
            choices,
            shaping,
            worlds=np.arange(rows, dtype=np.int64) // columns,
            seats=np.zeros(rows, np.int64),
            masks=blank_masks(rows, choices),
            accounts=Accounts.blank(rows),
            ages=np.zeros(worlds, np.int64),
            actions=np.zeros((worlds, seats), np.int64),
            pending=np.zeros(worlds, bool),
            owed=np.zeros(worlds, bool),
            done=np.zeros(worlds, bool),
        )


@entry
def take_actions(
    choices: int,
    seats: Integers,
    actions: Integers,
    ages: Integers,
    pending: Flags,
    owed: Flags,
    done: Flags,
    given: Integers,
) -> int:
    """Seat actions that are by world and column, and age the games. Return how many are done.

    Or change nothing that counts, and return OUT_OF_RANGE. It takes a ledger's parts, since each
    array in a call adds to its cost.
    """
    ended, columns = 0, given.shape[1]
    for world in range(len(ages)):
        for column in range(columns):
            if not 0 <= given[world, column] < choices:
                return OUT_OF_RANGE
            actions[world, seats[world * columns + column]] = given[world, column]
    for world in range(len(ages)):
        ages[world] += 1
        pending[world], owed[world] = not done[world], True
        ended += done[world]
    return ended


@entry
def settle_rows(
    step_state: StepState, rows: Integers, statuses: Table, masks: Table, limit: int
) -> None:
    """Pay these rows, which are in ascending order, and keep their masks."""
    for index in range(len(rows)):
        settle_row(step_state, rows[index], statuses[index], masks[index], limit)
        world = step_state.worlds[rows[index]]
        if index + 1 == len(rows) or step_state.worlds[rows[index + 1]] != world:
            sum_up(step_state, world)


@inlined
def settle_row(step_state: StepState, row: int, status: Any, mask: Table, limit: int) -> None:
    pay(
        step_state.accounts,
        row,
        status,
        step_state.shaping,
        step_state.ages[step_state.worlds[row]],
        limit,
    )
    pack(mask, step_state.masks, row)


@inlined
def sum_up(step_state: StepState, world: int) -> None:
    """Note that a world's rows have been settled."""
    row, end = world * step_state.columns, (world + 1) * step_state.columns
    while row < end and step_state.accounts.closed[row]:
        row += 1
    step_state.owed[world], step_state.done[world] = False, row == end
