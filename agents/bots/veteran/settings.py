"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fiefdom.configs.limits import MAX_NATIONS
from fiefdom.configs.schema.base import Number, Settings
from fiefdom.engine.jit.records import Array, Record, table
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.tables.rulebook import Rulebook

from ..rule.doctrine import Doctrine, RuleParameters, make_doctrine

Steps = Annotated[Number, Field(ge=0, le=10**4)]  # of time, or of a city's income
Ratio = Annotated[Number, Field(ge=0, le=100)]


class VeteranParameters(Settings):
    """The defaults come from `benchmarks/tune_veteran.py`. docs/bots.md says what each means."""

    payback: Ratio = 0.13
    bargain: Steps = 1.24
    founding: Steps = 21.7
    sprint: Steps = 58.1
    army: Ratio = 0.0372
    reach: Steps = 5.03
    escort: Ratio = 2.67
    rams: Ratio = 0.0942
    scouts: Ratio = 0.529
    spying: Ratio = 0.0242
    guard: Ratio = 0.0133
    caution: Ratio = 1.42
    burden: Steps = 26.1
    dread: Ratio = 0.451
    wariness: Ratio = 0.519
    memory: Steps = 512
    presence: Ratio = 0.465
    margin: Ratio = 0.0627
    bloodlust: Ratio = 0.321
    fresh: Steps = 3.25
    hold: Steps = 2.51


ByNation = Annotated[Array[int], np.int64, MAX_NATIONS]


class Plan(Record):
    payback: float
    bargain: float
    founding: float
    sprint: float
    army: float
    reach: float
    escort: float
    rams: float
    scouts: float
    spying: float
    guard: float
    caution: float
    burden: float
    dread: float
    wariness: float
    memory: float
    presence: float
    margin: float
    bloodlust: float
    fresh: float
    hold: float
    doctrine: Doctrine  # for its prices, presets and kinds of building
    # What a nation is expected to field until it has been seen, or NONE.
    usual_attacker: ByNation
    usual_defender: ByNation


@lru_cache(maxsize=256)
def make_plan(book: Rulebook, parameters: VeteranParameters) -> NDArray[Any]:
    """A table of one `Plan`."""
    plan = table(Plan, 1)
    for name, value in parameters:
        plan[name] = value
    plan["doctrine"] = make_doctrine(book, RuleParameters.model_validate({}))
    record = plan[0]
    for nation in range(len(book.nations)):
        attack, defence = record.doctrine.attack_merit, record.doctrine.defence_merit
        record.usual_attacker[nation] = _best(book, nation, Role.ATTACKER, attack)
        record.usual_defender[nation] = _best(book, nation, Role.DEFENDER, defence)
    return plan


def _best(book: Rulebook, nation: int, role: Role, merit: NDArray[Any]) -> int:
    trains_in = book.rules.nations[nation].trains_in
    units = [
        unit
        for unit in range(len(book.units))
        if trains_in[unit] != NONE and book.rules.units[unit].role == role
    ]
    return max(units, key=lambda unit: merit[unit], default=NONE)
