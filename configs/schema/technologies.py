"""The schema of a technology: what it costs and needs, and what it unlocks or changes."""

from typing import Annotated

from pydantic import Field

from .base import (
    Amount,
    Description,
    Distinct,
    Icon,
    Name,
    Named,
    Number,
    Seconds,
    Settings,
)
from .buildings import Level

Bonuses = Named[Annotated[Number, Field(ge=0, le=10)]]


class Unlocks(Settings):
    """What cannot be trained, or upgraded, without the technology."""

    units: Distinct[Name] = []  # cannot be trained without it
    buildings: Distinct[Name] = []  # cannot be upgraded without it


class Boosts(Settings):
    """Bonuses such as 0.1, for a tenth more. Those of several technologies add up."""

    attack: Bonuses = {}  # by unit
    defence: Bonuses = {}  # by unit
    speed: Bonuses = {}  # by unit
    carry: Bonuses = {}  # by unit
    training: Bonuses = {}  # by unit, to its training speed
    production: Bonuses = {}  # by resource
    storage: Bonuses = {}  # by resource


BY_RESOURCE = ("production", "storage")


class Technology(Settings):
    """A node of the research tree."""

    description: Description = ""
    cost: Named[Amount] = {}  # by resource
    seconds: Seconds  # to research it
    requires: Named[Level] = {}  # levels, by building
    after: Distinct[Name] = []  # the technologies that come before it
    unlocks: Unlocks = Unlocks.model_construct()
    boosts: Boosts = Boosts.model_construct()
    icon: Icon | None = None
