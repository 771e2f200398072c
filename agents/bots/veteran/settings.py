"""The bot's parameters, and what it works out from them and the game before play begins."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fiefdom.configs.limits import MAX_NATIONS
from fiefdom.configs.schema.base import Number, Settings
from fiefdom.engine.jit.records import Array, Record
from fiefdom.engine.state.codes import NONE, Role
from fiefdom.engine.tables.rulebook import Rulebook

from ..facts import GameFacts, new_settings, record_of

Steps = Annotated[Number, Field(ge=0, le=10**4)]  # of time, or of a city's income
Ratio = Annotated[Number, Field(ge=0, le=100)]


class VeteranParameters(Settings):
    """The defaults were found by search, as in `benchmarks/tune_veteran.py`.

    The manual says what each means.
    """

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


class VeteranV1Parameters(VeteranParameters):
    payback: Ratio = 0.107
    bargain: Steps = 0.443
    founding: Steps = 17.7
    sprint: Steps = 83.9
    army: Ratio = 0.00552
    reach: Steps = 50.3
    escort: Ratio = 4.11
    rams: Ratio = 0.0241
    scouts: Ratio = 0.321
    spying: Ratio = 0.0131
    guard: Ratio = 0.0162
    caution: Ratio = 0.76
    burden: Steps = 4.55
    dread: Ratio = 0.0476
    wariness: Ratio = 0.12
    memory: Steps = 1000
    presence: Ratio = 0.11
    margin: Ratio = 0.0557
    bloodlust: Ratio = 0.668
    fresh: Steps = 0.51
    hold: Steps = 0.0312


class Veteran(Record):
    params: Annotated[VeteranParameters, record_of(VeteranParameters)]
    facts: GameFacts
    # What a nation is expected to field until it has been seen, or NONE.
    usual_attacker: Annotated[Array[int], np.int64, MAX_NATIONS]
    usual_defender: Annotated[Array[int], np.int64, MAX_NATIONS]


@lru_cache(maxsize=256)
def prepare_veteran(book: Rulebook, parameters: VeteranParameters) -> NDArray[Any]:
    settings = new_settings(Veteran, book, parameters)
    record, facts = settings[0], settings[0].facts
    for nation, units in enumerate(facts.units):
        record.usual_attacker[nation] = _best(units[Role.ATTACKER], facts.attack_merit)
        record.usual_defender[nation] = _best(units[Role.DEFENDER], facts.defence_merit)
    return settings


def _best(units: int, merit: NDArray[Any]) -> int:
    listed = [unit for unit in range(len(merit)) if units >> unit & 1]
    return max(listed, key=lambda unit: merit[unit], default=NONE)
