"""Give notice of leaving an alliance. `alliances.py` has the rules."""

from collections.abc import Iterator
from typing import Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.politics import alliances
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..addressing import offer_rows
from ..verb import (
    BaseOrder,
    PoliticalVerb,
    TableRow,
)


class Leave(BaseOrder):
    verb: Literal["leave"] = "leave"


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if scenario.game.alliances:
        yield TableRow("leave", Verb.LEAVE)


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    if rules.politics.alliance_size and alliances.check_leaving(world, city.owner) == Refusal.NONE:
        offer_rows(rules, aims, Verb.LEAVE, 0, 1)


@inlined
def decode(rules: Rules, world: State, aims: Aims, action: Action, order: OrderRow) -> None:
    pass


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return alliances.check_leaving(world, city.owner)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    alliances.give_notice(rules, world, city)


JOURNAL = {
    Happening.NOTICE_GIVEN: "{player} at {place} gives notice of leaving, due {amount}",
    Happening.PARTED: "{player} leaves the alliance of {other_player}",
}
DEFINITION = PoliticalVerb(Leave, "alliances", rows, offer_all, decode, check, apply, JOURNAL)
