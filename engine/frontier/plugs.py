"""The entries that fit a growing map's sockets."""

from fiefdom.engine.frontier.growth import grow_for, ring_expiry
from fiefdom.engine.frontier.records import Prototypes
from fiefdom.engine.frontier.sockets import EXPIRY, JOINING
from fiefdom.engine.kernels import entry
from fiefdom.engine.layout import State
from fiefdom.engine.rules import Rules


def plug_in_frontier(prototypes: Prototypes) -> None:
    prototypes.joining_plug = JOINING.address(_joining)
    prototypes.expiry_plug = EXPIRY.address(_expiry)


@entry
def _joining(rules: Rules, world: State, nation: int) -> int:
    return grow_for(rules, world, nation)


@entry
def _expiry(rules: Rules, world: State) -> int:
    ring_expiry(rules, world)
    return 0
