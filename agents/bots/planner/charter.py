"""The bot's parameters, and what it works out from them and the game before play begins."""

import math
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictBool

from fiefdom.configs.limits import MAX_NATIONS, MAX_RESOURCES, MAX_UNIT_TYPES
from fiefdom.configs.schema.base import Fraction, Settings, Whole
from fiefdom.configs.schema.game import Game, Unit
from fiefdom.engine.jit.records import Array, Record, table
from fiefdom.engine.state.codes import Role
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import Strengths
from fiefdom.engine.tables.rulebook import Rulebook

from ..housing import troop_room
from ..rule.doctrine import ByUnit
from ..veteran.settings import Plan, Ratio, Steps, VeteranParameters, make_plan

MAX_NODES = 256  # a search keeps them on the stack
LEAST_ROOM = 0.5  # of a full-grown city's housing, that troops may take
REACH = 15  # influence halves over the tiles that a typical unit marches in this many steps

Quantities = Annotated[Array[float], np.float64, MAX_RESOURCES]  # by resource
ByNation = Annotated[Array[float], np.float64, MAX_NATIONS]


class PlannerParameters(Settings):
    """docs/planner.md says what each means."""

    nodes: Annotated[Whole, Field(ge=8, le=MAX_NODES)] = 48
    growth: Ratio = 0.1
    payback: Ratio = 0.17
    thrift: Steps = 180
    founding: Steps = 14
    bargain: Steps = 9
    sprint: Steps = 90
    daring: Steps = 9
    grudge: Steps = 200
    peace: Fraction = 0.12
    army_price: Steps = 70
    facilities: Steps = 1
    caution: Ratio = 2.7
    burden: Steps = 100
    mass: Steps = 2
    escort: Ratio = 2
    margin: Ratio = 0.05
    trifle: Steps = 1
    plenty: Steps = 30
    fresh: Steps = 12
    loyal: StrictBool = True


class Charter(Record):
    nodes: int
    growth: float
    payback: float
    thrift: float
    founding: float
    bargain: float
    sprint: float
    daring: float
    grudge: float
    peace: float
    army_price: float
    facilities: float
    caution: float
    burden: float
    mass: float
    escort: float
    margin: float
    trifle: float
    plenty: float
    fresh: float
    loyal: bool
    raids: int  # a bit for each preset that fights as a raid
    # The price of all the attackers, or all the defenders, that a full-grown city can house.
    army_room: ByNation
    guard_room: ByNation
    conqueror_price: ByNation  # infinite if it has none
    reach: float  # in tiles
    importance: Quantities  # each resource's share of what things cost
    fights: Strengths  # 1 for each type of unit but the scouts', which is 0
    defence: ByUnit  # against the mix of attacks that the game's attackers make
    defence_a_head: float  # of a typical soldier, for each unit of its population
    lore: Plan  # the prices, presets and guesses at garrisons that it shares with `veteran`


@lru_cache(maxsize=256)
def make_charter(book: Rulebook, parameters: PlannerParameters) -> NDArray[Any]:
    """A table of one `Charter`."""
    charter, game = table(Charter, 1), book.scenario.game
    for name, value in parameters:
        charter[name] = value
    charter["lore"] = make_plan(book, VeteranParameters.model_validate({"fresh": parameters.fresh}))
    record = charter[0]
    record.importance[: len(game.resources)] = _importance(game)
    raids = [army.raid and "attack" in army.orders for army in game.armies.values()]
    record.raids = sum(raid << bit for bit, raid in enumerate(raids))
    _size_up_units(book, record)
    for index, nation in enumerate(game.nations):
        units = [game.units[name] for name in game.units_of(nation)]
        room = troop_room(game, nation, LEAST_ROOM)
        record.army_room[index] = room * _price_a_head(units, "attacker")
        record.guard_room[index] = room * _price_a_head(units, "defender")
        prices = [_price(unit) for unit in units if unit.role == "conqueror"]
        record.conqueror_price[index] = min(prices, default=math.inf)
    return charter


def _size_up_units(book: Rulebook, record: Any) -> None:
    units = book.table["units"][0, : len(book.units)]
    fighters, attackers = units[units["role"] != Role.SCOUT], units[units["role"] == Role.ATTACKER]
    record.fights[fighters["unit_type"]] = 1
    mix = np.bincount(attackers["unit_type"], minlength=MAX_UNIT_TYPES) / max(1, len(attackers))
    record.defence[: len(units)] = (units["defence"] * mix).sum(axis=1)
    heads = np.maximum(1, fighters["population"]).sum()
    record.defence_a_head = (fighters["defence"] * mix).sum() / max(1, heads)
    pace = np.median(fighters["speed"]) if len(fighters) else 0
    record.reach = max(1, pace * REACH * book.scenario.step_seconds / HOUR)


def _price(unit: Unit) -> int:
    return max(1, sum(unit.cost.values()))


def _price_a_head(units: list[Unit], role: str) -> float:
    """The least that it costs to fill one place of housing with units of `role`."""
    return min((_price(unit) / unit.population for unit in units if unit.role == role), default=0)


def _importance(game: Game) -> NDArray[np.float64]:
    """Each building's first level and each unit counts once, whatever its price."""
    costs = [one.at(1).cost for one in game.buildings.values()]
    costs += [unit.cost for unit in game.units.values()]
    amounts = np.array([[cost.get(name, 0) for name in game.resources] for cost in costs])
    shares = (amounts / np.maximum(1, amounts.sum(axis=1, keepdims=True))).sum(axis=0)
    return np.asarray(shares / max(1, shares.sum()))
