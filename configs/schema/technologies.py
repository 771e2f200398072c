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

    units: Distinct[Name] = []
    buildings: Distinct[Name] = []


class Boosts(Settings):
    """Bonuses such as 0.1, for a tenth more. Those of several technologies add up."""

    attack: Bonuses = {}  # by unit
    defence: Bonuses = {}
    speed: Bonuses = {}
    carry: Bonuses = {}
    training: Bonuses = {}
    production: Bonuses = {}  # by resource
    storage: Bonuses = {}


BY_RESOURCE = ("production", "storage")


class Technology(Settings):
    """A node of the research tree."""

    description: Description = ""
    cost: Named[Amount] = {}
    seconds: Seconds
    requires: Named[Level] = {}
    after: Distinct[Name] = []
    unlocks: Unlocks = Unlocks.model_construct()
    boosts: Boosts = Boosts.model_construct()
    icon: Icon | None = None
