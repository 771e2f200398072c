"""The observation: what a player knows, as numbers in [0, 1], or in [-1, 1] for offsets.

A feature named "soon" or "recent" is near 1 for what is about to happen or just has, and 0 for
what is not coming or never happened. An empty slot is all zeros.

It reads the world in place. Of other players it may use only the contacts and `view/sightings.py`.
`politics.py` adds to it, in a game that has any.
"""

from typing import Any, cast

from ..jit.bitsets import count_bits, each_bit, first_bits, present_in
from ..jit.calls import call_at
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
from ..mechanics.economy.founding import founding_markup, founding_price
from ..mechanics.economy.stock import free_population
from ..state.codes import NONE, Mission
from ..state.layout import State, blank_world, open_world
from ..state.rows import (
    FIRST_SUPPORT,
    HOUR,
    CityRow,
    Contact,
    Player,
    Surroundings,
    ThreatRow,
)
from ..state.rules import NEVER, Rules, Widths
from ..state.sizes import SizeClass
from ..state.tiles import place_of
from ..state.troops import population_of
from ..view.estimates import Force, new_force, odds, size_up
from ..view.sightings import attacks_incoming, attacks_under_way, host_of, team_totals
from .terrain import write_ground, write_place, write_yield

POINTS = 20.0  # typical magnitudes that no game's numbers change
CITIES = 3.0
TEAMMATES = 4.0
TILES = 5.0
WALL_LEVEL = 4.0


@unchecked
def write_features(rules: Rules, world: State, player: Player, out: FeatureWriter) -> None:
    """Write the raw quantities on a row of zeros. `squash` then makes features of them.

    The player's current city must be settled, its surroundings current, and its targets read.
    """
    city, near = world.cities[player.hand], world.surroundings[player.hand]
    at = write_clock(rules, world, out)
    at = _empire(rules, world, player, near, out, at)
    begin(out, "city")
    at = _economy(rules, player, city, out, at)
    if rules.land.kind_count:
        at = write_ground(rules, world, city, out, at)
    at = _buildings(rules, world, city, out, at)
    at = _troops(rules, world, city, out, at)
    at = _targets(rules, world, city, near, out, at)
    at = _own_cities(rules, world, city, near, out, at)
    for slot in range(rules.site_slots):
        if near.aims.tiles.sites[slot] != NONE:
            _site(rules, world, city, near.aims.tiles.sites[slot], out, at)
        at += rules.widths.site
    for slot in range(FIRST_SUPPORT, FIRST_SUPPORT + rules.support_cap):
        if city.missions[slot] != Mission.UNUSED:
            _support(rules, world, city, slot, out, at)
        at += rules.widths.support
    if rules.technology_count:
        at = _research(rules, world, city, out, at)
    if rules.has_allies:
        at = _team(rules, world, city, near, out, at)
    if rules.politics.present:
        at = call_at(rules.politics.hooks.write_politics, (rules, world, player.hand, out, at))
    if rules.hostile_slots:
        _hostiles(rules, world, city, near, out, at)


def label_features(rules: Rules, sizes: SizeClass, labels: Labels) -> None:
    """Name the features, from a world that leaves none out, and note the widths of the slots."""
    rows = dict.fromkeys(("cities", "surroundings", "armies", "reports", "grid", "ground"), 1)
    rows |= dict.fromkeys(
        ("contacts", "hostiles", "relations", "shipments", "pools"), sizes.targets
    )
    rows |= dict.fromkeys(("players", "diplomacy"), rules.players if rules.politics.present else 1)
    world: Any = open_world(rules, blank_world(sizes, rows))
    world.cities["missions"], world.players["next_ally"], world.grid[0] = Mission.STATIONED, NONE, 1
    write_features(rules, world, world.players[0], cast(FeatureWriter, labels))
    widths = {name: group.width for name, group in labels.groups.items()}
    for name in Widths.__annotations__:
        setattr(rules.widths, name, widths.get(name, 0))


@unchecked
def time_left(rules: Rules, second: int) -> float:
    return 1.0 if rules.end_second == NEVER else 1 - second / rules.end_second


