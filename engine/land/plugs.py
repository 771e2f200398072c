"""The entries that fit terrain's sockets. Each is compiled when a game first needs it."""

from fiefdom.engine.kernels import entry
from fiefdom.engine.land.generation import generate
from fiefdom.engine.land.lookouts import recall_line, recall_route
from fiefdom.engine.land.prospects import add_prospect
from fiefdom.engine.land.records import Land
from fiefdom.engine.land.sockets import FROM_A_CITY, WHOLE_MAP
from fiefdom.engine.layout import State
from fiefdom.engine.rules import Rules
from fiefdom.engine.view import PROSPECT, View


def plug_in_land(land: Land) -> None:
    land.route_plug, land.prospect_plug = FROM_A_CITY.address(_route), PROSPECT.address(_prospect)
    if land.hides:
        land.sight_plug = FROM_A_CITY.address(_line)
    if land.generated:
        land.generation_plug = WHOLE_MAP.address(_generation)


@entry
def _route(rules: Rules, world: State, row: int, end: int) -> int:
    return recall_route(rules, world, row, end)


@entry
def _line(rules: Rules, world: State, row: int, end: int) -> int:
    return 1 if recall_line(rules, world, row, end) else 0


@entry
def _prospect(rules: Rules, world: State, view: View) -> int:
    add_prospect(rules, world, view)
    return 0


@entry
def _generation(rules: Rules, world: State) -> int:
    generate(rules, world)
    return 0
