"""The observation: a view as a vector of numbers in [0, 1], or in [-1, 1] for offsets.

A feature named "soon" or "recent" is near 1 for what is about to happen or just has, and 0 for
what is not coming or never happened. An empty slot is all zeros.
"""

from typing import cast

from ..jit.bitsets import count_bits, each_bit, first_bits, present_in
from ..jit.feature_writer import (
    FeatureWriter,
    Labels,
    begin,
    put,
    put_choice,
    put_closeness,
    put_flag,
    put_signed,
    put_size,
    put_sizes,
)
from ..jit.kernels import inlined, unchecked
from ..jit.records import table
from ..jit.vectors import bits, vector
from ..mechanics.economy.founding import founding_markup, founding_price
from ..mechanics.economy.stock import free_population
from ..state.codes import NONE, Mission
from ..state.rows import FIRST_SUPPORT, HOUR, SightingRow
from ..state.rules import NEVER, Rules, Widths
from ..state.tiles import place_of
from ..state.troops import population_of
from ..view.build import HoldingRow, ThreatRow, ViewRow
from ..view.estimates import Force, new_force, odds, size_up
from ..view.routes import way_between
from .terrain import write_ground, write_place, write_yield

POINTS = 20.0  # typical magnitudes that no game's numbers change
CITIES = 3.0
TEAMMATES = 4.0
TILES = 5.0
WALL_LEVEL = 4.0
PER_UNIT = 3  # features of each unit that can be trained


@unchecked
def write_features(rules: Rules, view: ViewRow, out: FeatureWriter) -> None:
    """Write the raw quantities on a row of zeros. `squash` then makes features of them."""
    at = write_clock(rules, view.second, view.players_alive, out)
    at = _empire(rules, view, out, at)
    begin(out, "city")
    at = _economy(rules, view, out, at)
    if rules.land.kind_count:
        at = write_ground(rules, view, out, at)
    at = _buildings(rules, view, out, at)
    at = _troops(rules, view, out, at)
    at = _targets(rules, view, out, at)
    at = _friends(rules, view, "own{slot}", 0, rules.own_slots, out, at)
    for slot in range(rules.site_slots):
        if view.aims.tiles.sites[slot] != NONE:
            _site(rules, view, view.aims.tiles.sites[slot], out, at)
        at += rules.widths.site
    for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
        if view.marches[slot].tile != NONE:
            _support(rules, view, slot, out, at)
        at += rules.widths.support
    if rules.technology_count:
        at = _research(rules, view, out, at)
    if rules.team_count:
        at = _team(rules, view, out, at)


def label_features(rules: Rules, labels: Labels) -> None:
    """Name the features, from a view that leaves none out, and note the widths of the slots."""
    view = table(ViewRow, 1)[0]
    view.city.garrison[:] = 1
    write_features(rules, view, cast(FeatureWriter, labels))
    widths = {name.replace("ally", "own"): group.width for name, group in labels.groups.items()}
    for name in Widths.__annotations__:
        setattr(rules.widths, name, widths.get(name, 0))


@unchecked
def time_left(rules: Rules, second: int) -> float:
    return 1.0 if rules.end_second == NEVER else 1 - second / rules.end_second


@unchecked
def write_clock(rules: Rules, second: int, players_alive: int, out: FeatureWriter) -> int:
    begin(out, "clock")
    at = put(out, 0, "time_left", time_left(rules, second), 1.0)
    return put(out, at, "players_alive", players_alive, rules.players)


