"""A module for each verb. `Order` is the one list of them, in the order of `Verb`."""

from .attack import Attack as Attack
from .downgrade import Downgrade as Downgrade
from .exchange import Exchange as Exchange
from .found import Found as Found
from .recall import Recall as Recall
from .research import Research as Research
from .support import Support as Support
from .train import Train as Train
from .upgrade import Upgrade as Upgrade

Order = Upgrade | Downgrade | Train | Exchange | Attack | Support | Recall | Found | Research
