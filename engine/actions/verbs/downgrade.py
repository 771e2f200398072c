"""Queue one level of a building, downwards. `construction.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.bitsets import write_bits
from ...jit.kernels import inlined, kernel
from ...jit.records import Array
from ...mechanics.economy.construction import check_downgrade, order_job, screen_downgrades
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..verb import EVERY, BaseOrder, Stored, TableRow, VerbDefinition


class Downgrade(BaseOrder):
    verb: Literal["downgrade"] = "downgrade"
    building: Annotated[str, Stored("subject", "building")]


def rows(scenario: Scenario) -> Iterator[TableRow]:
    for index, building in enumerate(scenario.game.buildings):
        yield TableRow(f"downgrade:{building}", Verb.DOWNGRADE, index)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    return check_downgrade(rules, city, action.subject) == Refusal.NONE


@inlined
def mask(rules: Rules, city: CityRow, aims: Aims, legal: Array[int]) -> None:
    write_bits(legal, rules.first_action[Verb.DOWNGRADE], screen_downgrades(rules, city, EVERY)[0])


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return check_downgrade(rules, city, order.subject)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    order_job(rules, world, order.city, order.subject, -1)


JOURNAL = {
    Happening.DOWNGRADE_ORDERED: "{player} at {place} orders {building} down to {amount}",
    Happening.DOWNGRADED: "{player} at {place} has {building} down to {amount}",
}
DEFINITION = VerbDefinition(
    Downgrade, rows, allows, check, apply, JOURNAL, mask=mask, reads_aims=False
)
