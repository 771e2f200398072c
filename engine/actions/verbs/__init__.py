"""A module for each verb. `Order` is the one list of them, in the order of `Verb`."""

from .accept import Accept as Accept
from .attack import Attack as Attack
from .downgrade import Downgrade as Downgrade
from .exchange import Exchange as Exchange
from .found import Found as Found
from .invite import Invite as Invite
from .leave import Leave as Leave
from .recall import Recall as Recall
from .research import Research as Research
from .say import Say as Say
from .ship import Ship as Ship
from .support import Support as Support
from .trade import Trade as Trade
from .train import Train as Train
from .upgrade import Upgrade as Upgrade

Order = (
    Upgrade
    | Downgrade
    | Train
    | Exchange
    | Attack
    | Support
    | Recall
    | Found
    | Research
    | Invite
    | Accept
    | Leave
    | Ship
    | Trade
    | Say
)
