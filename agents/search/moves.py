"""Plans, and the routine that plays one. It plays the real seat and the imagined ones alike.

One action of a script's seldom matters, since the script makes up for it on its next turn. So a
move is an action that is held for a stride of several steps, and a plan is a list of moves:

- A purchase is made whenever it is legal. A city that lacks only the resources saves for it.
- A march is made once by each city, at the start of the stride.
- `wait` keeps every army at home.

The script does all else, and plays on alone once the plan is over.
"""

from typing import Annotated

import numpy as np

from fiefdom.configs.limits import MAX_ACTIONS
from fiefdom.engine.actions.dispatch import WAIT, is_legal
from fiefdom.engine.actions.presets import fill_preset
from fiefdom.engine.actions.verb import FIRST_POLITICAL
from fiefdom.engine.jit.bitsets import present_in
from fiefdom.engine.jit.kernels import entry, kernel
from fiefdom.engine.jit.records import Array, Record, copy_record, scratch
from fiefdom.engine.round.controllers import Controller, consult
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rows import HOUR, CityRow
from fiefdom.engine.state.rules import HALF, MOST, Rules
from fiefdom.engine.state.troops import add_troops, new_party
from fiefdom.engine.tables.rulebook import Rulebook
from fiefdom.engine.view.build import ViewRow

SCRIPT = NONE  # the move that leaves the whole stride to the script
MAX_DEPTH = 128
Plan = tuple[int, ...]


class PlanState(Record):
    """A plan as it is played."""

    script: Controller
    start_second: int
    stride_seconds: int
    length: int
    moves: Annotated[Array[int], np.int64, MAX_DEPTH]
    stride: int  # that the last turn fell in
    turns: int  # taken in that stride
    open_moves: Annotated[Array[int], np.int8, MAX_ACTIONS]  # out: those that could come next


new_city = scratch(CityRow)


def candidate_moves(book: Rulebook) -> list[int]:
    """The actions that may be moves: purchases first, then marches, the nearest first."""
    rules = book.rules
    amounts = [rules.train_amounts[variant] for variant in range(rules.train_amount_count)]
    largest = max(amounts, key=lambda amount: (amount == MOST, amount == HALF, amount), default=0)
    ranks = {}
    for action in range(rules.action_count):
        verb, subject, variant = book.table["actions"][0, action].item()
        lesser = verb == Verb.TRAIN and amounts[variant] != largest
        lesser |= verb == Verb.FOUND and subject > 0
        if not lesser and verb not in (Verb.DOWNGRADE, Verb.EXCHANGE) and verb < FIRST_POLITICAL:
            ranks[action] = 1 + subject if is_march(rules, action) else 0
    return sorted(ranks, key=ranks.__getitem__)


@entry
def play_plan(rules: Rules, view: ViewRow, controller: Controller, state: PlanState) -> int:
    stride = (view.second - state.start_second) // state.stride_seconds
    state.stride, state.turns = stride, 1 + state.turns * (stride == state.stride)
    opening = state.turns <= view.aims.city_count
    usual = consult(rules, view, state.script)
    if stride < state.length:
        return _follow(rules, view, state.moves[stride], usual, opening)
    if stride == state.length and opening:
        _list_moves(rules, view, state.open_moves)
    return usual


@kernel
def _follow(rules: Rules, view: ViewRow, move: int, usual: int, opening: bool) -> int:
    if move == SCRIPT:
        return usual
    if move == WAIT:
        return WAIT if rules.actions[usual].verb == Verb.ATTACK else usual
    legal = is_legal(rules, view.city, view.aims, move)
    if is_march(rules, move):
        return move if legal and opening else usual
    if is_march(rules, usual):
        return usual
    if legal:
        return move
    rich = new_city(rules)
    _fill_stores(rules, view.city, rich)
    return WAIT if is_legal(rules, rich, view.aims, move) else usual


@kernel
def _list_moves(rules: Rules, view: ViewRow, open_moves: Array[int]) -> None:
    """Add those that the current city could make, if need be after saving."""
    rich = new_city(rules)
    _fill_stores(rules, view.city, rich)
    open_moves[WAIT] |= view.aims.attacking_presets != 0
    for action in range(WAIT + 1, rules.action_count):
        if not open_moves[action] and is_legal(rules, rich, view.aims, action):
            open_moves[action] = not _is_idle(rules, view, action)


@kernel
def _is_idle(rules: Rules, view: ViewRow, action: int) -> bool:
    """Whether it is support that nobody needs, or sends the same troops as an earlier action."""
    row = rules.actions[action]
    if row.verb == Verb.SUPPORT and view.own[row.subject].threat.count == 0:
        return True
    if row.verb != Verb.ATTACK and row.verb != Verb.SUPPORT:
        return False
    troops, difference = new_party(rules).troops, new_party(rules).troops
    fill_preset(rules, view.city, row.variant, troops)
    raid = rules.presets[row.variant].raid
    for preset in range(row.variant):
        fill_preset(rules, view.city, preset, difference)
        add_troops(difference, troops, -1)
        earlier = rules.action_index[row.verb, row.subject, preset]
        alike = not present_in(difference) and rules.presets[preset].raid == raid
        if alike and earlier != NONE and is_legal(rules, view.city, view.aims, earlier):
            return True
    return False


@kernel
def _fill_stores(rules: Rules, city: CityRow, rich: CityRow) -> None:
    """Make `rich` the city as it would be once its income had filled its stores."""
    copy_record(rich, city)
    for resource in range(rules.resource_count):
        if city.income[resource]:
            rich.stock[resource] = max(city.stock[resource], city.storage[resource] * HOUR)


@kernel
def is_march(rules: Rules, action: int) -> bool:
    verb = rules.actions[action].verb
    return verb == Verb.ATTACK or verb == Verb.SUPPORT or verb == Verb.RECALL
