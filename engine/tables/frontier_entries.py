"""The entries that fit a growing map's sockets."""

from ..jit.kernels import entry
from ..maps.growth import grow_for, ring_expiry
from ..mechanics.frontier_hooks import EXPIRY, JOINING
from ..state.frontier import FrontierRules
from ..state.layout import State
from ..state.rules import Rules


def link_frontier(prototypes: FrontierRules) -> None:
    prototypes.joining_hook = JOINING.address(_joining)
    prototypes.expiry_hook = EXPIRY.address(_expiry)


@entry
def _joining(rules: Rules, world: State, nation: int) -> int:
    return grow_for(rules, world, nation)


@entry
def _expiry(rules: Rules, world: State) -> int:
    ring_expiry(rules, world)
    return 0
