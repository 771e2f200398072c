"""Exact orders, for `World.order`."""

from fiefdom.engine.actions.orders import (
    Attack,
    Downgrade,
    Exchange,
    Found,
    Order,
    OrderRefusedError,
    Recall,
    Research,
    Support,
    Train,
    Upgrade,
    parse_order,
)
from fiefdom.engine.state.codes import Refusal

__all__ = [
    "Attack",
    "Downgrade",
    "Exchange",
    "Found",
    "Order",
    "OrderRefusedError",
    "Recall",
    "Refusal",
    "Research",
    "Support",
    "Train",
    "Upgrade",
    "parse_order",
]
