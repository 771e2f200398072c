"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from fiefdom.configs.limits import MAX_LEVEL, MAX_NATIONS
from fiefdom.configs.schema.base import Settings
from fiefdom.configs.schema.game import Game
from fiefdom.engine.jit.records import Array, Record
from fiefdom.engine.tables.rulebook import Rulebook

from ..facts import CATEGORIES, Category, GameFacts, Percent, new_settings, record_of

# Each group of shares adds up to 100. These are the defaults.
SHARES = (
    {"military": 50, "buildings": 50},
    {"offensive": 60, "defensive": 40},
    {"production": 55, "walls": 10, "construction": 15, "recruitment": 20},
)


class RuleParameters(Settings):
    """Percentages. Shares that are left out divide the rest of their group as the defaults do."""

    default_shares: ClassVar[tuple[dict[str, int], ...]] = SHARES

    military: Percent
    buildings: Percent
    offensive: Percent
    defensive: Percent
    production: Percent
    walls: Percent
    construction: Percent
    recruitment: Percent
    aggressiveness: Percent = 35
    urge: Percent = 50

    @model_validator(mode="before")
    @classmethod
    def _fill_shares(cls, given: dict[str, Any]) -> dict[str, Any]:
        filled = dict(given)
        for group in cls.default_shares:
            numbers = [given[name] for name in group if isinstance(given.get(name), int | float)]
            missing = {name: share for name, share in group.items() if name not in given}
            rest = min(100, max(0, 100 - sum(numbers)))
            filled |= {
                name: rest * share / sum(missing.values()) for name, share in missing.items()
            }
        return filled

    @model_validator(mode="after")
    def _check(self) -> Self:
        for group in SHARES:
            total = sum(getattr(self, name) for name in group)
            if abs(total - 100) > 1e-6:
                raise ValueError(f"{', '.join(group)} must add up to 100, not {total:g}")
        return self


class RulePlayer(Record):
    params: Annotated[RuleParameters, record_of(RuleParameters)]
    facts: GameFacts
    shares: Annotated[Array[float], np.float64, CATEGORIES]  # of a city's population
    points_to_found: Annotated[Array[float], np.float64, MAX_NATIONS]  # a city, on average
    population: Annotated[Array[int], np.int64, "buildings", MAX_LEVEL + 1]  # at least 1 a level


@lru_cache(maxsize=256)
def prepare_rule(book: Rulebook, parameters: RuleParameters) -> NDArray[Any]:
    game, settings = book.scenario.game, new_settings(RulePlayer, book, parameters)
    record = settings[0]
    for category in Category:
        whole = parameters.military if category >= Category.OFFENSIVE else parameters.buildings
        record.shares[category] = whole * getattr(parameters, category.name.lower()) / 100**2
    for index, nation in enumerate(game.nations):
        record.points_to_found[index] = _points_to_found(game, nation, parameters.urge / 100)
    levels = book.table["buildings"]["levels"][0, :, : MAX_LEVEL + 1]
    record.population[:] = np.maximum(levels["total_population"], np.arange(MAX_LEVEL + 1))
    return settings


def _points_to_found(game: Game, nation: str, urge: float) -> int:
    """A city's points once it has spent several times a founding's cost, cheapest levels first."""
    prices = sorted(
        sum(building.at(level).cost.values())
        for building in game.buildings_of(nation).values()
        for level in range(building.start_level + 1, building.max_level + 1)
    )
    budget = sum(game.founding.cost.values()) * 8 * 16**-urge  # from 8 times down to a half
    return int(np.searchsorted(np.cumsum(prices), budget))
