"""The observation: a view as a vector of numbers in [0, 1], or in [-1, 1] for offsets.

A feature named "soon" or "recent" is near 1 for what is about to happen or just has, and 0 for
what is not coming or never happened. An empty slot is all zeros.
"""

from typing import cast

from fiefdom.engine.codes import NONE, Mission
from fiefdom.engine.economy import free_population
from fiefdom.engine.estimates import Force, new_force, odds, size_up
from fiefdom.engine.founding import founding_markup, founding_price
from fiefdom.engine.kernels import inlined, unchecked
from fiefdom.engine.land.features import write_ground, write_place, write_site
from fiefdom.engine.lanes import count_bits, first_bits, present_in, take_bit
from fiefdom.engine.records import table
from fiefdom.engine.rules import NEVER, Rules, Widths
from fiefdom.engine.sheet import (
    Labels,
    Sheet,
    begin,
    put,
    put_choice,
    put_closeness,
    put_flag,
    put_signed,
    put_size,
    put_sizes,
)
from fiefdom.engine.state import FIRST_SUPPORT, HOUR, Sighting
from fiefdom.engine.tiles import place_of
from fiefdom.engine.troops import population_of
from fiefdom.engine.vectors import bits, lanes
from fiefdom.engine.view import Holding, Threat, View

POINTS = 20.0  # typical magnitudes that no game's numbers change
CITIES = 3.0
TEAMMATES = 4.0
TILES = 5.0
WALL_LEVEL = 4.0
PER_UNIT = 3  # features of each unit that can be trained


@unchecked
def write_features(rules: Rules, view: View, sheet: Sheet) -> None:
    """Write the raw quantities on a sheet of zeros. `squash` then makes features of them."""
    at = write_clock(rules, view.second, view.players_alive, sheet)
    at = _empire(rules, view, sheet, at)
    begin(sheet, "city")
    at = _economy(rules, view, sheet, at)
    if rules.land.kind_count:
        at = write_ground(rules, view, sheet, at)
    at = _buildings(rules, view, sheet, at)
    at = _troops(rules, view, sheet, at)
    at = _targets(rules, view, sheet, at)
    at = _friends(rules, view, "own{slot}", 0, rules.own_slots, sheet, at)
    for slot in range(rules.site_slots):
        if view.aims.tiles.sites[slot] != NONE:
            _site(rules, view, view.aims.tiles.sites[slot], sheet, at)
        at += rules.widths.site
    for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
        if view.marches[slot].tile != NONE:
            _support(rules, view, slot, sheet, at)
        at += rules.widths.support
    if rules.technology_count:
        at = _research(rules, view, sheet, at)
    if rules.team_count:
        at = _team(rules, view, sheet, at)


def label_features(rules: Rules, labels: Labels) -> None:
    """Name the features, from a view that leaves none out, and note the widths of the slots."""
    view = table(View, 1)[0]
    view.city.garrison[:] = 1
    write_features(rules, view, cast(Sheet, labels))
    widths = {name.replace("ally", "own"): group.width for name, group in labels.groups.items()}
    for name in Widths.__annotations__:
        setattr(rules.widths, name, widths.get(name, 0))


@unchecked
def time_left(rules: Rules, second: int) -> float:
    return 1.0 if rules.end_second == NEVER else 1 - second / rules.end_second


@unchecked
def write_clock(rules: Rules, second: int, players_alive: int, sheet: Sheet) -> int:
    begin(sheet, "clock")
    at = put(sheet, 0, "time_left", time_left(rules, second), 1.0)
    return put(sheet, at, "players_alive", players_alive, rules.players)


