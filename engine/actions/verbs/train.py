"""Order units. An action's variant is one of the game's `train_amounts`."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.bitsets import each_bit
from ...jit.kernels import inlined, kernel
from ...jit.records import Array
from ...mechanics.economy import recruitment
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..slots import trainable_units
from ..verb import EVERY, BaseOrder, Count, Stored, TableRow, VerbDefinition


class Train(BaseOrder):
    verb: Literal["train"] = "train"
    unit: Annotated[str, Stored("subject", "unit")]
    count: Annotated[Count, Stored("amount")]


def rows(scenario: Scenario) -> Iterator[TableRow]:
    for unit in trainable_units(scenario.game):
        index = list(scenario.game.units).index(unit)
        for variant, amount in enumerate(scenario.game.train_amounts):
            yield TableRow(f"train:{unit}:{amount}", Verb.TRAIN, index, variant)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    count = max(1, rules.train_amounts[action.variant])  # HALF and MOST are legal when one unit is
    return recruitment.check_training(rules, city, action.subject, count) == Refusal.NONE


@inlined
def mask(rules: Rules, city: CityRow, aims: Aims, legal: Array[int]) -> None:
    """No amount of a unit is legal unless one is."""
    for unit in each_bit(recruitment.screen_training(rules, city, EVERY, 1)[0]):
        first = rules.action_index[Verb.TRAIN, unit, 0]
        for action in range(first, first + rules.train_amount_count):
            one = rules.train_amounts[action - first] <= 1
            legal[action] = one or allows(rules, city, aims, rules.actions[action])


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow) -> None:
    amount = rules.train_amounts[action.variant]
    order.amount = recruitment.training_count(rules, city, action.subject, amount)


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return recruitment.check_training(rules, city, order.subject, order.amount)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    recruitment.order_training(rules, world, city, order.subject, order.amount)


JOURNAL = {Happening.TRAINING_ORDERED: "{player} at {place} trains {troops}"}
DEFINITION = VerbDefinition(
    Train, rows, allows, check, apply, JOURNAL, mask=mask, decode=decode, reads_aims=False
)
