"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictBool

from fiefdom.configs.limits import (
    MAX_LEVEL,
    MAX_NATIONS,
    MAX_SECONDS,
)
from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.engine.jit.records import Array, Record
from fiefdom.engine.tables.rulebook import Rulebook

from ..facts import ByNation, ByUnit, GameFacts, Percent, new_settings, record_of, troop_housing
from .fights import learn_fights

ByLevel = Annotated[Array[float], np.float64, "buildings", MAX_LEVEL + 2]

LEAST_HOUSING = 0.3  # of a full-grown town's housing, that troops may take


class NpcParameters(Settings):
    """A switch for each module, and percentages. The manual says what each means."""

    construction: StrictBool = True
    research: StrictBool = True
    recruitment: StrictBool = True
    adaptation: StrictBool = True
    attack: StrictBool = True
    conquest: StrictBool = True
    blitz: StrictBool = True
    support: StrictBool = True
    founding: StrictBool = True
    sleep: StrictBool = False
    offensive: Percent = 60
    military: Percent = 30
    base_mix: Percent = 45
    individuality: Percent = 30
    day_seconds: Annotated[Whole, Field(ge=24, le=MAX_SECONDS)] = 86_400


class Npc(Record):
    params: Annotated[NpcParameters, record_of(NpcParameters)]  # percentages as fractions
    facts: GameFacts
    # From the fight table.
    offence: ByUnit
    defence: Annotated[Array[float], np.float64, "unit_types", "units"]
    is_threat: Annotated[Array[bool], np.int8, "unit_types"]  # some fighter attacks with it
    housing: ByNation  # for troops, in a full-grown town
    invested: ByLevel  # the price of a level and of those below it
    dependants: ByLevel  # how many things need a higher level
    # By nation and unit: all that it needs, directly or not.
    levels: Annotated[Array[int], np.int8, MAX_NATIONS, "units", "buildings"]
    technologies: Annotated[Array[int], np.int64, MAX_NATIONS, "units"]  # a bit for each


@lru_cache(maxsize=256)
def prepare_npc(book: Rulebook, parameters: NpcParameters) -> NDArray[Any]:
    settings, fights = new_settings(Npc, book, parameters), learn_fights(book)
    for name in ("offensive", "military", "base_mix", "individuality"):
        settings["params"][name] /= 100
    record, (types, units) = settings[0], fights.defence.shape
    record.offence[:units], record.defence[:types, :units] = fights.offence, fights.defence
    record.is_threat[:types] = fights.defence.any(axis=1)
    _list_requirements(book, record)
    for index, nation in enumerate(book.nations):
        record.housing[index] = troop_housing(book.scenario.game, nation, LEAST_HOUSING)
    return settings


def _list_requirements(book: Rulebook, record: Any) -> None:
    game = book.scenario.game
    buildings, technologies = list(game.buildings), list(game.technologies)
    record.invested[:] = book.table["buildings"]["levels"]["cost"][0].sum(axis=2).cumsum(axis=1)
    for needs in game.tree().values():
        for (kind, name), level in needs.items():
            if kind == "building":
                record.dependants[buildings.index(name), :level] += 1
    for row, nation in enumerate(game.nations):
        for unit in game.units_of(nation):
            place = row, book.units.index(unit)
            for (kind, name), level in game.path_to("unit", unit, nation).items():
                if kind == "building":
                    record.levels[place][buildings.index(name)] = level
                else:
                    record.technologies[place] |= 1 << technologies.index(name)
