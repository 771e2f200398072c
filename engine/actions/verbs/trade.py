"""Sell one resource for another at the world's market. `market.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from fiefdom.configs.limits import MAX_AMOUNT
from fiefdom.configs.schema.base import Whole
from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...mechanics.economy.stock import room_for
from ...mechanics.politics import market
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..addressing import offer
from ..verb import (
    BaseOrder,
    PoliticalVerb,
    Stored,
    TableRow,
)
from .exchange import offered_stock, resource_pairs


class Trade(BaseOrder):
    verb: Literal["trade"] = "trade"
    give: Annotated[str, Stored("subject", "resource")]
    receive: Annotated[str, Stored("wanted", "resource")]
    amount: Annotated[Whole, Field(ge=1, le=MAX_AMOUNT), Stored("amount")]  # the most given


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if scenario.game.market:
        yield from resource_pairs(scenario, Verb.TRADE)


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    row = 0
    for given in range(rules.resource_count if rules.politics.has_market and city.exchange else 0):
        size = market.pool_size(rules, world, given)
        money = market.proceeds(rules, given, size, offered_stock(rules, city, given))
        for wanted in range(rules.resource_count):
            if wanted != given:
                bought = market.purchase(
                    rules, wanted, market.pool_size(rules, world, wanted), money
                )
                offer(rules, aims, Verb.TRADE, row, min(1, bought, room_for(city, wanted)))
                row += 1


@kernel
def decode(rules: Rules, world: State, aims: Aims, action: Action, order: OrderRow) -> None:
    order.wanted = action.variant
    order.amount = offered_stock(rules, world.cities[order.city], action.subject)


@kernel
def check(rules: Rules, world: State, city: CityRow, order: OrderRow) -> Refusal:
    return market.check_trade(rules, world, city, order.subject, order.wanted, order.amount)


@kernel
def apply(rules: Rules, world: State, city: CityRow, order: OrderRow) -> None:
    """At the prices that earlier trades in the round have left."""
    if check(rules, world, city, order) == Refusal.NONE:
        market.trade(rules, world, city, order.subject, order.wanted, order.amount)


JOURNAL = {Happening.TRADED: "{player} at {place} trades"}
DEFINITION = PoliticalVerb(Trade, "market", rows, offer_all, decode, check, apply, JOURNAL)
