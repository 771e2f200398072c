"""Exact orders, for `World.order`."""

from fiefdom.engine.codes import Refusal
from fiefdom.engine.orders import (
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
