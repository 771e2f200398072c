"""Send stock to a city. An action sends a share of each. `shipments.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from fiefdom.configs.limits import MAX_AMOUNT
from fiefdom.configs.schema.base import Whole
from fiefdom.configs.schema.scenario import Scenario

from ...jit.bitsets import first_bits
from ...jit.kernels import inlined, kernel
from ...jit.records import Record, scratch
from ...jit.vectors import bits, vector
from ...mechanics.economy.stock import held
from ...mechanics.politics import shipments
from ...state.codes import NONE, Happening, Refusal, Verb
from ...state.layout import State
from ...state.rounding import round_down
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Amounts, Rules
from ..addressing import addressed_rivals, check_addressee, offer_rows, rivals_in
from ..slots import ally_slots
from ..verb import (
    BaseOrder,
    PoliticalVerb,
    Stored,
    TableRow,
    Target,
    slot_rows,
)


class Ship(BaseOrder):
    verb: Literal["ship"] = "ship"
    target: Target
    cargo: Annotated[
        dict[str, Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)]],
        Field(min_length=1),
        Stored("cargo", "resource"),
    ]


class Load(Record):
    cargo: Amounts


new_load = scratch(Load)


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if scenario.game.shipments:
        own, allies, rivals = scenario.slots.own, ally_slots(scenario), addressed_rivals(scenario)
        yield from slot_rows(Verb.SHIP, own=own, ally=allies, rival=rivals)


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    home, cargo = world.players[city.owner].hand, new_load(rules).cargo
    if not city.exchange or shipments.spare_row(rules, world, home) == NONE:
        return
    _load(rules, world, home, cargo)
    if shipments.weight_of(rules, cargo):
        friends = bits(vector(aims.tiles.own) != NONE) & first_bits(rules.friend_slots)
        offer_rows(
            rules, aims, Verb.SHIP, 0, friends | rivals_in(rules, aims) << rules.friend_slots
        )


@kernel
def decode(rules: Rules, world: State, aims: Aims, action: Action, order: OrderRow) -> None:
    rival = action.subject - rules.friend_slots
    order.tile = aims.tiles.own[action.subject] if rival < 0 else aims.tiles.targets[rival]
    _load(rules, world, order.city, order.cargo)


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    if order.tile == city.tile:
        return Refusal.SAME_CITY
    refusal = check_addressee(rules, world, city, order.tile)
    if refusal != Refusal.NONE and refusal != Refusal.OWN_CITY:
        return refusal
    return shipments.check_shipment(rules, world, order.city, order.cargo)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    shipments.ship(rules, world, order.city, order.tile, order.cargo)


@inlined
def _load(rules: Rules, world: State, home: int, cargo: Amounts) -> None:
    """The game's share of each stock, or as much less of each as lets the merchants carry it."""
    for resource in range(rules.resource_count):
        cargo[resource] = held(world.cities[home], resource)
    room = shipments.idle_merchants(rules, world, home) * rules.politics.shipments.load
    share = min(rules.politics.shipments.share, room / max(1, shipments.weight_of(rules, cargo)))
    for resource in range(rules.resource_count):
        cargo[resource] = min(room, round_down(cargo[resource] * share))
        room -= cargo[resource]


JOURNAL = {
    Happening.SHIPPED: "{player} at {place} ships to {other_player} at {other_place}, due {amount}",
    Happening.DELIVERED: "{player} at {place} unloads from {other_player}, losing {amount}",
    Happening.SHIPMENT_TURNED: "{player} turns cargo from {other_place} to {place}, due {amount}",
    Happening.MERCHANTS_RETURNED: "{player} at {place} has merchants back, losing {amount}",
}
DEFINITION = PoliticalVerb(Ship, "shipments", rows, offer_all, decode, check, apply, JOURNAL)
