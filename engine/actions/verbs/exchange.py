"""Trade one resource for another at once. An action gives its subject, and receives its variant."""

from collections.abc import Iterator
from itertools import permutations
from typing import Annotated, Literal

from pydantic import Field

from fiefdom.configs.limits import MAX_AMOUNT
from fiefdom.configs.schema.base import Whole
from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.economy.stock import change_stock, held, receive, room_for
from ...state.codes import Happening, Refusal, Verb
from ...state.journal import note
from ...state.layout import State
from ...state.rounding import round_down, round_up
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import NEVER, Action, Rules
from ..verb import BaseOrder, Stored, TableRow, VerbDefinition


class Exchange(BaseOrder):
    verb: Literal["exchange"] = "exchange"
    give: Annotated[str, Stored("subject", "resource")]
    receive: Annotated[str, Stored("wanted", "resource")]
    amount: Annotated[Whole, Field(ge=1, le=MAX_AMOUNT), Stored("amount")]  # given


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if any(building.exchange is not None for building in scenario.game.buildings.values()):
        yield from resource_pairs(scenario, Verb.EXCHANGE)


def resource_pairs(scenario: Scenario, verb: Verb) -> Iterator[TableRow]:
    for (index, given), (variant, wanted) in permutations(enumerate(scenario.game.resources), 2):
        yield TableRow(f"{verb.name.lower()}:{given}:{wanted}", verb, index, variant)


@inlined
def allows(rules: Rules, city: CityRow, aims: Aims, action: Action) -> bool:
    if city.exchange == 0:
        return False
    offer = offered_stock(rules, city, action.subject)
    return _check(city, action.subject, action.variant, offer) == Refusal.NONE


@kernel
def decode(rules: Rules, city: CityRow, aims: Aims, action: Action, order: OrderRow) -> None:
    """It gives its offer, or just enough to fill the other store."""
    filling = min(room_for(city, action.variant) / city.exchange, float(NEVER))
    order.wanted = action.variant
    order.amount = min(offered_stock(rules, city, action.subject), round_up(filling))


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return _check(city, order.subject, order.wanted, order.amount)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    entry = note(world, Happening.EXCHANGED, city.owner, city.tile)
    change_stock(city, order.subject, -order.amount, entry)
    receive(city, order.wanted, round_down(order.amount * city.exchange), entry)
    world.players[city.owner].counters.exchanges += 1


@inlined
def _check(city: CityRow, given: int, wanted: int, amount: int) -> Refusal:
    if city.exchange == 0:
        return Refusal.NO_MARKET
    if amount > held(city, given):
        return Refusal.TOO_POOR
    if given == wanted or round_down(amount * city.exchange) < 1 or room_for(city, wanted) < 1:
        return Refusal.NOTHING_GAINED
    return Refusal.NONE


@inlined
def offered_stock(rules: Rules, city: CityRow, given: int) -> int:
    return round_down(held(city, given) * rules.exchange_share)


JOURNAL = {Happening.EXCHANGED: "{player} at {place} exchanges"}
DEFINITION = VerbDefinition(
    Exchange, rows, allows, check, apply, JOURNAL, decode=decode, reads_aims=False
)