@unchecked
def _empire(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    begin(sheet, "empire")
    at = put_size(sheet, at, "points", view.points, CITIES * POINTS)
    at = put_size(sheet, at, "cities", view.aims.city_count, CITIES)
    at = put_size(sheet, at, "income", view.income, CITIES * rules.scales.income)
    at = put_size(sheet, at, "troops", view.troop_population, CITIES * rules.scales.population)
    at = _threat(rules, view, view.threat, sheet, at)
    at = _time(rules, view, sheet, at, "raid_recent", view.last_raid.second)
    attack, typical = view.last_raid.attack, rules.scales.strength
    return put_sizes(sheet, at, "raid_attack.{type}", attack, rules.type_count, typical)


@unchecked
def _economy(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    city, (x, y) = view.city, place_of(view.city.tile)
    at = put(sheet, at, "x", x, rules.map_size - 1)
    at = put(sheet, at, "y", y, rules.map_size - 1)
    at = put_choice(sheet, at, "nation.{nation}", city.nation, rules.nation_count)
    at = put_size(sheet, at, "points", city.points, POINTS)
    markup, saved = founding_markup(rules, city, view.aims.city_count, city.tile + 1), 1.0
    for resource in range(rules.resource_count):
        stock = city.stock[resource] / HOUR
        at = put_size(sheet, at, "stock.{resource}", stock, rules.scales.stock)
        at = put(
            sheet, at, "fullness.{resource}", min(1.0, stock / max(1, city.storage[resource])), 1.0
        )
        at = put_size(sheet, at, "income.{resource}", city.income[resource], rules.scales.income)
        price = founding_price(rules, markup, resource)
        if price:
            saved = min(saved, stock / price)
    at = put(sheet, at, "saved_for_founding", saved, 1.0)
    at = put_size(sheet, at, "free_population", free_population(city), rules.scales.population)
    return put(
        sheet, at, "crowding", min(1.0, 1 - free_population(city) / max(1, city.housing)), 1.0
    )


@unchecked
def _buildings(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    city = view.city
    for building in range(rules.building_count):
        level = city.levels[building]
        at = put(sheet, at, "level.{building}", level, rules.buildings[building].max_level)
        at = put_signed(sheet, at, "queued.{building}", city.planned[building] - level, 1.0)
    at = put(sheet, at, "build_queue", city.job_count, rules.build_queue)
    finish = city.jobs[0].finish_second if city.job_count else NONE
    return _time(rules, view, sheet, at, "built_soon", finish)


@unchecked
def _troops(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    city = view.city
    left = present_in(city.garrison) | present_in(city.training) | present_in(city.away)
    left &= rules.trainable
    while left:
        unit, left = take_bit(left)
        typical = max(1.0, rules.scales.population / rules.units[unit].population)
        place = at + PER_UNIT * count_bits(rules.trainable & first_bits(unit))
        place = put_size(sheet, place, "garrison.{unit}", city.garrison[unit], typical)
        place = put_size(sheet, place, "training.{unit}", city.training[unit], typical)
        put_size(sheet, place, "away.{unit}", city.away[unit], typical)
    at += PER_UNIT * count_bits(rules.trainable)
    at = put_size(sheet, at, "guests", population_of(rules, city.guests), rules.scales.population)
    missions, attacks, back = lanes(city.missions), first_bits(rules.march_cap), NEVER
    returning = bits(missions == Mission.RETURN) & attacks
    while returning:
        slot, returning = take_bit(returning)
        back = min(back, view.marches[slot].arrival_second)
    at = put(sheet, at, "marches", count_bits(present_in(city.missions) & attacks), rules.march_cap)
    at = _time(rules, view, sheet, at, "return_soon", NONE if back == NEVER else back)
    return _threat(rules, view, view.city_threat, sheet, at)


@unchecked
def _targets(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    force = new_force()
    size_up(rules, view.city.garrison, view.city.technologies, force)
    for slot in range(rules.rival_slots):
        if view.targets[slot].tile != NONE:
            _rival(rules, view, view.targets[slot], force, sheet, at)
        at += rules.widths.rival
    for slot in range(rules.rival_slots, rules.rival_slots + rules.event_slots):
        if view.targets[slot].tile != NONE:
            _event(rules, view, view.targets[slot], force, sheet, at)
        at += rules.widths.event
    return at


@unchecked
def _rival(rules: Rules, view: View, rival: Sighting, force: Force, sheet: Sheet, at: int) -> None:
    begin(sheet, "rival{slot}")
    at = _target(rules, view, rival, force, sheet, at)
    at = put_size(sheet, at, "points", rival.points, POINTS)
    at = put_size(sheet, at, "owner_points", _points_in_view(rules, view, rival.owner), POINTS)
    at = put_choice(sheet, at, "nation.{nation}", rival.nation, rules.nation_count)
    at = put_size(sheet, at, "attacks_incoming", rival.attacks_incoming, 1.0)
    at = _time(rules, view, sheet, at, "hostile_recent", rival.hostile_second)
    at = put_size(sheet, at, "wall", rival.intel.wall_level, WALL_LEVEL)
    attack, types = 0.0, bits(lanes(rival.intel.attack) > 0)
    while types:
        unit_type, types = take_bit(types)
        attack += rival.intel.attack[unit_type]
    put_size(sheet, at, "attack", attack, rules.scales.strength)


@inlined
def _points_in_view(rules: Rules, view: View, owner: int) -> int:
    points = 0
    for slot in range(rules.rival_slots):
        points += view.targets[slot].points * (view.targets[slot].owner == owner)
    return points


@unchecked
def _event(rules: Rules, view: View, event: Sighting, force: Force, sheet: Sheet, at: int) -> None:
    begin(sheet, "event{slot}")
    at = _target(rules, view, event, force, sheet, at)
    put_choice(sheet, at, "kind.{event}", event.event, rules.event_count)


@inlined
def _target(rules: Rules, view: View, target: Sighting, force: Force, sheet: Sheet, at: int) -> int:
    intel = target.intel
    at = _place(rules, view, target.tile, sheet, at)
    at = put_size(sheet, at, "attacks_under_way", target.attacks_under_way, 1.0)
    at = _time(rules, view, sheet, at, "attacked_recent", target.attacked_second)
    at = put_flag(sheet, at, "attack_won", target.attack_won)
    at = _time(rules, view, sheet, at, "intel_recent", intel.second)
    at = put_size(sheet, at, "stock", intel.stock, rules.scales.stock * rules.resource_count)
    typical = rules.scales.strength
    at = put_sizes(sheet, at, "defence.{type}", intel.defence, rules.type_count, typical)
    known = intel.second != NONE and force.attack > 0
    return put(sheet, at, "odds", odds(rules, force, intel) if known else 0.0, 1.0)


@unchecked
def _research(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    begin(sheet, "research")
    city = view.city
    for bit in range(rules.technology_count):
        at = put_flag(sheet, at, "known.{technology}", city.technologies >> bit & 1 == 1)
        at = put_flag(sheet, at, "under_way.{technology}", city.under_way >> bit & 1 == 1)
    finish = NONE if city.studying == NONE else city.study_second
    return _time(rules, view, sheet, at, "learned_soon", finish)


@unchecked
def _team(rules: Rules, view: View, sheet: Sheet, at: int) -> int:
    begin(sheet, "team")
    at = put_size(sheet, at, "points", view.team_points, TEAMMATES * CITIES * POINTS)
    at = put_size(sheet, at, "cities", view.team_cities, TEAMMATES * CITIES)
    return _friends(rules, view, "ally{slot}", rules.own_slots, rules.friend_slots, sheet, at)


@inlined
def _friends(
    rules: Rules, view: View, group: str, first: int, end: int, sheet: Sheet, at: int
) -> int:
    for slot in range(first, end):
        if view.own[slot].tile != NONE:
            begin(sheet, group)
            _friend(rules, view, view.own[slot], sheet, at)
        at += rules.widths.own
    return at


@unchecked
def _friend(rules: Rules, view: View, own: Holding, sheet: Sheet, at: int) -> None:
    at = _place(rules, view, own.tile, sheet, at)
    at = put_size(sheet, at, "points", own.points, POINTS)
    at = put_size(sheet, at, "troops", own.troop_population, rules.scales.population)
    _threat(rules, view, own.threat, sheet, at)


@unchecked
def _site(rules: Rules, view: View, tile: int, sheet: Sheet, at: int) -> None:
    begin(sheet, "site{slot}")
    at = _place(rules, view, tile, sheet, at)
    if rules.land.kind_count:
        write_site(rules, view, tile, sheet, at)


@unchecked
def _support(rules: Rules, view: View, slot: int, sheet: Sheet, at: int) -> None:
    begin(sheet, "support{slot}")
    march = view.marches[slot]
    at = _place(rules, view, march.tile, sheet, at)
    at = put_flag(sheet, at, "stationed", view.city.missions[slot] == Mission.STATIONED)
    at = put_size(sheet, at, "troops", march.population, rules.scales.population)
    _threat(rules, view, march.threat, sheet, at)


@inlined
def _place(rules: Rules, view: View, tile: int, sheet: Sheet, at: int) -> int:
    at = put_flag(sheet, at, "present", True)
    if rules.land.kind_count:
        return write_place(rules, view, tile, TILES, sheet, at)
    (x, y), (home_x, home_y) = place_of(tile), place_of(view.city.tile)
    east, south = x - home_x, y - home_y
    at = put_signed(sheet, at, "east", east, TILES)
    at = put_signed(sheet, at, "south", south, TILES)
    return put_size(sheet, at, "distance", east * east + south * south, TILES * TILES)


@inlined
def _threat(rules: Rules, view: View, threat: Threat, sheet: Sheet, at: int) -> int:
    at = put_size(sheet, at, "threats", threat.count, 1.0)
    return _time(rules, view, sheet, at, "threat_soon", threat.arrival_second)


@inlined
def _time(rules: Rules, view: View, sheet: Sheet, at: int, name: str, second: int) -> int:
    return put_closeness(
        sheet, at, name, second - view.second, second != NONE, rules.scales.seconds
    )
