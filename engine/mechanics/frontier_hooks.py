"""Where the engine calls on a growing map. `plugs.py` fills these, so others compile none of it."""

from ..jit.hooks import Hook
from ..jit.kernels import kernel
from ..state.layout import State
from ..state.rules import Rules

JOINING, EXPIRY = Hook(Rules, State, int), Hook(Rules, State)
_joining, _expiry = JOINING.call, EXPIRY.call


@kernel
def grow_map(rules: Rules, world: State, nation: int) -> int:
    """The tile of a joiner's first city, in a new zone, or NONE if the map has closed."""
    return _joining(rules.frontier.joining_hook, (rules, world, nation))


@kernel
def expire_zones(rules: Rules, world: State) -> None:
    _expiry(rules.frontier.expiry_hook, (rules, world))
