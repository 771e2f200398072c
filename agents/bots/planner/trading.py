"""What a sale on the world's market would bring, worked out from its public prices."""

import math

from fiefdom.engine.actions.verbs.exchange import offered_stock
from fiefdom.engine.jit.kernels import kernel
from fiefdom.engine.jit.records import Array
from fiefdom.engine.mechanics.politics.market import price_at, proceeds, purchase
from fiefdom.engine.state.codes import NONE, Verb
from fiefdom.engine.state.rules import Rules
from fiefdom.engine.view.build import ViewRow

from ..purchases import if_legal
from .settings import Planner


@kernel
def uses_market(rules: Rules, bot: Planner) -> bool:
    return rules.politics.has_market and bot.params.trading


@kernel
def market_rate(rules: Rules, prices: Array[float], given: int, wanted: int, amount: int) -> float:
    """What is received for each 1 given, after the fee and the trade's own effect on prices."""
    money = proceeds(rules, given, _pool_at(rules, prices, given), amount)
    return purchase(rules, wanted, _pool_at(rules, prices, wanted), money) / max(1, amount)


@kernel
def move_price(rules: Rules, prices: Array[float], resource: int, sold: float) -> None:
    """A purchase is a negative sale."""
    prices[resource] = price_at(rules, resource, max(1.0, _pool_at(rules, prices, resource) + sold))


@kernel
def prefer_market(rules: Rules, view: ViewRow, bot: Planner, action: int) -> int:
    """The same action, or a trade in place of an exchange that would bring less."""
    row = rules.actions[action]
    if row.verb != Verb.EXCHANGE or not uses_market(rules, bot):
        return action
    amount = offered_stock(rules, view.city, row.subject)
    rate = market_rate(rules, view.politics.prices, row.subject, row.variant, amount)
    trade = if_legal(rules, view, Verb.TRADE, row.subject, row.variant)
    return trade if trade != NONE and rate > view.city.exchange else action


@kernel
def _pool_at(rules: Rules, prices: Array[float], resource: int) -> float:
    """The size of the pool that has this price, which goes by its inverse square."""
    return math.sqrt(price_at(rules, resource, 1.0) / prices[resource])
