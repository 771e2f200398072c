"""The bot's parameters, and what it works out from them and the game before play begins."""

from enum import IntEnum
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from fiefdom.configs.limits import MAX_BUILDINGS, MAX_LEVEL, MAX_NATIONS, MAX_UNITS
from fiefdom.configs.schema.base import Number, Settings
from fiefdom.configs.schema.buildings import Building
from fiefdom.configs.schema.game import Game
from fiefdom.engine.jit.records import Array, Record, table
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rules import Levels
from fiefdom.engine.tables.rulebook import Rulebook

Percent = Annotated[Number, Field(ge=0, le=100)]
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


class Category(IntEnum):
    """What a city's population is spent on."""

    PRODUCTION = 0
    WALLS = 1
    CONSTRUCTION = 2
    RECRUITMENT = 3
    OFFENSIVE = 4
    DEFENSIVE = 5


CATEGORIES, ROLES = len(Category), len(Role)
ByUnit = Annotated[Array[float], np.float64, MAX_UNITS]


class Doctrine(Record):
    shares: Annotated[Array[float], np.float64, CATEGORIES]  # of a city's population
    aggressiveness: float
    points_to_found: Annotated[Array[float], np.float64, MAX_NATIONS]  # a city, on average
    category: Levels  # by building; NONE for those that are built only when needed
    population: Annotated[Array[int], np.int64, MAX_BUILDINGS, MAX_LEVEL + 1]  # at least 1 a level
    # A bit for each building in a category, and for each unit that a nation trains for a role.
    buildings: Annotated[Array[int], np.int64, CATEGORIES]
    units: Annotated[Array[int], np.int64, MAX_NATIONS, ROLES]
    # The army presets that suit each purpose, or NONE.
    scouting: int
    raid: int
    support: int
    # A bit for each preset that sends some kind of attacker in full, without and with a conqueror.
    assaults: int
    conquests: int
    price: ByUnit
    # From the efficiency table: how a unit fares against the game's usual opponents.
    attack_merit: ByUnit
    defence_merit: ByUnit
    has_choice_of_defenders: bool  # so that the last raid bears on what it trains


def efficiency_table(game: Game) -> NDArray[np.float64]:
    """By attacking and defending unit: attack over defence, when both armies cost the same."""
    units = list(game.units.values())
    prices = np.array([max(1, sum(unit.cost.values())) for unit in units])
    attack = np.array([unit.attack for unit in units]) / prices
    defence = np.array([[other.defence.get(unit.type, 0) for other in units] for unit in units])
    return np.asarray(
        attack[:, None] / np.maximum(defence.reshape(len(units), len(units)) / prices, 1e-9)
    )


@lru_cache(maxsize=256)
def make_doctrine(book: Rulebook, parameters: RuleParameters) -> NDArray[Any]:
    """A table of one `Doctrine`."""
    game, doctrine = book.scenario.game, table(Doctrine, 1)
    record = doctrine[0]
    for category in Category:
        whole = parameters.military if category >= Category.OFFENSIVE else parameters.buildings
        record.shares[category] = whole * getattr(parameters, category.name.lower()) / 100**2
    record.aggressiveness = parameters.aggressiveness / 100
    for index, nation in enumerate(game.nations):
        record.points_to_found[index] = _points_to_found(game, nation, parameters.urge / 100)
    record.category[: len(game.buildings)] = [_category(one) for one in game.buildings.values()]
    levels = book.table["buildings"]["levels"][0, :, : MAX_LEVEL + 1]
    record.population[:] = np.maximum(levels["total_population"], np.arange(MAX_LEVEL + 1))
    _list_choices(book, record)
    _choose_presets(book, record)
    _rate_units(book, record)
    return doctrine


def _category(building: Building) -> int:
    roles = (building.production, building.protection, building.construction, building.recruitment)
    return next((category for category, role in zip(Category, roles, strict=False) if role), NONE)


def _points_to_found(game: Game, nation: str, urge: float) -> int:
    """A city's points once it has spent several times a founding's cost, cheapest levels first."""
    prices = sorted(
        sum(building.at(level).cost.values())
        for building in game.buildings_of(nation).values()
        for level in range(building.start_level + 1, building.max_level + 1)
    )
    budget = sum(game.founding.cost.values()) * 8 * 16**-urge  # from 8 times down to a half
    return int(np.searchsorted(np.cumsum(prices), budget))


def _list_choices(book: Rulebook, record: Any) -> None:
    for building in range(len(book.scenario.game.buildings)):
        if record.category[building] != NONE:
            record.buildings[record.category[building]] |= 1 << building
    trains_in = book.table["nations"]["trains_in"][0, : len(book.scenario.game.nations)]
    for nation, unit in np.argwhere(trains_in[:, : len(book.units)] != NONE):
        record.units[nation, book.table["units"]["role"][0, unit]] |= 1 << unit


def _choose_presets(book: Rulebook, record: Any) -> None:
    """Presets are told apart by what they take, since their names are the game's own."""
    roles = book.table["units"]["role"][0, : len(book.units)]
    attacks, supports, armies = {}, {}, list(book.scenario.game.armies.values())
    for index, army in enumerate(armies):
        shares = book.table["presets"]["share"][0, index, : len(book.units)]
        taken = {role: shares[roles == role].max(initial=0) for role in Role}
        if "attack" in army.orders:
            attacks[index] = taken
        if "support" in army.orders and taken[Role.DEFENDER]:
            supports[index] = taken

    def heaviest(presets: dict[int, dict[Role, float]]) -> int:
        weights = {
            index: (taken[Role.ATTACKER], -taken[Role.DEFENDER]) for index, taken in presets.items()
        }
        return sum(1 << index for index in weights if weights[index] == max(weights.values()))

    fighting = {index: taken for index, taken in attacks.items() if taken[Role.ATTACKER]}
    plain = {index: taken for index, taken in fighting.items() if not taken[Role.CONQUEROR]}
    earnest = {index: taken for index, taken in fighting.items() if not armies[index].raid}
    raids = [index for index in plain if armies[index].raid]
    record.conquests = heaviest({index: earnest[index] for index in earnest.keys() - plain})
    record.assaults = heaviest(
        {index: plain[index] for index in plain.keys() - raids} or plain or fighting
    )
    record.raid = min(raids or plain, key=lambda index: sum(plain[index].values()), default=NONE)
    record.support = min(supports, key=lambda index: supports[index][Role.ATTACKER], default=NONE)
    scouting = [
        index for index, taken in attacks.items() if 0 < taken[Role.SCOUT] == sum(taken.values())
    ]
    record.scouting = next(iter(scouting), NONE)


def _rate_units(book: Rulebook, record: Any) -> None:
    game, count = book.scenario.game, len(book.units)
    units = book.table["units"][0, :count]
    record.price[:count] = [max(1, sum(unit.cost.values())) for unit in game.units.values()]
    efficiency = np.maximum(efficiency_table(game), 1e-9)

    def usual(role: Role) -> NDArray[np.bool_]:
        chosen = units["trainable"] & (units["role"] == role)
        return np.asarray(chosen if chosen.any() else np.ones(count, bool))

    record.has_choice_of_defenders = (
        units["trainable"] & (units["role"] == Role.DEFENDER)
    ).sum() > 1
    # Harmonic means, so that a unit is judged by its bad match-ups.
    if count:
        record.attack_merit[:count] = 1 / (1 / efficiency[:, usual(Role.DEFENDER)]).mean(axis=1)
        record.defence_merit[:count] = 1 / efficiency[usual(Role.ATTACKER)].mean(axis=0)
