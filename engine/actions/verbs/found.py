"""Found a city on a free tile in sight. `founding.py` has the rules."""

from collections.abc import Iterator
from typing import Literal

from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.economy.founding import check_founding, found
from ...mechanics.economy.stock import can_pay
from ...mechanics.fog import in_sight
from ...state.codes import NONE, Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ...state.tiles import is_free, is_habitable
from ..verb import BaseOrder, TableRow, Target, VerbDefinition, slot_rows


class Found(BaseOrder):
    verb: Literal["found"] = "found"
    target: Target


def rows(scenario: Scenario) -> Iterator[TableRow]:
    return slot_rows(Verb.FOUND, site=scenario.slots.sites)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    tile = aims.tiles.sites[action.subject]
    if tile == NONE or not can_pay(rules, city, rules.founding_cost, 1):  # its least price
        return False
    return check_founding(rules, city, aims.city_count, tile) == Refusal.NONE


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow) -> None:
    order.tile = aims.tiles.sites[action.subject]


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    if not in_sight(rules, world, city.owner, order.tile):
        return Refusal.OUT_OF_SIGHT
    if not is_habitable(rules, world, order.tile):
        return Refusal.UNINHABITABLE
    if not is_free(rules, world, order.tile):
        return Refusal.TILE_TAKEN
    return check_founding(rules, city, world.players[city.owner].city_count, order.tile)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    if is_free(rules, world, order.tile):  # whoever loses a race for it pays nothing
        found(rules, world, city, order.tile)


JOURNAL = {Happening.FOUNDING_PAID: "{player} at {place} pays to found {other_place}"}
DEFINITION = VerbDefinition(Found, rows, allows, check, apply, JOURNAL, decode=decode)
