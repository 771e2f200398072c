"""Adding the land to a view whose slots are filled."""

from ..jit.kernels import entry, kernel
from ..jit.records import clear
from ..mechanics.war.marches import find_route
from ..state.codes import NONE, Mission
from ..state.ground import ground_at
from ..state.layout import State
from ..state.rows import FIRST_SUPPORT, ThreatRow
from ..state.rules import Rules
from ..state.terrain import Prospect, Way
from ..state.tiles import city_at
from .build import ViewRow


@entry
def add_prospect(rules: Rules, world: State, view: ViewRow) -> None:
    land, row = view.land, world.players[view.player].hand
    clear(land)
    land.ground = ground_at(rules, world, view.city.tile)
    for slot in range(rules.site_slots):
        site = view.aims.tiles.sites[slot]
        _add_way(rules, world, row, site, land).ground = ground_at(rules, world, site)
    for slot in range(rules.rival_slots + rules.event_slots + rules.hostile_slots):
        _add_way(rules, world, row, view.targets[slot].tile, land)
    for slot in range(rules.friend_slots):
        _add_way(rules, world, row, view.own[slot].tile, land)
        _add_threat(rules, world, view.own[slot].threat, land)
    for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
        if view.city.missions[slot] != Mission.UNUSED:
            _add_way(rules, world, row, view.marches[slot].tile, land)
    _add_threat(rules, world, view.threat, land)
    _add_threat(rules, world, view.city_threat, land)


@kernel
def _add_way(rules: Rules, world: State, row: int, end: int, land: Prospect) -> Way:
    way = land.ways[land.way_count]
    if end != NONE:
        way.start, way.end = world.cities[row].tile, end
        way.length = find_route(rules, world, row, end)
        land.way_count += 1
    return way


@kernel
def _add_threat(rules: Rules, world: State, threat: ThreatRow, land: Prospect) -> None:
    """It is measured for the defender's nation, since the attacker's may be hidden."""
    if threat.count:
        way = _add_way(rules, world, city_at(rules, world, threat.tile), threat.source, land)
        way.start, way.end = way.end, way.start
