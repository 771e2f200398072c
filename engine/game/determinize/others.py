"""Other players' cities and the event tiles, put back exactly. Only without fog are they known."""

from ...jit.kernels import kernel
from ...jit.records import Array
from ...mechanics.cities import count_towards_owner, raise_city
from ...mechanics.war.events import place_event
from ...state.codes import NONE, Happening
from ...state.layout import State
from ...state.rows import CityRow
from ...state.rules import Rules
from ...state.tiles import city_at
from .own import restore_city
from .seats import seat_owner


@kernel
def restore_others(rules: Rules, world: State, cities: Array[CityRow]) -> None:
    """All are raised first, since a new city shares out its owner's research anew."""
    for index in range(len(cities)):
        tile, owner, nation = cities[index].tile, cities[index].owner, cities[index].nation
        if owner == NONE:
            place_event(rules, world, cities[index].event, tile, cities[index].guard_kinds)
        else:
            seat_owner(world, owner, nation)
            raise_city(rules, world, tile, owner, nation, rules.founding_stock, Happening.STARTED)
    for index in range(len(cities)):
        known = cities[index]
        row, owned = city_at(rules, world, known.tile), int(known.owner != NONE)
        count_towards_owner(rules, world, world.cities[row], -owned)
        restore_city(rules, world, row, known)
        count_towards_owner(rules, world, known, owned)
        if not rules.research_by_city:
            world.players[known.owner].technologies = known.technologies