@unchecked
def _empire(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    begin(out, "empire")
    at = put_size(out, at, "points", view.points, CITIES * POINTS)
    at = put_size(out, at, "cities", view.aims.city_count, CITIES)
    at = put_size(out, at, "income", view.income, CITIES * rules.scales.income)
    at = put_size(out, at, "troops", view.troop_population, CITIES * rules.scales.population)
    at = _threat(rules, view, view.threat, out, at)
    at = _time(rules, view, out, at, "raid_recent", view.last_raid.second)
    attack, typical = view.last_raid.attack, rules.scales.strength
    return put_sizes(out, at, "raid_attack.{type}", attack, rules.type_count, typical)


@unchecked
def _economy(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    city, (x, y) = view.city, place_of(view.city.tile)
    at = put(out, at, "x", x, rules.map_size - 1)
    at = put(out, at, "y", y, rules.map_size - 1)
    at = put_choice(out, at, "nation.{nation}", city.nation, rules.nation_count)
    at = put_size(out, at, "points", city.points, POINTS)
    markup, saved = founding_markup(rules, city, view.aims.city_count, city.tile + 1), 1.0
    for resource in range(rules.resource_count):
        stock = city.stock[resource] / HOUR
        at = put_size(out, at, "stock.{resource}", stock, rules.scales.stock)
        fullness = min(1.0, stock / max(1, city.storage[resource]))
        at = put(out, at, "fullness.{resource}", fullness, 1.0)
        at = put_size(out, at, "income.{resource}", city.income[resource], rules.scales.income)
        price = founding_price(rules, markup, resource)
        if price:
            saved = min(saved, stock / price)
    at = put(out, at, "saved_for_founding", saved, 1.0)
    at = put_size(out, at, "free_population", free_population(city), rules.scales.population)
    return put(out, at, "crowding", min(1.0, 1 - free_population(city) / max(1, city.housing)), 1.0)


@unchecked
def _buildings(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    city = view.city
    for building in range(rules.building_count):
        level = city.levels[building]
        at = put(out, at, "level.{building}", level, rules.buildings[building].max_level)
        at = put_signed(out, at, "queued.{building}", city.planned[building] - level, 1.0)
    at = put(out, at, "build_queue", city.job_count, rules.build_queue)
    finish = city.jobs[0].finish_second if city.job_count else NONE
    return _time(rules, view, out, at, "built_soon", finish)


@unchecked
def _troops(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    city = view.city
    present = present_in(city.garrison) | present_in(city.training) | present_in(city.away)
    for unit in each_bit(present & rules.trainable):
        typical = max(1.0, rules.scales.population / rules.units[unit].population)
        place = at + PER_UNIT * count_bits(rules.trainable & first_bits(unit))
        place = put_size(out, place, "garrison.{unit}", city.garrison[unit], typical)
        place = put_size(out, place, "training.{unit}", city.training[unit], typical)
        put_size(out, place, "away.{unit}", city.away[unit], typical)
    at += PER_UNIT * count_bits(rules.trainable)
    at = put_size(out, at, "guests", population_of(rules, city.guests), rules.scales.population)
    missions, attacks, back = vector(city.missions), first_bits(rules.march_cap), NEVER
    for slot in each_bit(bits(missions == Mission.RETURN) & attacks):
        back = min(back, view.marches[slot].arrival_second)
    at = put(out, at, "marches", count_bits(present_in(city.missions) & attacks), rules.march_cap)
    at = _time(rules, view, out, at, "return_soon", NONE if back == NEVER else back)
    return _threat(rules, view, view.city_threat, out, at)


@unchecked
def _targets(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    force = new_force()
    size_up(rules, view.city.garrison, view.city.technologies, force)
    for slot in range(rules.rival_slots):
        if view.targets[slot].tile != NONE:
            _rival(rules, view, view.targets[slot], force, out, at)
        at += rules.widths.rival
    for slot in range(rules.rival_slots, rules.rival_slots + rules.event_slots):
        if view.targets[slot].tile != NONE:
            _event(rules, view, view.targets[slot], force, out, at)
        at += rules.widths.event
    return at


@unchecked
def _rival(
    rules: Rules, view: ViewRow, rival: SightingRow, force: Force, out: FeatureWriter, at: int
) -> None:
    begin(out, "rival{slot}")
    at = _target(rules, view, rival, force, out, at)
    at = put_size(out, at, "points", rival.points, POINTS)
    at = put_size(out, at, "owner_points", _points_in_view(rules, view, rival.owner), POINTS)
    at = put_choice(out, at, "nation.{nation}", rival.nation, rules.nation_count)
    at = put_size(out, at, "attacks_incoming", rival.attacks_incoming, 1.0)
    at = _time(rules, view, out, at, "hostile_recent", rival.hostile_second)
    at = put_size(out, at, "wall", rival.intel.wall_level, WALL_LEVEL)
    attack = 0.0
    for unit_type in each_bit(bits(vector(rival.intel.attack) > 0)):
        attack += rival.intel.attack[unit_type]
    put_size(out, at, "attack", attack, rules.scales.strength)


@inlined
def _points_in_view(rules: Rules, view: ViewRow, owner: int) -> int:
    points = 0
    for slot in range(rules.rival_slots):
        points += view.targets[slot].points * (view.targets[slot].owner == owner)
    return points


@unchecked
def _event(
    rules: Rules, view: ViewRow, event: SightingRow, force: Force, out: FeatureWriter, at: int
) -> None:
    begin(out, "event{slot}")
    at = _target(rules, view, event, force, out, at)
    put_choice(out, at, "kind.{event}", event.event, rules.event_count)


@inlined
def _target(
    rules: Rules, view: ViewRow, target: SightingRow, force: Force, out: FeatureWriter, at: int
) -> int:
    intel = target.intel
    at = _place(rules, view, target.tile, out, at)
    at = put_size(out, at, "attacks_under_way", target.attacks_under_way, 1.0)
    at = _time(rules, view, out, at, "attacked_recent", target.attacked_second)
    at = put_flag(out, at, "attack_won", target.attack_won)
    at = _time(rules, view, out, at, "intel_recent", intel.second)
    at = put_size(out, at, "stock", intel.stock, rules.scales.stock * rules.resource_count)
    typical = rules.scales.strength
    at = put_sizes(out, at, "defence.{type}", intel.defence, rules.type_count, typical)
    known = intel.second != NONE and force.attack > 0
    return put(out, at, "odds", odds(rules, force, intel) if known else 0.0, 1.0)


@unchecked
def _research(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    begin(out, "research")
    city = view.city
    for bit in range(rules.technology_count):
        at = put_flag(out, at, "known.{technology}", city.technologies >> bit & 1 == 1)
        at = put_flag(out, at, "under_way.{technology}", city.under_way >> bit & 1 == 1)
    finish = NONE if city.studying == NONE else city.study_second
    return _time(rules, view, out, at, "learned_soon", finish)


@unchecked
def _team(rules: Rules, view: ViewRow, out: FeatureWriter, at: int) -> int:
    begin(out, "team")
    at = put_size(out, at, "points", view.team_points, TEAMMATES * CITIES * POINTS)
    at = put_size(out, at, "cities", view.team_cities, TEAMMATES * CITIES)
    return _friends(rules, view, "ally{slot}", rules.own_slots, rules.friend_slots, out, at)


@inlined
def _friends(
    rules: Rules, view: ViewRow, group: str, first: int, end: int, out: FeatureWriter, at: int
) -> int:
    for slot in range(first, end):
        if view.own[slot].tile != NONE:
            begin(out, group)
            _friend(rules, view, view.own[slot], out, at)
        at += rules.widths.own
    return at


@unchecked
def _friend(rules: Rules, view: ViewRow, own: HoldingRow, out: FeatureWriter, at: int) -> None:
    at = _place(rules, view, own.tile, out, at)
    at = put_size(out, at, "points", own.points, POINTS)
    at = put_size(out, at, "troops", own.troop_population, rules.scales.population)
    _threat(rules, view, own.threat, out, at)


@unchecked
def _site(rules: Rules, view: ViewRow, tile: int, out: FeatureWriter, at: int) -> None:
    begin(out, "site{slot}")
    at = _place(rules, view, tile, out, at)
    if rules.land.kind_count:
        write_yield(rules, view, way_between(view, view.city.tile, tile).ground, out, at)


@unchecked
def _support(rules: Rules, view: ViewRow, slot: int, out: FeatureWriter, at: int) -> None:
    begin(out, "support{slot}")
    march = view.marches[slot]
    at = _place(rules, view, march.tile, out, at)
    at = put_flag(out, at, "stationed", view.city.missions[slot] == Mission.STATIONED)
    at = put_size(out, at, "troops", march.population, rules.scales.population)
    _threat(rules, view, march.threat, out, at)


@inlined
def _place(rules: Rules, view: ViewRow, tile: int, out: FeatureWriter, at: int) -> int:
    at = put_flag(out, at, "present", True)
    if rules.land.kind_count:
        return write_place(rules, view, tile, TILES, out, at)
    (x, y), (home_x, home_y) = place_of(tile), place_of(view.city.tile)
    east, south = x - home_x, y - home_y
    at = put_signed(out, at, "east", east, TILES)
    at = put_signed(out, at, "south", south, TILES)
    return put_size(out, at, "distance", east * east + south * south, TILES * TILES)


@inlined
def _threat(rules: Rules, view: ViewRow, threat: ThreatRow, out: FeatureWriter, at: int) -> int:
    at = put_size(out, at, "threats", threat.count, 1.0)
    return _time(rules, view, out, at, "threat_soon", threat.arrival_second)


@inlined
def _time(rules: Rules, view: ViewRow, out: FeatureWriter, at: int, name: str, second: int) -> int:
    return put_closeness(out, at, name, second - view.second, second != NONE, rules.scales.seconds)
