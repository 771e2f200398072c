"""Variants of a scenario: the same names, and other numbers.

Only + - x / and a hash decide a number, so a variant is the same on every platform.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

from pydantic import Field, ValidationError

from .loader import ScenarioLike, load_scenario
from .schema.base import Fraction, Settings, Whole, validate
from .schema.buildings import LevelNumbers
from .schema.game import Game
from .schema.scenario import Scenario

# The keys that vary. Growth rates do not, since they compound; nor do populations and caps.
BUILDING_KEYS = ("cost", "seconds", "production", "storage", "housing", "protection")
UNIT_KEYS = ("cost", "seconds", "attack", "defence", "speed", "carry")
TECHNOLOGY_KEYS = ("cost", "seconds")
DRAWS = 16  # at each width, before it is halved
HALVINGS = 8
RESERVED = "reserved "  # begins the seeds of variants that no number gives


class Request(Settings):
    seed: Annotated[Whole, Field(ge=0, lt=2**53)]
    spread: Fraction


def vary(scenario: ScenarioLike, seed: int, spread: float = 0.2) -> Scenario:
    """`scenario` with each cost, time, output and strength of its game multiplied by a factor.

    The factors lie between 1 / (1 + `spread`) and 1 + `spread`, and `seed` fixes them. A draw is
    kept only if it is a valid game in which all that could be built and trained still can.
    """
    asked = validate(Request, {"seed": seed, "spread": spread}, "vary")
    return _variant(load_scenario(scenario), str(asked.seed), asked.spread)


def variant_of(scenario: Scenario, index: int) -> Scenario:
    """One of those that its `variants` key stands for."""
    variants = scenario.variants
    assert variants is not None
    seed = f"{RESERVED if variants.reserved else ''}{variants.first + index}"
    return _variant(scenario, seed, variants.spread)


def is_reserved(scenario: Scenario) -> bool:
    """Whether it draws the benchmark's variants, or is one, as from a world or a replay."""
    variants = scenario.variants
    return f"(variant {RESERVED}" in scenario.name or (variants is not None and variants.reserved)


def _variant(original: Scenario, seed: str, spread: float) -> Scenario:
    changes = {"name": f"{original.name} (variant {seed}, spread {spread:g})", "variants": None}
    within_reach = attainable(original.game)
    for draw in range(DRAWS * HALVINGS if spread else 0):
        settings: dict[str, Any] = original.model_dump() | changes
        _vary_game(settings["game"], f"{seed}.{draw}", spread / 2 ** (draw // DRAWS))
        with suppress(ValidationError):
            variant = Scenario.model_validate(settings)
            if attainable(variant.game) >= within_reach:
                return variant
    return original.model_copy(update=changes)


def attainable(game: Game) -> set[tuple[str, str, object]]:
    """Each level, unit, technology and new city whose cost a nation's city can grow to store."""
    found: set[tuple[str, str, object]] = set()
    numbers = cache(lambda name, level: game.buildings[name].at(level))
    for nation in game.nations:
        levels, storage, housing = _grown(game, nation, numbers)
        found |= {(nation, name, level) for name, top in levels.items() for level in range(top + 1)}
        for name in game.units_of(nation):
            if _fits(game.units[name].cost, storage) and game.units[name].population <= housing:
                found.add((nation, name, "unit"))
        for name, technology in game.technologies_of(nation).items():
            if _fits(technology.cost, storage):
                found.add((nation, name, "technology"))
        if _fits(game.founding.cost, storage, 1 + game.founding.per_tile):
            found.add((nation, "", "city"))
    return found


def _grown(
    game: Game, nation: str, numbers: Callable[[str, int], LevelNumbers]
) -> tuple[dict[str, int], dict[str, int], int]:
    """The levels, storage and housing of a city that grows as far as it can from its lowest."""
    buildings = game.buildings_of(nation)
    levels = {name: building.lowest_level for name, building in buildings.items()}
    while True:
        now = [numbers(name, level) for name, level in levels.items()]
        storage = {name: sum(one.storage.get(name, 0) for one in now) for name in game.resources}
        before = dict(levels)
        for name, building in buildings.items():
            if levels[name] < building.max_level:
                levels[name] += _fits(numbers(name, levels[name] + 1).cost, storage)
        if levels == before:
            return levels, storage, sum(one.housing for one in now)


def _fits(cost: dict[str, int], storage: dict[str, int], markup: float = 1) -> bool:
    return all(amount * markup <= storage[name] for name, amount in cost.items())


def _vary_game(game: dict[str, Any], label: str, spread: float) -> None:
    owners = [
        *((f"buildings.{name}", one, BUILDING_KEYS) for name, one in game["buildings"].items()),
        *((f"units.{name}", one, UNIT_KEYS) for name, one in game["units"].items()),
        *((f"technologies.{n}", one, TECHNOLOGY_KEYS) for n, one in game["technologies"].items()),
        ("founding", game["founding"], ("cost",)),
        ("combat", game["combat"], ("base_defence",)),
    ]
    for path, owner, keys in owners:
        for key in keys:
            owner[key] = _varied(owner[key], f"{label}.{path}.{key}", spread)


def _varied(value: Any, label: str, spread: float) -> Any:
    """A mapping's entries vary apart. A table's levels share one factor, and so keep its shape."""
    if isinstance(value, dict):
        return {key: _varied(item, f"{label}.{key}", spread) for key, item in value.items()}
    if isinstance(value, list):
        return [_varied(item, label, spread) for item in value]
    if not value:
        return value
    scaled = value * _factor(label, spread)
    if isinstance(value, int):
        return max(1, round(scaled))
    return float(f"{scaled:.4g}")


def _factor(label: str, spread: float) -> float:
    """As likely to be under 1 / x as over x."""
    fraction = int.from_bytes(hashlib.sha256(label.encode()).digest()[:6], "big") / 2**47 - 1
    return 1 + spread * fraction if fraction >= 0 else 1 / (1 - spread * fraction)
