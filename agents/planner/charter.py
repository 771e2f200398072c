"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fiefdom.agents.rule.doctrine import ByUnit
from fiefdom.agents.veteran.plan import Plan, Ratio, Steps, VeteranParameters, make_plan
from fiefdom.configs.game import Game
from fiefdom.configs.limits import MAX_RESOURCES, MAX_UNIT_TYPES
from fiefdom.configs.schema import Settings, Whole
from fiefdom.engine.codes import Role
from fiefdom.engine.records import Array, Record, table
from fiefdom.engine.rulebook import Rulebook
from fiefdom.engine.rules import Strengths
from fiefdom.engine.state import HOUR

MAX_NODES = 256  # a search keeps them on the stack
REACH = 15  # influence halves over the tiles that a typical unit marches in this many steps

Quantities = Annotated[Array[float], np.float64, MAX_RESOURCES]  # by resource


class PlannerParameters(Settings):
    """docs/planner.md says what each means."""

    nodes: Annotated[Whole, Field(ge=8, le=MAX_NODES)] = 48
    growth: Ratio = 0.1
    payback: Ratio = 0.17
    thrift: Steps = 180
    founding: Steps = 14
    bargain: Steps = 9
    sprint: Steps = 90
    truce: Steps = 300
    grudge: Steps = 200
    peace: Ratio = 0.12
    army: Steps = 70
    facilities: Steps = 1
    caution: Ratio = 2.7
    burden: Steps = 100
    mass: Steps = 2
    escort: Ratio = 2
    margin: Ratio = 0.05


class Charter(Record):
    nodes: int
    growth: float
    payback: float
    thrift: float
    founding: float
    bargain: float
    sprint: float
    truce: float
    grudge: float
    peace: float
    army: float
    facilities: float
    caution: float
    burden: float
    mass: float
    escort: float
    margin: float
    reach: float  # in tiles
    importance: Quantities  # each resource's share of what things cost
    fights: Strengths  # 1 for each type of unit but the scouts', which is 0
    defence: ByUnit  # against the mix of attacks that the game's attackers make
    lore: Plan  # the prices, presets and guesses at garrisons that it shares with `veteran`


@lru_cache(maxsize=256)
def make_charter(book: Rulebook, parameters: PlannerParameters) -> NDArray[Any]:
    """A table of one `Charter`."""
    charter, game = table(Charter, 1), book.scenario.game
    for name, value in parameters:
        charter[name] = value
    charter["lore"] = make_plan(book, VeteranParameters.model_validate({"fresh": 12}))
    charter["importance"][0, : len(game.resources)] = _importance(game)
    units = book.table["units"][0, : len(book.units)]
    fighters = units[units["role"] != Role.SCOUT]
    charter["fights"][0, fighters["unit_type"]] = 1
    attackers = units[units["role"] == Role.ATTACKER]
    mix = np.bincount(attackers["unit_type"], minlength=MAX_UNIT_TYPES) / max(1, len(attackers))
    charter["defence"][0, : len(units)] = (units["defence"] * mix).sum(axis=1)
    pace = np.median(fighters["speed"]) if len(fighters) else 0
    charter["reach"] = max(1, pace * REACH * book.scenario.step_seconds / HOUR)
    return charter


def _importance(game: Game) -> NDArray[np.float64]:
    """Each building's first level and each unit counts once, whatever its price."""
    costs = [one.at(1).cost for one in game.buildings.values()]
    costs += [unit.cost for unit in game.units.values()]
    amounts = np.array([[cost.get(name, 0) for name in game.resources] for cost in costs])
    shares = (amounts / np.maximum(1, amounts.sum(axis=1, keepdims=True))).sum(axis=0)
    return np.asarray(shares / max(1, shares.sum()))
