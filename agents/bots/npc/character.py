"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StrictBool

from fiefdom.configs.limits import MAX_NATIONS, MAX_SECONDS, MAX_UNIT_TYPES, MAX_UNITS
from fiefdom.configs.schema.base import Settings, Whole
from fiefdom.engine.jit.records import Array, Record, table
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.tables.rulebook import Rulebook

from ..housing import troop_room
from ..rule.doctrine import ByUnit, Doctrine, Percent, RuleParameters, make_doctrine
from .fights import learn_fights
from .unlocks import Tree, fill_tree

ByNation = Annotated[Array[float], np.float64, MAX_NATIONS]
LEAST_ROOM = 0.3  # of a full-grown town's housing, that troops may take


class NpcParameters(Settings):
    """A switch for each module, and percentages. docs/npc.md says what each means."""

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


class Character(Record):
    construction: bool
    research: bool
    recruitment: bool
    adaptation: bool
    attack: bool
    conquest: bool
    blitz: bool
    support: bool
    founding: bool
    sleep: bool
    offensive: float  # these four as fractions
    military: float
    base_mix: float
    individuality: float
    day_seconds: int
    doctrine: Doctrine  # for its prices, presets and kinds of building
    # From the fight table.
    offence: ByUnit
    defence: Annotated[Array[float], np.float64, MAX_UNIT_TYPES, MAX_UNITS]
    is_threat: Annotated[Array[bool], np.int8, MAX_UNIT_TYPES]  # some fighter attacks with it
    tree: Tree
    room: ByNation  # for troops, in a full-grown town
    may_blitz: Annotated[Array[bool], np.int8, MAX_NATIONS]
    soldier_price: ByNation  # of its cheapest attacker, for each of population
    conqueror_price: ByNation


@lru_cache(maxsize=256)
def make_character(book: Rulebook, parameters: NpcParameters) -> NDArray[Any]:
    """A table of one `Character`."""
    character, fights = table(Character, 1), learn_fights(book)
    for name, value in parameters:
        character[name] = value / 100 if Character.__annotations__[name] is float else value
    character["doctrine"] = make_doctrine(book, RuleParameters.model_validate({}))
    record, (types, units) = character[0], fights.defence.shape
    record.offence[:units], record.defence[:types, :units] = fights.offence, fights.defence
    record.is_threat[:types] = fights.defence.any(axis=1)
    fill_tree(book, record.tree)
    for index, nation in enumerate(book.nations):
        record.room[index] = troop_room(book.scenario.game, nation, LEAST_ROOM)
        _price_a_blitz(book, index, record)
    return character


def _price_a_blitz(book: Rulebook, nation: int, record: Any) -> None:
    units, prices = book.table["units"][0], record.doctrine.price
    trained = np.flatnonzero(
        book.table["nations"]["trains_in"][0, nation, : len(book.units)] != NONE
    )
    attackers = trained[units["role"][trained] == Role.ATTACKER]
    conquerors = trained[units["role"][trained] == Role.CONQUEROR]
    allowed = record.blitz and record.attack and record.conquest and record.offensive
    if allowed and record.doctrine.conquests and len(attackers) and len(conquerors):
        record.may_blitz[nation] = True
        record.soldier_price[nation] = (prices / units["population"].clip(1))[attackers].min()
        record.conqueror_price[nation] = prices[conquerors].min()
