"""The "rules" group of features: a game's public numbers, which hold for a whole episode.

Each is √x / (√x + √s), as other sizes are. The typical magnitudes that scale the rest of the
observation come first, against constants. The others are set against those magnitudes, so that a
cost reads as a stock of the same amount does. Names depend on a game's names, not on its numbers.
"""

import math
from collections.abc import Iterator

from fiefdom.configs.schema.buildings import Building
from fiefdom.configs.schema.game import Unit
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.configs.schema.technologies import Technology
from fiefdom.configs.schema.terrain import Terrain

from ..actions.slots import trainable_units
from ..state.rows import HOUR
from ..state.rules import Scales

GROUP = "rules"
Sizes = Iterator[tuple[str, float, float]]  # names, quantities and their typical magnitudes


def rule_features(scenario: Scenario, scales: Scales) -> dict[str, float]:
    game, sizes = scenario.game, [*_whole_game(scenario, scales), *_politics(scenario, scales)]
    for name, building in game.buildings.items():
        sizes += _within(f"building.{name}", _building(building, scenario, scales))
    for name in trainable_units(game):
        sizes += _within(f"unit.{name}", _unit(game.units[name], scenario, scales))
    for name, technology in game.technologies.items():
        sizes += _within(f"technology.{name}", _technology(technology, scenario, scales))
    for name, kind in game.terrain.items():
        sizes += _within(f"terrain.{name}", _terrain(kind, scenario))
    return {
        name: math.sqrt(quantity) / (math.sqrt(quantity) + math.sqrt(typical))
        for name, quantity, typical in _within(GROUP, iter(sizes))
    }


def _within(prefix: str, sizes: Sizes) -> Sizes:
    return ((f"{prefix}.{name}", quantity, typical) for name, quantity, typical in sizes)


def _whole_game(scenario: Scenario, scales: Scales) -> Sizes:
    game = scenario.game
    yield "typical_stock", scales.stock, 500
    yield "typical_income", scales.income * scales.seconds / HOUR, scales.stock
    yield "typical_population", scales.population, 20
    yield "typical_strength", scales.strength, 20 * scales.population
    yield "steps", scenario.ending.steps or 0, 700
    yield "map_size", scenario.map_size, 15
    yield "sight", min(game.sight or math.inf, 2 * scenario.map_size), scenario.map_size
    yield "loss_exponent", game.combat.loss_exponent, 1
    yield "base_defence", game.combat.base_defence, scales.strength / 10
    yield "ram_damage", game.combat.ram_damage, 4
    yield "founding_per_tile", game.founding.per_tile, 0.1
    yield "founding_growth", game.founding.growth, 0.5
    for resource in game.resources:
        yield f"founding_cost.{resource}", game.founding.cost.get(resource, 0), scales.stock


def _politics(scenario: Scenario, scales: Scales) -> Sizes:
    game, long = scenario.game, 8 * scales.seconds
    if game.alliances:
        yield "alliances.invitation_seconds", game.alliances.invitation_seconds, long
        yield "alliances.notice_seconds", game.alliances.notice_seconds, long
        yield "alliances.max_size", game.alliances.max_size, 3
    if game.wonder:
        yield "wonder.tenure_seconds", game.wonder.tenure_seconds, long
        yield "wonder.rams_per_level", game.wonder.rams_per_level, 5
    if ships := game.shipments:
        yield "shipments.load", ships.merchants * ships.load, scales.stock
        yield "shipments.speed", ships.speed * game.march_speed * scenario.step_seconds / HOUR, 0.5
        yield "shipments.at_once", ships.at_once, 2
        yield "shipments.share", ships.share, 0.5
    if game.market:
        yield "market.depth", game.market.depth, 100 * scales.stock
        yield "market.fee", game.market.fee, 0.05
        yield "market.recovery_seconds", game.market.recovery_seconds, long
        for resource in game.resources:
            yield f"market.price.{resource}", game.market.prices.get(resource, 1), 1
    if game.protection_seconds:
        yield "protection_seconds", game.protection_seconds, long
    if game.combat.morale:
        yield "morale.exponent", game.combat.morale.exponent, 0.2
        yield "morale.most", game.combat.morale.most - 1, 0.5
    if game.loyalty:
        yield "loyalty.drop", game.loyalty.drop, 50
        yield "loyalty.regrowth_seconds", 100 * game.loyalty.regrowth_seconds, long
        yield "loyalty.after_capture", game.loyalty.after_capture, 50


def _building(building: Building, scenario: Scenario, scales: Scales) -> Sizes:
    """Its first level, and how its last compares. Storage and production sum over resources."""
    first, last = building.at(1), building.at(building.max_level)
    for resource in scenario.game.resources:
        yield f"cost.{resource}", first.cost.get(resource, 0), scales.stock
    yield "seconds", first.seconds, scales.seconds
    yield "last_cost", sum(last.cost.values()), scales.stock
    yield "production", sum(first.production.values()), scales.income
    yield "storage", sum(first.storage.values()), scales.stock
    yield "housing", first.housing, scales.population
    yield "protection", max(0.0, first.wall_factor - 1), 0.05


def _unit(unit: Unit, scenario: Scenario, scales: Scales) -> Sizes:
    game, strength = scenario.game, scales.strength / scales.population
    for resource in game.resources:
        yield f"cost.{resource}", unit.cost.get(resource, 0), scales.stock
    yield "population", unit.population, 2
    yield "seconds", unit.seconds, scales.seconds
    yield "attack", unit.attack, strength
    for unit_type in game.unit_types:
        yield f"defence.{unit_type}", unit.defence.get(unit_type, 0), strength
    yield "speed", unit.speed * game.march_speed * scenario.step_seconds / HOUR, 0.5
    yield "carry", unit.carry, scales.stock / scales.population
    for resource in unit.upkeep:
        yield f"upkeep.{resource}", unit.upkeep[resource], scales.income / scales.population


def _technology(technology: Technology, scenario: Scenario, scales: Scales) -> Sizes:
    for resource in scenario.game.resources:
        yield f"cost.{resource}", technology.cost.get(resource, 0), scales.stock
    yield "seconds", technology.seconds, scales.seconds
    for boost, bonuses in technology.boosts:
        for name, bonus in bonuses.items():
            yield f"{boost}.{name}", bonus, 0.1


def _terrain(kind: Terrain, scenario: Scenario) -> Sizes:
    for nation in scenario.game.nations:
        yield f"travel_cost.{nation}", kind.travel_cost_for(nation) * kind.walkable, 1
        for resource in scenario.game.resources:
            factor = kind.production_for(nation).get(resource, 1) * kind.holds_cities
            yield f"yield.{nation}.{resource}", factor, 1
    yield "blocks_sight", kind.blocks_sight, 1
