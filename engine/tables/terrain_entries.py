"""The entries that fit terrain's sockets. Each is compiled when a game first needs it."""

from ..jit.kernels import entry
from ..maps.generation import generate
from ..maps.route_cache import recall_line, recall_route
from ..mechanics.terrain_hooks import FROM_A_CITY, WHOLE_MAP
from ..state.layout import State
from ..state.rules import Rules
from ..state.terrain import LandRules
from ..view.build import PROSPECT, ViewRow
from ..view.terrain import add_prospect


def link_terrain(land: LandRules) -> None:
    land.route_hook, land.prospect_hook = FROM_A_CITY.address(_route), PROSPECT.address(_prospect)
    if land.hides:
        land.sight_hook = FROM_A_CITY.address(_line)
    if land.generated:
        land.generation_hook = WHOLE_MAP.address(_generation)


@entry
def _route(rules: Rules, world: State, row: int, end: int) -> int:
    return recall_route(rules, world, row, end)


@entry
def _line(rules: Rules, world: State, row: int, end: int) -> int:
    return 1 if recall_line(rules, world, row, end) else 0


@entry
def _prospect(rules: Rules, world: State, view: ViewRow) -> int:
    add_prospect(rules, world, view)
    return 0


@entry
def _generation(rules: Rules, world: State) -> int:
    generate(rules, world)
    return 0
