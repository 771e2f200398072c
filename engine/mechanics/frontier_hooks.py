"""Where the engine calls on a growing map. `tables/hooks.py` supplies the addresses."""

from ..jit.calls import call_at
from ..jit.kernels import kernel
from ..state.layout import State
from ..state.rules import Rules


@kernel
def grow_map(rules: Rules, world: State, nation: int) -> int:
    """The tile of a joiner's first city, in a new zone, or NONE if the map has closed."""
    return call_at(rules.frontier.joining_hook, (rules, world, nation))


@kernel
def expire_zones(rules: Rules, world: State) -> None:
    call_at(rules.frontier.expiry_hook, (rules, world))
