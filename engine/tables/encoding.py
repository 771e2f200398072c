"""Turning a scenario's settings into the `Rules` record that kernels read."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, cast

import numpy as np

from fiefdom.configs.limits import MAX_MAP_SIZE
from fiefdom.configs.schema.buildings import Building
from fiefdom.configs.schema.game import ArmyPreset, Event, Game, Unit
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.schema.seats import StartingCity, bounds
from fiefdom.configs.schema.technologies import BY_RESOURCE, Technology

from ..actions.slots import ally_slots, event_slots, trainable_units
from ..actions.verb import TableRow
from ..jit.records import Table, table
from ..jit.vectors import bits
from ..state.codes import NONE, Boost, Role, Score, Verb
from ..state.rules import HALF, MOST, NEVER, PER_MILLE, Rules
from ..state.sizes import SizeClass
from .politics import encode_politics
from .terrain import encode_land

TYPICAL_STEPS = 15
NO_LIMIT = 2**31 - 1
_AMOUNTS = {"cost", "storage", "production", "upkeep", "starting_stock"}  # keyed by resource


def encode_rules(scenario: Scenario, sizes: SizeClass, actions: Sequence[TableRow]) -> Table:
    """A table of one `Rules` record."""
    encoded = table(Rules, 1, sizes=sizes)
    rules, game = encoded[0], scenario.game
    for settings in (scenario, scenario.placement, game, game.caps, game.combat):
        _copy(rules, settings, game)
    _encode_world(rules, scenario)
    _encode_constants(rules, game)
    _encode_scales(rules.scales, scenario)
    for rows, things, encode in (
        (rules.buildings, game.buildings, _encode_building),
        (rules.units, game.units, _encode_unit),
        (rules.presets, game.armies, _encode_preset),
        (rules.events, game.events, _encode_event),
        (rules.technologies, game.technologies, _encode_technology),
    ):
        for row, thing in zip(rows, things.values(), strict=False):
            _copy(row, thing, game)
            cast(Any, encode)(row, thing, game)
    spread(rules.units["trainable"], dict.fromkeys(trainable_units(game), True), list(game.units))
    for row, name in zip(rules.nations, game.nations, strict=False):
        _encode_nation(row, name, game)
    _encode_requirements(rules, game)
    _tabulate(rules)
    _encode_combat(rules, game)
    _encode_attendance(rules.attendance, scenario)
    _encode_actions(rules, actions)
    _encode_setup(rules, scenario)
    encode_politics(rules.politics, scenario)
    if game.terrain:
        encode_land(rules.land, scenario)
    return encoded


def spread(target: Table, values: Mapping[str, Any], names: Sequence[str]) -> None:
    """Write values that are keyed by name into an array that is indexed by position."""
    for name, value in values.items():
        target[names.index(name)] = value


def _copy(record: Any, settings: Iterable[tuple[str, Any]], game: Game) -> None:
    """Copy each number, flag and amount by resource for which `record` has a field of that name."""
    for key, value in settings:
        if key in record.dtype.fields and isinstance(value, int | float):
            record[key] = value
        elif key in record.dtype.fields and key in _AMOUNTS:
            spread(record[key], value, game.resources)


def _encode_world(rules: Any, scenario: Scenario) -> None:
    placement, ending, slots = scenario.placement, scenario.ending, scenario.slots
    size, rings = placement.block_size, max(0, scenario.block_rings)
    shift = -((scenario.map_size - (2 * rings + 1) * size) // 2) % size
    sight, teams = scenario.sight or 2 * MAX_MAP_SIZE, scenario.teams or []
    rules.team_sizes[: len(teams)] = teams
    rules.team_count, rules.has_allies = len(teams), scenario.has_allies
    rules.smallest_team = min(teams, default=1)
    rules.sequential = scenario.turns == "sequential"
    rules.end_by_conquest = ending.conquest
    rules.cities_per_step = NEVER if scenario.cities_per_step == "all" else scenario.cities_per_step
    rules.end_second = ending.steps * scenario.step_seconds if ending.steps else NEVER
    rules.end_players_out = ending.players_out or NEVER
    rules.end_points = ending.points or NEVER
    rules.end_cities_gained = ending.cities_gained or NEVER
    rules.block_shift = shift
    rules.blocks_across = -(-(scenario.map_size + shift) // size)
    rules.block_rings = rings
    rules.mirrored = placement.kind == "mirrored"
    rules.min_start_distance = placement.min_distance
    rules.max_start_distance = placement.max_distance
    rules.team_reach = placement.within
    rules.sight = sight
    rules.site_radius = min(sight, slots.site_radius)
    rules.rival_slots = slots.rivals
    rules.event_slots = event_slots(scenario)
    rules.hostile_slots = slots.hostile
    rules.own_slots = slots.own
    rules.ally_slots = ally_slots(scenario)
    rules.friend_slots = slots.own + ally_slots(scenario)
    rules.site_slots = slots.sites


def _encode_attendance(row: Any, scenario: Scenario) -> None:
    row.at_start = scenario.players_at_start
    if joining := scenario.joining:
        row.period_seconds = (joining.every_steps or 0) * scenario.step_seconds
        row.at_once = joining.at_once
    if inactivity := scenario.inactivity:
        row.lapse_chance, row.caretaker = inactivity.chance, inactivity.caretaker is not None
        row.soonest_lapse, row.latest_lapse = inactivity.steps.min, inactivity.steps.max
        row.may_lapse[slice(None) if inactivity.seats is None else inactivity.seats] = True


def _encode_setup(rules: Any, scenario: Scenario) -> None:
    goal, cities = scenario.goal, list(scenario.starting_cities.values())
    rules.goal = (goal.seat, Score[goal.score.upper()], goal.par) if goal else (NONE, 0, 0)
    if scenario.handicaps:
        rules.has_handicaps, rules.handicaps[: scenario.players] = True, PER_MILLE
    for seat, handicap in scenario.handicaps.items():
        rules.handicaps[seat] = round(handicap.income * PER_MILLE)
    rules.start_count = len(cities)
    for index, city in enumerate(cities):
        _encode_start(rules.starts[index], city, scenario.game)
        rules.starts[index].further = any(other.seat == city.seat for other in cities[:index])


def _encode_start(row: Any, city: StartingCity, game: Game) -> None:
    row.seat, row.within, row.levels = city.seat, city.within, NONE
    spread(row.levels, city.levels, list(game.buildings))
    for name, amount in {**game.starting_stock, **city.stock}.items():
        resource = game.resources.index(name)
        row.stock.low[resource], row.stock.high[resource] = bounds(amount)
    for name, count in city.troops.items():
        unit = list(game.units).index(name)
        row.fewest[unit], row.most[unit] = bounds(count)


def _encode_constants(rules: Any, game: Game) -> None:
    rules.resource_count = len(game.resources)
    rules.type_count = len(game.unit_types)
    rules.unit_count = len(game.units)
    rules.building_count = len(game.buildings)
    rules.nation_count = len(game.nations)
    rules.preset_count = len(game.armies)
    rules.event_count = len(game.events)
    rules.technology_count = len(game.technologies)
    rules.train_amount_count = len(game.train_amounts)
    rules.march_cap = game.caps.marches
    rules.support_cap = game.caps.supports
    rules.report_cap = game.caps.reports
    rules.founding_per_tile = game.founding.per_tile
    rules.founding_growth = game.founding.growth
    rules.has_upkeep = any(unit.upkeep for unit in game.units.values())
    rules.research_by_city = game.research_scope == "city"
    rules.spawn_seconds = game.spawning.period_seconds
    rules.events_per_block = game.spawning.per_block if game.events else 0
    spread(rules.founding_cost, game.founding.cost, game.resources)
    spread(rules.founding_stock, game.founding.stock, game.resources)
    codes: dict[int | str, int] = {"half": HALF, "max": MOST}
    for index, amount in enumerate(game.train_amounts):
        rules.train_amounts[index] = codes.get(amount, amount)


def _encode_combat(rules: Any, game: Game) -> None:
    combat = game.combat
    rules.blended = combat.kind == "blended"
    rules.disband_on_capture = combat.captured_armies == "disbanded"
    if combat.morale:
        rules.morale_exponent, rules.most_morale = combat.morale.exponent, combat.morale.most
    _copy(rules.large_battles, combat.large_battles or [("above", NEVER)], game)
    scouts = {unit.type for unit in game.units.values() if unit.role == "scout"}
    blend = [index for index, name in enumerate(game.unit_types) if name not in scouts]
    for bit, unit in enumerate(game.units.values()):
        index = game.unit_types.index(unit.type)
        rules.waves[blend[0] if rules.blended and index in blend else index] |= 1 << bit


def _encode_requirements(rules: Any, game: Game) -> None:
    rows = {
        "building": dict(zip(game.buildings, rules.buildings, strict=False)),
        "unit": dict(zip(game.units, rules.units, strict=False)),
        "technology": dict(zip(game.technologies, rules.technologies, strict=False)),
    }
    for node, needs in game.tree().items():
        row = rows[node.kind][node.name]
        for need, level in needs.items():
            index = list(rows[need.kind]).index(need.name)
            if need.kind == "technology":
                row.requirement.technologies |= 1 << index
            else:
                needed = row.requirement
                needed.buildings[needed.count], needed.levels[needed.count] = index, level
                needed.count += 1
        if node.kind == "building":
            row.has_requirement = bool(needs)


def _encode_technology(row: Any, technology: Technology, game: Game) -> None:
    for key, bonuses in technology.boosts:
        names = game.resources if key in BY_RESOURCE else list(game.units)
        spread(row.boosts[Boost[key.upper()]], bonuses, names)


def _encode_actions(rules: Any, actions: Sequence[TableRow]) -> None:
    rules.action_count = len(actions)
    rules.first_action = np.searchsorted([action.verb for action in actions], range(len(Verb) + 1))
    rules.action_index[...] = NONE
    for index, action in enumerate(actions):
        key = action.verb, action.subject, action.variant
        rules.actions[index] = key
        rules.action_index[key] = index
    rules.variant_count = (rules.action_index != NONE).sum(axis=2).max(axis=1)


def _encode_scales(scales: Any, scenario: Scenario) -> None:
    game = scenario.game
    buildings = game.buildings_of(next(iter(game.nations))).values()
    start = [building.at(building.start_level) for building in buildings]
    units = [game.units[name] for name in trainable_units(game)]
    population = max(1.0, sum(level.housing for level in start) / 3)
    scales.stock = sum(sum(level.storage.values()) for level in start) / len(game.resources) / 2
    scales.income = 2 * sum(sum(level.production.values()) for level in start) / len(game.resources)
    scales.population = population
    scales.strength = population * fmean([1.0, *(unit.attack / unit.population for unit in units)])
    scales.seconds = TYPICAL_STEPS * scenario.step_seconds


def _encode_building(row: Any, building: Building, game: Game) -> None:
    row.min_level = building.lowest_level
    row.commands = building.command
    row.ignores_housing = building.housing is not None or bool(building.storage) or row.commands
    total_population = 0
    for level in range(building.max_level + 1):
        _copy(row.levels[level], building.at(level)._asdict().items(), game)
        total_population += row.levels[level].population
        row.levels[level].total_population = total_population


def _encode_unit(row: Any, unit: Unit, game: Game) -> None:
    row.unit_type = game.unit_types.index(unit.type)
    row.role = Role[unit.role.upper()]
    row.speed = unit.speed * game.march_speed
    spread(row.defence, unit.defence, game.unit_types)
    spread(row.resists, dict.fromkeys(unit.defence, True), game.unit_types)


def _encode_nation(row: Any, nation: str, game: Game) -> None:
    names, buildings = list(game.buildings), game.buildings_of(nation)
    walls = [name for name, building in buildings.items() if building.protection is not None]
    row.wall = names.index(walls[0]) if walls else NONE
    spread(row.builds, dict.fromkeys(buildings, True), names)
    row.trains_in[:] = NONE
    trains_in = {unit: names.index(building) for unit, building in game.units_of(nation).items()}
    spread(row.trains_in, trains_in, list(game.units))
    own = game.technologies_of(nation)
    row.technologies = sum((name in own) << bit for bit, name in enumerate(game.technologies))


def _encode_preset(row: Any, army: ArmyPreset, game: Game) -> None:
    for index, (name, unit) in enumerate(game.units.items()):
        row.share[index] = army.share.get(name, army.share.get(unit.role, 0))
        if row.share[index]:
            row.at_most[index] = army.at_most.get(name, army.at_most.get(unit.role, NO_LIMIT))
            if army.needs in (None, name, unit.role):
                row.needed |= 1 << index


def _encode_event(row: Any, event: Event, game: Game) -> None:
    for name, guard in event.guards.items():
        unit = list(game.units).index(name)
        row.guards[unit], row.guard_chance[unit] = guard.count, guard.chance
        row.regrows[unit] = guard.regrows
    for key in ("stock", "per_kill", "annihilation"):
        for name, span in getattr(event, key).items():
            resource = game.resources.index(name)
            row[key].low[resource], row[key].high[resource] = span.min, span.max


def _tabulate(rules: Any) -> None:
    """Set side by side what the rows say of each building and unit, to be read at once."""
    buildings, units = rules.buildings, rules.units
    rules.min_levels, rules.max_levels = buildings["min_level"], buildings["max_level"]
    rules.ignoring_housing = bits(buildings["ignores_housing"])
    rules.trainable = bits(units["trainable"])
    rules.roles = [bits(units["role"][: rules.unit_count] == role) for role in Role]
    levels = buildings["levels"]
    rules.producers = bits((levels["production"] | levels["storage"]).any(axis=(1, 2)))
    _gather(rules.building_requirements, buildings, range(rules.building_count))
    for nation in rules.nations[: rules.nation_count]:
        trained = np.flatnonzero(nation.trains_in != NONE)
        nation.buildings, nation.units = bits(nation.builds), bits(nation.trains_in != NONE)
        nation.unit_requirements.needs["levels"][nation.trains_in[trained], trained] = 1
        _gather(nation.unit_requirements, units, trained.tolist())


def _gather(requirements: Any, rows: Any, indices: Iterable[int]) -> None:
    needs, technologies = requirements.needs["levels"], np.arange(len(requirements.technologies))
    for index in indices:
        own = rows[index].requirement
        np.maximum.at(needs[:, index], own.buildings[: own.count], own.levels[: own.count])
        requirements.technologies |= (own.technologies >> technologies & 1) << index
        requirements.studies |= own.technologies
    requirements.keys = bits(needs.any(axis=1))
