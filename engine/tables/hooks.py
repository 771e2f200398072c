"""The optional parts of the engine, each compiled only when a game first needs it.

The mechanics reach them with `call_at`, through the addresses that are left here in the rules.
"""

from fiefdom.configs.schema.scenario import Scenario

from ..jit.calls import address_of
from ..jit.kernels import entry
from ..maps.generation import generate
from ..maps.growth import grow_for, ring_expiry
from ..maps.route_cache import recall_line, recall_route
from ..mechanics.seats.joining import admit
from ..state.layout import State
from ..state.rules import Rules
from ..view.build import ViewRow
from ..view.terrain import add_prospect

_route, _joining = entry(recall_route), entry(grow_for)


def link_hooks(scenario: Scenario, rules: Rules) -> None:
    land, frontier = rules.land, rules.frontier
    if scenario.joining:
        rules.attendance.admit = address_of(admit)
    if scenario.game.terrain:
        land.route_hook, land.prospect_hook = address_of(_route), address_of(_prospect)
    if land.hides:
        land.sight_hook = address_of(_line)
    if land.generated:
        land.generation_hook = address_of(_generation)
    if scenario.frontier:
        frontier.joining_hook, frontier.expiry_hook = address_of(_joining), address_of(_expiry)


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


@entry
def _expiry(rules: Rules, world: State) -> int:
    ring_expiry(rules, world)
    return 0
