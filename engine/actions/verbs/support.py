"""Station troops in another city. `marches.py` has the rules."""

from collections.abc import Iterator
from typing import Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...jit.records import Array
from ...mechanics.war.marches import send
from ...state.codes import NONE, Happening, Mission, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..presets import check_sending, fill_preset, mask_marches, preset_rows
from ..slots import ally_slots
from ..verb import BaseOrder, TableRow, Target, TroopCounts, VerbDefinition


class Support(BaseOrder):
    verb: Literal["support"] = "support"
    target: Target
    troops: TroopCounts


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if scenario.game.caps.supports:
        own, allies = scenario.slots.own, ally_slots(scenario)
        yield from preset_rows(scenario, Verb.SUPPORT, own=own, ally=allies)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    ready = aims.supporting_presets >> action.variant & 1 == 1
    return ready & (aims.tiles.own[action.subject] != NONE)


@inlined
def mask(rules: Rules, city: CityRow, aims: Aims, legal: Array[int]) -> None:
    mask_marches(rules, Verb.SUPPORT, aims.supporting_presets, aims.tiles.own, 0, legal)


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow) -> None:
    order.tile = aims.tiles.own[action.subject]
    fill_preset(rules, city, action.variant, order.troops)


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return check_sending(rules, world, city, order, Mission.SUPPORT)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    send(rules, world, order, Mission.SUPPORT)


JOURNAL = {
    Happening.SUPPORT_SENT: "{player} at {home} sends {troops} to {other_place}, due {amount}"
}
DEFINITION = VerbDefinition(Support, rows, allows, check, apply, JOURNAL, mask=mask, decode=decode)
