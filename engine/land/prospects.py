"""Adding the land to a view whose slots are filled."""

from fiefdom.engine.codes import NONE
from fiefdom.engine.kernels import kernel
from fiefdom.engine.land.ground import ground_at
from fiefdom.engine.land.records import Prospect, Way
from fiefdom.engine.land.sockets import find_route
from fiefdom.engine.layout import State
from fiefdom.engine.records import clear
from fiefdom.engine.rules import Rules
from fiefdom.engine.state import FIRST_SUPPORT
from fiefdom.engine.tiles import city_at
from fiefdom.engine.view import Threat, View


@kernel
def add_prospect(rules: Rules, world: State, view: View) -> None:
    land, row = view.land, world.players[view.player].hand
    clear(land)
    land.ground = ground_at(rules, world, view.city.tile)
    for slot in range(rules.site_slots):
        site = view.aims.tiles.sites[slot]
        _add_way(rules, world, row, site, land).ground = ground_at(rules, world, site)
    for slot in range(rules.rival_slots + rules.event_slots):
        _add_way(rules, world, row, view.targets[slot].tile, land)
    for slot in range(rules.friend_slots):
        _add_way(rules, world, row, view.own[slot].tile, land)
        _add_threat(rules, world, view.own[slot].threat, land)
    for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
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
def _add_threat(rules: Rules, world: State, threat: Threat, land: Prospect) -> None:
    """It is measured for the defender's nation, since the attacker's may be hidden."""
    if threat.count:
        way = _add_way(rules, world, city_at(rules, world, threat.tile), threat.source, land)
        way.start, way.end = way.end, way.start
