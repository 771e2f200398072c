"""Queue one level of a building, upwards. `construction.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.bitsets import write_bits
from ...jit.kernels import inlined, kernel
from ...jit.records import Array
from ...mechanics.economy.construction import check_upgrade, order_job, screen_upgrades
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..verb import EVERY, BaseOrder, Stored, TableRow, VerbDefinition


class Upgrade(BaseOrder):
    verb: Literal["upgrade"] = "upgrade"
    building: Annotated[str, Stored("subject", "building")]


def rows(scenario: Scenario) -> Iterator[TableRow]:
    for index, building in enumerate(scenario.game.buildings):
        yield TableRow(f"upgrade:{building}", Verb.UPGRADE, index)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    return check_upgrade(rules, city, action.subject) == Refusal.NONE


@inlined
def mask(rules: Rules, city: CityRow, aims: Aims, legal: Array[int]) -> None:
    write_bits(legal, rules.first_action[Verb.UPGRADE], screen_upgrades(rules, city, EVERY)[0])


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return check_upgrade(rules, city, order.subject)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    order_job(rules, world, order.city, order.subject, 1)


JOURNAL = {
    Happening.UPGRADE_ORDERED: "{player} at {place} orders {building} up to {amount}",
    Happening.UPGRADED: "{player} at {place} has {building} up to {amount}",
}
DEFINITION = VerbDefinition(
    Upgrade, rows, allows, check, apply, JOURNAL, mask=mask, reads_aims=False
)