@unchecked
def write_clock(rules: Rules, world: State, out: FeatureWriter) -> int:
    begin(out, "clock")
    at = put(out, 0, "time_left", time_left(rules, world.second), 1.0)
    return put(out, at, "players_alive", world.players_alive, rules.players)


@unchecked
def _empire(
    rules: Rules, world: State, player: Player, near: Surroundings, out: FeatureWriter, at: int
) -> int:
    begin(out, "empire")
    at = put_size(out, at, "points", player.points, CITIES * POINTS)
    at = put_size(out, at, "cities", player.city_count, CITIES)
    at = put_size(out, at, "income", player.income, CITIES * rules.scales.income)
    at = put_size(out, at, "troops", player.troop_population, CITIES * rules.scales.population)
    at = _threat(rules, world, player.threat, out, at)
    raid, typical = world.reports[near.last_raid].intel, rules.scales.strength
    at = _recent(rules, world, out, at, "raid_recent", raid.second, near.last_raid != NONE)
    return put_sizes(out, at, "raid_attack.{type}", raid.attack, rules.type_count, typical)


@unchecked
def _economy(rules: Rules, player: Player, city: CityRow, out: FeatureWriter, at: int) -> int:
    x, y = place_of(city.tile)
    at = put(out, at, "x", x, rules.map_size - 1)
    at = put(out, at, "y", y, rules.map_size - 1)
    at = put_choice(out, at, "nation.{nation}", city.nation, rules.nation_count)
    at = put_size(out, at, "points", city.points, POINTS)
    markup, saved = founding_markup(rules, city, player.city_count, city.tile + 1), 1.0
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
def _buildings(rules: Rules, world: State, city: CityRow, out: FeatureWriter, at: int) -> int:
    for building in range(rules.building_count):
        level = city.levels[building]
        at = put(out, at, "level.{building}", level, rules.buildings[building].max_level)
        at = put_signed(out, at, "queued.{building}", city.planned[building] - level, 1.0)
    at = put(out, at, "build_queue", city.job_count, rules.build_queue)
    return _soon(
        rules, world, out, at, "built_soon", city.jobs[0].finish_second, city.job_count > 0
    )


@unchecked
def _troops(rules: Rules, world: State, city: CityRow, out: FeatureWriter, at: int) -> int:
    for unit in each_bit(rules.trainable):
        typical = max(1.0, rules.scales.population / rules.units[unit].population)
        at = put_size(out, at, "garrison.{unit}", city.garrison[unit], typical)
        at = put_size(out, at, "training.{unit}", city.training[unit], typical)
        at = put_size(out, at, "away.{unit}", city.away[unit], typical)
    at = put_size(out, at, "guests", population_of(rules, city.guests), rules.scales.population)
    attacks, traffic, back = first_bits(rules.march_cap), city.links.traffic, NEVER
    for slot in range(len(traffic.arrivals)):
        back = min(back, traffic.arrivals[slot] if city.missions[slot] == Mission.RETURN else NEVER)
    at = put(out, at, "marches", count_bits(present_in(city.missions) & attacks), rules.march_cap)
    at = _soon(rules, world, out, at, "return_soon", back, back != NEVER)
    return _threat(rules, world, traffic.threat, out, at)


@unchecked
def _targets(
    rules: Rules, world: State, city: CityRow, near: Surroundings, out: FeatureWriter, at: int
) -> int:
    force, first = new_force(rules), near.first_contact
    size_up(rules, city.garrison, city.technologies, force)
    for slot in range(rules.rival_slots):
        rival = world.contacts[first + slot]
        if rival.tile != NONE:
            begin(out, "rival{slot}")
            after = _target(rules, world, city, rival, force, out, at)
            _rival(rules, world, city, near, rival, out, after)
        at += rules.widths.rival
    for slot in range(rules.rival_slots, rules.rival_slots + rules.event_slots):
        event = world.contacts[first + slot]
        if event.tile != NONE:
            begin(out, "event{slot}")
            after = _target(rules, world, city, event, force, out, at)
            put_choice(out, after, "kind.{event}", event.event, rules.event_count)
        at += rules.widths.event
    return at


