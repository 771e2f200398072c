"""Exact orders and waits from the learners of a batch that has one world."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from fiefdom.agents.seating import LEARNER
from fiefdom.engine.actions.dispatch import ORDERED, WAIT
from fiefdom.engine.actions.orders import Wait
from fiefdom.engine.game.moves import Move, vet
from fiefdom.engine.game.worlds import NO_PAIRS
from fiefdom.engine.state.rules import NEVER

from .games import Core
from .step_state import StepRows


def step_moves(batch: Core, moves: Sequence[Move]) -> StepRows:
    """`Core.step_rows`, with a move for each column."""
    batch._require_reset()
    for column, move in enumerate(moves):
        vet_move(batch, column, move)
    batch._take(np.array([[move if isinstance(move, int) else WAIT for move in moves]], np.int64))
    limit = batch.max_cycles or NEVER
    play_moves(batch, dict(enumerate(moves)), lambda: batch.step_state.ages.item(0) >= limit)
    return batch._end_step(batch.seating.worlds.observe(batch.step_state.pairs))


def vet_move(batch: Core, column: int, move: Move) -> None:
    """Raise if the move may not be given. It changes nothing."""
    if not isinstance(move, int) and has_say(batch, column):
        seat, strict = batch.step_state.seats.item(column), batch.settings.on_illegal == "raise"
        vet(batch.seating.worlds, 0, seat, move, strict=strict)


def play_moves(batch: Core, moves: Mapping[int, Move], is_late: Callable[[], bool]) -> None:
    """Play vetted moves, by column, in the pending world. A lone learner's `Wait` is played out.

    With several it is not: how far the clock had moved would tell each about the others.
    """
    state, seating = batch.step_state, batch.seating
    if batch._reward:
        batch._reward.actions[[*moves]] = [*map(_as_number, moves.values())]
    heeded = (column for column in moves if has_say(batch, column))
    state.actions[0] = WAIT
    seating.submit(state.actions, [((0, state.seats.item(one)), moves[one]) for one in heeded])
    if seating.waits:
        batch._columns_held = batch._needs_python = True
    batch._play(NO_PAIRS)
    lone = 0, state.seats.item(0)
    while state.columns == 1 and lone in seating.waits.waiting() and not is_late():
        state.pending[0], state.ages[0] = True, state.ages[0] + 1
        batch._play(NO_PAIRS)


def has_say(batch: Core, column: int) -> bool:
    """Whether neither a bot nor a `Wait` holds the seat."""
    pair = 0, batch.step_state.seats.item(column)
    return batch.seating.sitting.item(pair) == LEARNER and pair not in batch.seating.waits


def _as_number(move: Move) -> int:
    return move if isinstance(move, int) else WAIT if isinstance(move, Wait) else ORDERED
