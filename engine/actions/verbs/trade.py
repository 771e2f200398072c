"""Sell one resource for another at the world's market. `market.py` has the rules."""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from fiefdom.configs.limits import MAX_AMOUNT, MAX_RESOURCES
from fiefdom.configs.schema.base import Whole
from fiefdom.configs.schema.scenario import Scenario

from ...jit.kernels import inlined, kernel
from ...jit.records import Array, Record, scratch
from ...mechanics.economy.stock import room_for
from ...mechanics.politics import market
from ...state.codes import Happening, Refusal, Verb
from ...state.layout import State
from ...state.rows import Aims, CityRow, OrderRow
from ...state.rules import Action, Rules
from ..addressing import offer_rows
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


class PoolSizes(Record):
    sizes: Annotated[Array[float], np.float64, MAX_RESOURCES]


new_pool_sizes = scratch(PoolSizes)


def rows(scenario: Scenario) -> Iterator[TableRow]:
    if scenario.game.market:
        yield from resource_pairs(scenario, Verb.TRADE)


@inlined
def offer_all(rules: Rules, world: State, city: CityRow, aims: Aims) -> None:
    if not rules.politics.has_market or not city.exchange:
        return
    sizes, others = new_pool_sizes().sizes, rules.resource_count - 1
    for resource in range(rules.resource_count):
        sizes[resource] = market.pool_size(rules, world, resource)
    for given in range(rules.resource_count):
        money = market.proceeds(rules, given, sizes[given], offered_stock(rules, city, given))
        legal = 0
        for row in range(others):
            wanted = row + (row >= given)
            bought = market.purchase(rules, wanted, sizes[wanted], money)
            legal |= min(1, bought, room_for(city, wanted)) << row
        offer_rows(rules, aims, Verb.TRADE, given * others, legal)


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
