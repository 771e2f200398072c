"""Where the engine calls on terrain. `tables/hooks.py` supplies the addresses."""

from ..jit.calls import call_at
from ..jit.kernels import kernel
from ..state.layout import State
from ..state.rules import Rules
from ..state.terrain import PLAIN_STEP


@kernel
def generate_land(rules: Rules, world: State) -> None:
    call_at(rules.land.generation_hook, (rules, world))


@kernel
def find_route(rules: Rules, world: State, row: int, end: int) -> float:
    """The length of the shortest route from the city in `row`, in tiles of travel cost 1."""
    return call_at(rules.land.route_hook, (rules, world, row, end)) / PLAIN_STEP


@kernel
def has_clear_line(rules: Rules, world: State, row: int, end: int) -> bool:
    """Whether nothing blocks the sight of `end` from the city in `row`, in any game."""
    return not rules.land.hides or call_at(rules.land.sight_hook, (rules, world, row, end)) == 1
