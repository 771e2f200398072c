"""The bot's parameters, and what it works out from them and the game before play begins."""

from enum import IntEnum
from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray

from fiefdom.configs.schema.base import Fraction, Settings
from fiefdom.engine.jit.records import Array, Record
from fiefdom.engine.state.codes import NONE
from fiefdom.engine.tables.rulebook import Rulebook

from ..facts import GameFacts, new_settings, record_of
from ..veteran.settings import Ratio, Steps, Veteran, VeteranParameters, prepare_veteran


class Style(IntEnum):
    LOYAL = 0
    OPPORTUNIST = 1
    LONE = 2


class Meaning(IntEnum):
    """The words that it knows, if the game has them under these names."""

    PEACE = 0
    HELP = 1
    STRIKE = 2
    FEED = 3


class DiplomatNumbers(Settings):
    courtship: Steps = 60
    ambition: Fraction = 0.3
    tithe: Fraction = 0.6
    vigilance: Ratio = 3
    alarm: Fraction = 0.3
    envy: Ratio = 1.3
    zeal: Ratio = 1.2
    prey: Fraction = 0.6


class DiplomatParameters(DiplomatNumbers):
    """The manual says what each means."""

    style: Literal["loyal", "opportunist", "lone"] = "loyal"


class Diplomat(Record):
    params: Annotated[DiplomatNumbers, record_of(DiplomatNumbers)]
    style: int
    facts: GameFacts
    words: Annotated[Array[int], np.int64, len(Meaning)]  # the game's word for each, or NONE
    # It plays as one of these: usually, on campaign, and in a city with a wonder.
    veteran: Veteran
    zealot: Veteran
    warden: Veteran


@lru_cache(maxsize=256)
def prepare_diplomat(book: Rulebook, parameters: DiplomatParameters) -> NDArray[Any]:
    numbers = DiplomatNumbers(**parameters.model_dump(exclude={"style"}))
    settings, usual = new_settings(Diplomat, book, numbers), VeteranParameters()
    settings["style"] = Style[parameters.style.upper()]
    names = (meaning.name.lower() for meaning in Meaning)
    settings["words"] = [book.words.index(name) if name in book.words else NONE for name in names]
    wary = {
        key: getattr(usual, key) * parameters.vigilance for key in ("guard", "caution", "burden")
    }
    for role, changes in {
        "veteran": {},
        "zealot": {"bloodlust": parameters.zeal},
        "warden": wary,
    }.items():
        settings[role] = prepare_veteran(book, usual.model_copy(update=changes))
    return settings
