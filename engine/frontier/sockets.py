"""Where the engine calls on a growing map. `plugs.py` fills these, so others compile none of it."""

from fiefdom.engine.kernels import kernel
from fiefdom.engine.layout import State
from fiefdom.engine.plugs import Socket
from fiefdom.engine.rules import Rules

JOINING, EXPIRY = Socket(Rules, State, int), Socket(Rules, State)
_joining, _expiry = JOINING.call, EXPIRY.call


@kernel
def grow_map(rules: Rules, world: State, nation: int) -> int:
    """The tile of a joiner's first city, in a new zone, or NONE if the map has closed."""
    return _joining(rules.frontier.joining_plug, (rules, world, nation))


@kernel
def expire_zones(rules: Rules, world: State) -> None:
    _expiry(rules.frontier.expiry_plug, (rules, world))
