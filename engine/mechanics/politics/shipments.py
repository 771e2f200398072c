"""Merchants, who carry stock to a player's city and walk back. They cannot be attacked.

Each way takes longer than one step. What overflows a store is lost. A shipment to a city that has
changed hands turns back with its cargo. Merchants serve whoever captures their home.
"""

from ...jit.bitsets import each_bit
from ...jit.kernels import inlined, kernel
from ...jit.records import clear
from ...state.codes import NONE, Alarm, Happening, Leg, Refusal
from ...state.journal import note
from ...state.layout import State
from ...state.politics import ShipmentRow
from ...state.rounding import duration
from ...state.rows import HOUR, CityRow, JournalRow
from ...state.rules import Amounts, Rules
from ...state.tiles import city_at
from ...state.timers import set_timer
from ..cities import settle
from ..economy.stock import can_pay, pay, receive
from ..war.marches import find_route
from .relations import inform


@inlined
def idle_merchants(rules: Rules, world: State, home: int) -> int:
    """The highest exchange building says how many the city has in all."""
    level, cap, away = 0, rules.politics.shipment_cap, 0
    for building in each_bit(rules.politics.shipments.exchanges):
        level = max(level, world.cities[home].levels[building])
    for row in range(home * cap, (home + 1) * cap):
        away += world.shipments[row].merchants
    return max(0, level * rules.politics.shipments.merchants - away)


@inlined
def spare_row(rules: Rules, world: State, home: int) -> int:
    """For one more shipment from the city, or NONE."""
    for row in range(home * rules.politics.shipment_cap, (home + 1) * rules.politics.shipment_cap):
        if world.shipments[row].leg == Leg.UNUSED:
            return row
    return NONE


@inlined
def weight_of(rules: Rules, cargo: Amounts) -> int:
    weight = 0
    for resource in range(rules.resource_count):
        weight += cargo[resource]
    return weight


@kernel
def check_shipment(rules: Rules, world: State, home: int, cargo: Amounts) -> Refusal:
    if not world.cities[home].exchange:
        return Refusal.NO_MARKET
    if not can_pay(rules, world.cities[home], cargo, 1):
        return Refusal.TOO_POOR
    if spare_row(rules, world, home) == NONE:
        return Refusal.TOO_MANY_SHIPMENTS
    room = idle_merchants(rules, world, home) * rules.politics.shipments.load
    return Refusal.TOO_FEW_MERCHANTS if weight_of(rules, cargo) > room else Refusal.NONE


@kernel
def ship(rules: Rules, world: State, home: int, tile: int, cargo: Amounts) -> None:
    city, row, weight = world.cities[home], spare_row(rules, world, home), weight_of(rules, cargo)
    shipment = world.shipments[row]
    shipment.tile, shipment.recipient = tile, world.cities[city_at(rules, world, tile)].owner
    shipment.merchants = -(-weight // rules.politics.shipments.load)
    for resource in range(rules.resource_count):
        shipment.cargo[resource] = cargo[resource]
    _set_off(rules, world, row, Leg.OUT)
    entry = _note(world, Happening.SHIPPED, city, shipment.recipient, tile)
    entry.amount = shipment.arrival_second
    pay(rules, city, cargo, 1, entry)
    counters = world.diplomacy[city.owner].counters
    counters.shipments_sent += 1
    counters.resources_shipped += weight


@kernel
def end_leg(rules: Rules, world: State, row: int) -> None:
    shipment, home = world.shipments[row], world.cities[row // rules.politics.shipment_cap]
    if shipment.leg == Leg.BACK:
        entry = _note(world, Happening.MERCHANTS_RETURNED, home, shipment.recipient, shipment.tile)
        _unload(rules, world, shipment, home, entry)
        world.diplomacy[home.owner].news += 1
        clear(shipment)
        return
    _set_off(rules, world, row, Leg.BACK)
    target = city_at(rules, world, shipment.tile)  # an imagined world may lack it
    if target == NONE or world.cities[target].owner != shipment.recipient:
        entry = _note(world, Happening.SHIPMENT_TURNED, home, shipment.recipient, shipment.tile)
        entry.amount = shipment.arrival_second
        return
    city = world.cities[target]
    entry = _note(world, Happening.DELIVERED, city, home.owner, home.tile)
    kept = _unload(rules, world, shipment, city, entry)
    world.diplomacy[city.owner].counters.resources_received += kept
    if city.owner != home.owner:
        inform(rules, world, city.owner, home.owner).received += kept


@kernel
def recall_merchants(rules: Rules, world: State, home: int, captor: int) -> None:
    """They are home when they were next due anywhere. The captor must not learn where they went."""
    for row in range(home * rules.politics.shipment_cap, (home + 1) * rules.politics.shipment_cap):
        shipment = world.shipments[row]
        if shipment.leg != Leg.UNUSED:
            shipment.leg, shipment.recipient = Leg.BACK, captor
            shipment.tile = world.cities[home].tile


@kernel
def journey_seconds(rules: Rules, length: float) -> int:
    return max(rules.step_seconds + 1, duration(length * HOUR / rules.politics.shipments.speed))


@kernel
def _set_off(rules: Rules, world: State, row: int, leg: int) -> None:
    shipment = world.shipments[row]
    length = find_route(rules, world, row // rules.politics.shipment_cap, shipment.tile)
    shipment.leg, shipment.arrival_second = leg, world.second + journey_seconds(rules, length)
    set_timer(world, shipment.arrival_second, Alarm.SHIPMENT, row)


@kernel
def _unload(
    rules: Rules, world: State, shipment: ShipmentRow, city: CityRow, entry: JournalRow
) -> int:
    """Return how much the city had room for. The entry's `amount` is what was lost."""
    settle(rules, world, city)
    for resource in range(rules.resource_count):
        receive(city, resource, shipment.cargo[resource], entry)
    kept = weight_of(rules, entry.resources)
    entry.amount = weight_of(rules, shipment.cargo) - kept
    clear(shipment.cargo)
    return kept


@kernel
def _note(world: State, happening: int, city: CityRow, other: int, other_tile: int) -> JournalRow:
    entry = note(world, happening, city.owner, city.tile)
    entry.other_player, entry.other_tile = other, other_tile
    return entry
