"""Exact orders, for `World.order`."""

from fiefdom.engine.actions.orders import OrderRefusedError as OrderRefusedError
from fiefdom.engine.actions.orders import parse_order as parse_order
from fiefdom.engine.actions.table import Order as Order
from fiefdom.engine.actions.verbs.attack import Attack as Attack
from fiefdom.engine.actions.verbs.downgrade import Downgrade as Downgrade
from fiefdom.engine.actions.verbs.exchange import Exchange as Exchange
from fiefdom.engine.actions.verbs.found import Found as Found
from fiefdom.engine.actions.verbs.recall import Recall as Recall
from fiefdom.engine.actions.verbs.research import Research as Research
from fiefdom.engine.actions.verbs.support import Support as Support
from fiefdom.engine.actions.verbs.train import Train as Train
from fiefdom.engine.actions.verbs.upgrade import Upgrade as Upgrade
from fiefdom.engine.state.codes import Refusal as Refusal
