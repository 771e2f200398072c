"""Where the engine calls on terrain. `plugs.py` fills these, so other games compile none of it."""

from ..jit.hooks import Hook
from ..jit.kernels import kernel
from ..state.layout import State
from ..state.rules import Rules
from ..state.terrain import PLAIN_STEP

WHOLE_MAP, FROM_A_CITY = Hook(Rules, State), Hook(Rules, State, int, int)
_for_whole_map, _from_a_city = WHOLE_MAP.call, FROM_A_CITY.call


@kernel
def generate_land(rules: Rules, world: State) -> None:
    _for_whole_map(rules.land.generation_hook, (rules, world))


@kernel
def find_route(rules: Rules, world: State, row: int, end: int) -> float:
    """The length of the shortest route from the city in `row`, in tiles of travel cost 1."""
    return _from_a_city(rules.land.route_hook, (rules, world, row, end)) / PLAIN_STEP


@kernel
def has_clear_line(rules: Rules, world: State, row: int, end: int) -> bool:
    """Whether nothing blocks the sight of `end` from the city in `row`, in any game."""
    return (
        not rules.land.hides or _from_a_city(rules.land.sight_hook, (rules, world, row, end)) == 1
    )
