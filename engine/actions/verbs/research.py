"""Begin a technology. The mechanic's `research.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.economy.research import check_research, order_research
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..verb import BaseOrder, Stored, TableRow, VerbDefinition


class Research(BaseOrder):
    verb: Literal["research"] = "research"
    technology: Annotated[str, Stored("subject", "technology")]


def rows(scenario: Scenario) -> Iterator[TableRow]:
    for index, technology in enumerate(scenario.game.technologies):
        yield TableRow(f"research:{technology}", Verb.RESEARCH, index)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    return check_research(rules, city, action.subject) == Refusal.NONE


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return check_research(rules, city, order.subject)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    order_research(rules, world, order.city, order.subject)


JOURNAL = {
    Happening.RESEARCH_ORDERED: "{player} at {place} researches {technology}, due {amount}",
    Happening.RESEARCHED: "{player} at {place} knows {technology}",
}
DEFINITION = VerbDefinition(Research, rows, allows, check, apply, JOURNAL)
