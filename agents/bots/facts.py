"""What the bots work out from a game before play begins, and the records of their settings."""

from enum import IntEnum
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fiefdom.configs.limits import MAX_NATIONS
from fiefdom.configs.schema.base import Number, Settings
from fiefdom.configs.schema.buildings import Building
from fiefdom.configs.schema.game import Game
from fiefdom.engine.jit.records import Array, Record, table
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.state.rules import Levels
from fiefdom.engine.tables.rulebook import Rulebook

Percent = Annotated[Number, Field(ge=0, le=100)]


class Category(IntEnum):
    """What a city's population is spent on."""

    PRODUCTION = 0
    WALLS = 1
    CONSTRUCTION = 2
    RECRUITMENT = 3
    OFFENSIVE = 4
    DEFENSIVE = 5


CATEGORIES, ROLES = len(Category), len(Role)
ByUnit = Annotated[Array[float], np.float64, "units"]
ByNation = Annotated[Array[float], np.float64, MAX_NATIONS]
ByRole = Annotated[Array[float], np.float64, ROLES]


class GameFacts(Record):
    category: Levels  # by building; NONE for those that are built only when needed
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
    # By nation and role: the least price of a unit, and of one for each of population; or infinity.
    least_price: Annotated[Array[float], np.float64, MAX_NATIONS, ROLES]
    price_a_head: Annotated[Array[float], np.float64, MAX_NATIONS, ROLES]
    # From the efficiency table: how a unit fares against the game's usual opponents.
    attack_merit: ByUnit
    defence_merit: ByUnit


def efficiency_table(game: Game) -> NDArray[np.float64]:
    """By attacking and defending unit: attack over defence, when both armies cost the same."""
    units = list(game.units.values())
    prices = np.array([max(1, sum(unit.cost.values())) for unit in units])
    attack = np.array([unit.attack for unit in units]) / prices
    defence = np.array([[other.defence.get(unit.type, 0) for other in units] for unit in units])
    defence = defence.reshape(len(units), len(units)) / prices
    return np.asarray(attack[:, None] / np.maximum(defence, 1e-9))


@lru_cache(maxsize=256)
def facts_of(book: Rulebook) -> NDArray[Any]:
    """A table of one `GameFacts`."""
    facts, buildings = table(GameFacts, 1, sizes=book.sizes), book.scenario.game.buildings
    facts[0].category[: len(buildings)] = [_category(one) for one in buildings.values()]
    _choose_presets(book, facts[0])
    _rate_units(book, facts[0])
    _list_choices(book, facts[0])
    return facts


def record_of(parameters: type[Settings]) -> type[Record]:
    """A record with the same fields, through which compiled code reads them."""
    fields = {name: field.annotation for name, field in parameters.model_fields.items()}
    return type(parameters.__name__, (Record,), {"__annotations__": fields})


def new_settings(record: type[Record], book: Rulebook, parameters: Settings) -> NDArray[Any]:
    """A table of one record of a bot's settings, with its `params` and `facts` filled in."""
    settings = table(record, 1, sizes=book.sizes)
    settings["facts"] = facts_of(book)
    for name, value in parameters:
        settings["params"][name] = value
    return settings


def _category(building: Building) -> int:
    roles = (building.production, building.protection, building.construction, building.recruitment)
    return next((category for category, role in zip(Category, roles, strict=False) if role), NONE)


def _list_choices(book: Rulebook, record: Any) -> None:
    for building in range(len(book.scenario.game.buildings)):
        if record.category[building] != NONE:
            record.buildings[record.category[building]] |= 1 << building
    trains_in = book.table["nations"]["trains_in"][0, : len(book.scenario.game.nations)]
    record.least_price[:] = record.price_a_head[:] = np.inf
    for nation, unit in np.argwhere(trains_in[:, : len(book.units)] != NONE):
        kind, price = book.rules.units[unit], record.price[unit]
        place = nation, kind.role
        record.units[place] |= 1 << unit
        record.least_price[place] = min(record.least_price[place], price)
        record.price_a_head[place] = min(record.price_a_head[place], price / kind.population)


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
    simple = {index: taken for index, taken in fighting.items() if not taken[Role.CONQUEROR]}
    assaulting = {index: taken for index, taken in fighting.items() if not armies[index].raid}
    raids = [index for index in simple if armies[index].raid]
    record.conquests = heaviest({index: assaulting[index] for index in assaulting.keys() - simple})
    record.assaults = heaviest(
        {index: simple[index] for index in simple.keys() - raids} or simple or fighting
    )
    record.raid = min(raids or simple, key=lambda index: sum(simple[index].values()), default=NONE)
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

    # Harmonic means, so that a unit is judged by its bad match-ups.
    if count:
        record.attack_merit[:count] = 1 / (1 / efficiency[:, usual(Role.DEFENDER)]).mean(axis=1)
        record.defence_merit[:count] = 1 / efficiency[usual(Role.ATTACKER)].mean(axis=0)


def troop_housing(game: Game, nation: str, least_share: float) -> float:
    """What a full-grown city has left for troops, but at least this share of its housing."""
    buildings = game.buildings_of(nation).values()
    housing = sum(one.at(one.max_level).housing for one in buildings)
    levels = [one.at(level + 1) for one in buildings for level in range(one.max_level)]
    return max(least_share * housing, housing - sum(level.population for level in levels))
