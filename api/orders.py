"""Exact orders, for agents, environments and `World`."""

from typing import TYPE_CHECKING

from fiefdom.engine.actions.orders import OrderRefusedError as OrderRefusedError
from fiefdom.engine.actions.orders import Wait as Wait
from fiefdom.engine.actions.orders import parse_order as parse_order
from fiefdom.engine.actions.verbs import *  # noqa: F403  # `Order`, and a class for each verb
from fiefdom.engine.state.codes import Refusal as Refusal

if not TYPE_CHECKING:
    __all__ = ["parse_order", *(name for name in dir() if name[0].isupper() and not name.isupper())]
