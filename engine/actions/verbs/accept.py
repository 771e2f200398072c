"""Accept an open invitation. The subject is the inviter. `alliances.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from fiefdom.configs.limits import MAX_PLAYERS
from fiefdom.configs.schema.base import Whole
from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.politics import alliances
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ...view.acquaintances import list_inviters, new_inviters
from ..addressing import offer_rows
from ..verb import (
    BaseOrder,
    PoliticalVerb,
    Stored,
    TableRow,
)


class Accept(BaseOrder):
    verb: Literal["accept"] = "accept"
    player: Annotated[Whole, Field(ge=0, lt=MAX_PLAYERS), Stored("subject")]  # who invited


def rows(scenario: Scenario) -> Iterator[TableRow]:
    for slot in range(scenario.slots.invitations if scenario.game.alliances else 0):
        yield TableRow(f"accept:invitation{slot}", Verb.ACCEPT, slot)


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    seats = new_inviters().seats
    for slot in range(list_inviters(rules, world, city.owner, seats)):
        if alliances.check_acceptance(rules, world, city.owner, seats[slot]) == Refusal.NONE:
            offer_rows(rules, aims, Verb.ACCEPT, slot, 1)


@kernel
def decode(rules: Rules, world: State, aims: Aims, action: Action, order: OrderRow) -> None:
    seats = new_inviters().seats
    list_inviters(rules, world, world.cities[order.city].owner, seats)
    order.subject = seats[action.subject]


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return alliances.check_acceptance(rules, world, city.owner, order.subject)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    """Whoever loses a race for the last place stays as they were."""
    if check(rules, world, city, order) == Refusal.NONE:
        alliances.accept(rules, world, city, order.subject)


JOURNAL = {Happening.ACCEPTED: "{player} at {place} joins the alliance of {other_player}"}
DEFINITION = PoliticalVerb(Accept, "alliances", rows, offer_all, decode, check, apply, JOURNAL)