@inlined
def _target(
    rules: Rules,
    world: State,
    city: CityRow,
    target: Contact,
    force: Force,
    out: FeatureWriter,
    at: int,
) -> int:
    intel, informed = world.reports[target.last_intel].intel, target.last_intel != NONE
    at = _place(rules, world, city, target.tile, out, at)
    at = put_size(out, at, "attacks_under_way", attacks_under_way(city, target), 1.0)
    attacked = target.last_attack != NONE
    at = _recent(rules, world, out, at, "attacked_recent", target.attacked_second, attacked)
    at = put_flag(out, at, "attack_won", target.attack_won)
    at = _recent(rules, world, out, at, "intel_recent", intel.second, informed)
    at = put_size(out, at, "stock", intel.stock, rules.scales.stock * rules.resource_count)
    typical = rules.scales.strength
    at = put_sizes(out, at, "defence.{type}", intel.defence, rules.type_count, typical)
    return put(out, at, "odds", odds(rules, force, intel) if informed else 0.0, 1.0)


@inlined
def _rival(
    rules: Rules,
    world: State,
    city: CityRow,
    near: Surroundings,
    rival: Contact,
    out: FeatureWriter,
    at: int,
) -> None:
    at = put_size(out, at, "points", rival.points, POINTS)
    at = put_size(out, at, "owner_points", _points_in_view(rules, world, near, rival.owner), POINTS)
    at = put_choice(out, at, "nation.{nation}", rival.nation, rules.nation_count)
    _enmity(rules, world, city, rival, out, at)


@unchecked
def _hostiles(
    rules: Rules, world: State, city: CityRow, near: Surroundings, out: FeatureWriter, at: int
) -> None:
    """They have a rival slot's features. Those that need sight of the city may be zero."""
    force = new_force(rules)
    size_up(rules, city.garrison, city.technologies, force)
    for slot in range(rules.hostile_slots):
        hostile = world.hostiles[slot]
        if hostile.tile != NONE:
            begin(out, "hostile{slot}")
            after = _target(rules, world, city, hostile, force, out, at + slot * rules.widths.rival)
            points = _points_in_view(rules, world, near, hostile.owner)
            for index in range(rules.hostile_slots):
                other = world.hostiles[index]
                points += other.points * (other.owner == hostile.owner)
            after = put_size(out, after, "points", hostile.points, POINTS)
            after = put_size(out, after, "owner_points", points, POINTS)
            for nation in range(rules.nation_count):
                after = put_flag(out, after, "nation.{nation}", hostile.nation == nation)
            _enmity(rules, world, city, hostile, out, after)


@inlined
def _enmity(
    rules: Rules, world: State, city: CityRow, rival: Contact, out: FeatureWriter, at: int
) -> None:
    intel, raided = world.reports[rival.last_intel].intel, rival.last_raid != NONE
    at = put_size(out, at, "attacks_incoming", attacks_incoming(world, city.owner, rival), 1.0)
    at = _recent(rules, world, out, at, "hostile_recent", rival.hostile_second, raided)
    at = put_size(out, at, "wall", intel.wall_level, WALL_LEVEL)
    attack = 0.0
    for unit_type in range(rules.type_count):
        attack += intel.attack[unit_type]
    at = put_size(out, at, "attack", attack, rules.scales.strength)
    if rules.politics.present:
        call_at(
            rules.politics.hooks.write_rival_politics, (rules, world, city.owner, rival, out, at)
        )


@inlined
def _points_in_view(rules: Rules, world: State, near: Surroundings, owner: int) -> int:
    points = 0
    for slot in range(rules.rival_slots):
        rival = world.contacts[near.first_contact + slot]
        points += rival.points * (rival.owner == owner)
    return points


@unchecked
def _research(rules: Rules, world: State, city: CityRow, out: FeatureWriter, at: int) -> int:
    begin(out, "research")
    for bit in range(rules.technology_count):
        at = put_flag(out, at, "known.{technology}", city.technologies >> bit & 1 == 1)
        at = put_flag(out, at, "under_way.{technology}", city.under_way >> bit & 1 == 1)
    return _soon(rules, world, out, at, "learned_soon", city.study_second, city.studying != NONE)


