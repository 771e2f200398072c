"""Invite the owner of a known city into an alliance. `alliances.py` has the rules."""

from collections.abc import Iterator
from typing import Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.bitsets import each_bit
from ...jit.kernels import inlined, kernel
from ...mechanics.politics import alliances
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..addressing import addressed_rivals, check_addressee, offer_rows, owner_at, rivals_in
from ..verb import (
    BaseOrder,
    PoliticalVerb,
    TableRow,
    Target,
    slot_rows,
)


class Invite(BaseOrder):
    verb: Literal["invite"] = "invite"
    target: Target


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if scenario.game.alliances:
        yield from slot_rows(Verb.INVITE, rival=addressed_rivals(scenario))


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    if alliances.check_recruiting(rules, world, city.owner) != Refusal.NONE:
        return  # as every alliance is full in a game without them
    legal = 0
    for slot in each_bit(rivals_in(rules, aims)):
        other = owner_at(rules, world, aims.tiles.targets[slot])
        legal |= int(not alliances.has_invited(rules, world, city.owner, other)) << slot
    offer_rows(rules, aims, Verb.INVITE, 0, legal)


@kernel
def decode(rules: Rules, world: State, aims: Aims, action: Action, order: OrderRow) -> None:
    order.tile = aims.tiles.targets[action.subject]


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    refusal = check_addressee(rules, world, city, order.tile)
    if refusal != Refusal.NONE:
        return refusal
    return alliances.check_invitation(rules, world, city.owner, owner_at(rules, world, order.tile))


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    """An acceptance earlier in the round may have left no room, or made the two allies."""
    other = owner_at(rules, world, order.tile)
    if alliances.check_invitation(rules, world, city.owner, other) == Refusal.NONE:
        alliances.invite(rules, world, city, other)


JOURNAL = {Happening.INVITED: "{player} at {place} invites {other_player}, until {amount}"}
DEFINITION = PoliticalVerb(Invite, "alliances", rows, offer_all, decode, check, apply, JOURNAL)
