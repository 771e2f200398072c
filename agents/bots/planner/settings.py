"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictBool

from fiefdom.configs.schema.base import Fraction, Settings, Whole
from fiefdom.configs.schema.game import Game
from fiefdom.engine.jit.records import Array, Record
from fiefdom.engine.state.codes import Role
from fiefdom.engine.state.rows import HOUR
from fiefdom.engine.state.rules import Strengths
from fiefdom.engine.tables.rulebook import Rulebook

from ..facts import ByNation, ByUnit, GameFacts, new_settings, record_of, troop_housing
from ..veteran.settings import Ratio, Steps, Veteran, VeteranParameters, prepare_veteran

MAX_NODES = 256  # a search keeps them on the stack
LEAST_HOUSING = 0.5  # of a full-grown city's housing, that troops may take
REACH = 15  # influence halves over the tiles that a typical unit marches in this many steps

Quantities = Annotated[Array[float], np.float64, "resources"]  # by resource


class PlannerParameters(Settings):
    """The manual says what each means."""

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
    trading: StrictBool = True


class Planner(Record):
    params: Annotated[PlannerParameters, record_of(PlannerParameters)]
    facts: GameFacts
    raids: int  # a bit for each preset that fights as a raid
    # The price of all the attackers, or all the defenders, that a full-grown city can house.
    full_army: ByNation
    full_guard: ByNation
    reach: float  # in tiles
    importance: Quantities  # each resource's share of what things cost
    fights: Strengths  # 1 for each type of unit but the scouts', which is 0
    defence: ByUnit  # against the mix of attacks that the game's attackers make
    defence_a_head: float  # of a typical soldier, for each unit of its population
    veteran: Veteran  # for scouting, and for guesses at garrisons


@lru_cache(maxsize=256)
def prepare_planner(book: Rulebook, parameters: PlannerParameters) -> NDArray[Any]:
    settings, game = new_settings(Planner, book, parameters), book.scenario.game
    settings["veteran"] = prepare_veteran(book, VeteranParameters(fresh=parameters.fresh))
    record = settings[0]
    record.importance[: len(game.resources)] = _importance(game)
    raids = [army.raid and "attack" in army.orders for army in game.armies.values()]
    record.raids = sum(raid << bit for bit, raid in enumerate(raids))
    _size_up_units(book, record)
    for index, nation in enumerate(game.nations):
        prices = np.nan_to_num(record.facts.price_a_head[index], posinf=0)
        prices *= troop_housing(game, nation, LEAST_HOUSING)
        record.full_army[index], record.full_guard[index] = prices[[Role.ATTACKER, Role.DEFENDER]]
    return settings


def _size_up_units(book: Rulebook, record: Any) -> None:
    units = book.table["units"][0, : len(book.units)]
    fighters, attackers = units[units["role"] != Role.SCOUT], units[units["role"] == Role.ATTACKER]
    record.fights[fighters["unit_type"]] = 1
    by_type = np.bincount(attackers["unit_type"], minlength=book.sizes.unit_types)
    mix = by_type / max(1, len(attackers))
    record.defence[: len(units)] = (units["defence"] * mix).sum(axis=1)
    heads = np.maximum(1, fighters["population"]).sum()
    record.defence_a_head = (fighters["defence"] * mix).sum() / max(1, heads)
    pace = np.median(fighters["speed"]) if len(fighters) else 0
    record.reach = max(1, pace * REACH * book.scenario.step_seconds / HOUR)


def _importance(game: Game) -> NDArray[np.float64]:
    """Each building's first level and each unit counts once, whatever its price."""
    costs = [one.at(1).cost for one in game.buildings.values()]
    costs += [unit.cost for unit in game.units.values()]
    amounts = np.array([[cost.get(name, 0) for name in game.resources] for cost in costs])
    shares = (amounts / np.maximum(1, amounts.sum(axis=1, keepdims=True))).sum(axis=0)
    return np.asarray(shares / max(1, shares.sum()))