@unchecked
def _team(
    rules: Rules, world: State, city: CityRow, near: Surroundings, out: FeatureWriter, at: int
) -> int:
    begin(out, "team")
    points, cities = team_totals(world, city.owner)
    at = put_size(out, at, "points", points, TEAMMATES * CITIES * POINTS)
    at = put_size(out, at, "cities", cities, TEAMMATES * CITIES)
    for slot in range(rules.own_slots, rules.friend_slots):
        if near.own_cities[slot] != NONE:
            begin(out, "ally{slot}")
            ally = world.cities[near.own_cities[slot]]
            after, hook = (
                _friend(rules, world, city, ally, out, at),
                rules.politics.hooks.write_ally_politics,
            )
            if rules.politics.present:
                call_at(hook, (rules, world, city.owner, ally, out, after))
        at += rules.widths.ally
    return at


@inlined
def _own_cities(
    rules: Rules, world: State, city: CityRow, near: Surroundings, out: FeatureWriter, at: int
) -> int:
    for slot in range(rules.own_slots):
        if near.own_cities[slot] != NONE:
            begin(out, "own{slot}")
            own = world.cities[near.own_cities[slot]]
            after, wonder = _friend(rules, world, city, own, out, at), rules.politics.wonder
            if wonder != NONE:
                put(out, after, "wonder", own.levels[wonder], rules.max_levels[wonder])
        at += rules.widths.own
    return at


@unchecked
def _friend(
    rules: Rules, world: State, city: CityRow, friend: CityRow, out: FeatureWriter, at: int
) -> int:
    at = _place(rules, world, city, friend.tile, out, at)
    at = put_size(out, at, "points", friend.points, POINTS)
    at = put_size(out, at, "troops", friend.troop_population, rules.scales.population)
    return _threat(rules, world, friend.links.traffic.threat, out, at)


@unchecked
def _site(
    rules: Rules, world: State, city: CityRow, tile: int, out: FeatureWriter, at: int
) -> None:
    begin(out, "site{slot}")
    at = _place(rules, world, city, tile, out, at)
    if rules.land.kind_count:
        write_yield(rules, world, city, tile, out, at)


@unchecked
def _support(
    rules: Rules, world: State, city: CityRow, slot: int, out: FeatureWriter, at: int
) -> None:
    begin(out, "support{slot}")
    army = world.armies[city.links.armies[slot]]
    at = _place(rules, world, city, army.tile, out, at)
    at = put_flag(out, at, "stationed", city.missions[slot] == Mission.STATIONED)
    at = put_size(out, at, "troops", army.population, rules.scales.population)
    host = host_of(rules, world, city.owner, army)
    if host != NONE:
        _threat(rules, world, world.cities[host].links.traffic.threat, out, at)


@inlined
def _place(
    rules: Rules, world: State, city: CityRow, tile: int, out: FeatureWriter, at: int
) -> int:
    at = put_flag(out, at, "present", True)
    if rules.land.kind_count:
        return write_place(rules, world, city, tile, TILES, out, at)
    (x, y), (home_x, home_y) = place_of(tile), place_of(city.tile)
    east, south = x - home_x, y - home_y
    at = put_signed(out, at, "east", east, TILES)
    at = put_signed(out, at, "south", south, TILES)
    return put_size(out, at, "distance", east * east + south * south, TILES * TILES)


@inlined
def _threat(rules: Rules, world: State, threat: ThreatRow, out: FeatureWriter, at: int) -> int:
    at = put_size(out, at, "threats", threat.count, 1.0)
    return _soon(rules, world, out, at, "threat_soon", threat.arrival_second, threat.count > 0)


@inlined
def _soon(
    rules: Rules, world: State, out: FeatureWriter, at: int, name: str, second: int, known: bool
) -> int:
    return put_closeness(out, at, name, second - world.second, known, rules.scales.seconds)


@inlined
def _recent(
    rules: Rules, world: State, out: FeatureWriter, at: int, name: str, second: int, known: bool
) -> int:
    return put_closeness(out, at, name, world.second - second, known, rules.scales.seconds)
