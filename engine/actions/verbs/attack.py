"""Send troops against a rival city or an event tile. `marches.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...jit.records import Array
from ...mechanics.war.marches import send
from ...state.codes import NONE, Happening, Mission, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..presets import check_sending, fill_preset, mask_marches, preset_rows
from ..slots import event_slots
from ..verb import BaseOrder, Stored, TableRow, Target, TroopCounts, VerbDefinition


class Attack(BaseOrder):
    verb: Literal["attack"] = "attack"
    target: Target
    troops: TroopCounts
    raid: Annotated[bool, Stored("raid")] = False


def rows(scenario: Scenario) -> Iterator[TableRow]:
    slots, events = scenario.slots, event_slots(scenario)
    return preset_rows(
        scenario, Verb.ATTACK, rival=slots.rivals, event=events, hostile=slots.hostile
    )


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    ready = aims.attacking_presets >> action.variant & 1 == 1
    protected = aims.protected >> action.subject & 1 == 1
    return ready & (aims.tiles.targets[action.subject] != NONE) & (not protected)


@inlined
def mask(rules: Rules, city: CityRow, aims: Aims, legal: Array[int]) -> None:
    ready, tiles = aims.attacking_presets, aims.tiles.targets
    mask_marches(rules, Verb.ATTACK, ready, tiles, aims.protected, legal)


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow) -> None:
    order.tile, order.raid = aims.tiles.targets[action.subject], rules.presets[action.variant].raid
    fill_preset(rules, city, action.variant, order.troops)


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return check_sending(rules, world, city, order, Mission.ATTACK)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    send(rules, world, order, Mission.ATTACK)


JOURNAL = {
    Happening.ATTACK_SENT: "{player} at {home} attacks {other_place} with {troops}, due {amount}"
}
DEFINITION = VerbDefinition(Attack, rows, allows, check, apply, JOURNAL, mask=mask, decode=decode)
