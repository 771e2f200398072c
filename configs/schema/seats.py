"""The keys about seats: uneven starts, handicaps, a goal, the learner, joining and stopping."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from .. import limits
from ..errors import KeyPath, WrongKeyError
from .base import (
    Amount,
    Distinct,
    Fraction,
    Named,
    Number,
    Settings,
    Whole,
    limited_to,
    require_known,
)
from .buildings import Level
from .game import Game, Range
from .numerals import check_quantity


def _amount_form(value: Any) -> str:
    return "[range]" if isinstance(value, dict | Range) else "[exact]"


Drawn = Annotated[
    Annotated[Amount, Tag("[exact]")] | Annotated[Range, Tag("[range]")],
    Discriminator(_amount_form),
]
SeatNumber = Annotated[Whole, Field(ge=0)]
SeatCount = Annotated[Whole, Field(ge=1, le=limits.MAX_PLAYERS)]


def bounds(amount: int | Range) -> tuple[int, int]:
    """The least and the most that a `Drawn` amount can be."""
    return (amount.min, amount.max) if isinstance(amount, Range) else (amount, amount)


class StartingCity(Settings):
    """A seat's first entry sets up the city that placement gives it. Each further one adds a city.

    What is left out is as the game has it.
    """

    seat: SeatNumber  # its owner
    levels: Named[Level] = {}  # by building; those above start_level are points
    stock: Named[Drawn] = {}  # by resource: a number, or a range to draw from
    troops: Named[Drawn] = {}  # by unit, likewise; they may overfill its housing
    within: Annotated[Whole, Field(ge=1, le=16)] = 2  # most tiles from the seat's first city

    def check(self, game: Game, nation: str, path: KeyPath) -> None:
        """Refuse what a city of `nation` could not have."""
        buildings = game.buildings_of(nation)
        require_known(f"building of {nation}", self.levels, buildings, (*path, "levels"))
        require_known("resource", self.stock, game.resources, (*path, "stock"))
        require_known(f"unit of {nation}", self.troops, game.units_of(nation), (*path, "troops"))
        for name, level in self.levels.items():
            lowest, highest = buildings[name].lowest_level, buildings[name].max_level
            highest -= game.wonder is not None and name == game.wonder.building  # or it has won
            if not lowest <= level <= highest:
                raise WrongKeyError(
                    (*path, "levels", name), f"has levels {lowest} to {highest}, not {level}"
                )
        people = sum(bounds(n)[1] * game.units[unit].population for unit, n in self.troops.items())
        if people > limits.MAX_POPULATION:
            raise WrongKeyError(
                (*path, "troops"), f"are {people:,} people; the limit is {limits.MAX_POPULATION:,}"
            )


class Handicap(Settings):
    """An advantage or a burden for one seat, which all players know of."""

    # times what its cities produce, before upkeep; to the nearest 0.001
    income: Annotated[Number, Field(ge=0.01, le=limits.MAX_HANDICAP)] = 1.0


def _keyed_by_seat(entries: Any) -> Any:
    for key in entries if isinstance(entries, Mapping) else ():
        if not re.fullmatch("0|[1-9][0-9]{0,8}", str(key)):
            raise WrongKeyError((str(key),), "is no seat; seats are numbers, counted from 0")
    return entries


Handicaps = Annotated[
    dict[int, Handicap],
    BeforeValidator(_keyed_by_seat),
    limited_to(limits.MAX_PLAYERS),
    AfterValidator(lambda entries: dict(sorted(entries.items()))),
]


class Goal(Settings):
    """One seat's score, set against a par, decides the game in place of points."""

    seat: SeatNumber  # whose score counts; the game must have two players
    score: Literal["points", "income", "loot", "kills_in_defence", "captures"]  # income is hourly
    par: Annotated[Number, Field(gt=0), BeforeValidator(check_quantity)]  # a higher score wins


class LearnerSetup(Settings):
    """Who trains or is evaluated where, and against whom, unless the caller says otherwise."""

    seat: SeatNumber | None = None  # of a learner or an evaluated agent; null is each in turn
    opponents: Annotated[list[str], Field(min_length=1)] = ["rule"]  # specs of built-in bots
    # With "telescoping", the default rewards of an episode sum to its outcome.
    shaping: Literal["discounted", "telescoping"] = "discounted"


class Joining(Settings):
    """The first `at_start` seats begin the game. The others join in order of seat.

    Without `every_steps`, only `World.add_player` admits them.
    """

    at_start: SeatCount  # how many seats begin the game
    every_steps: Annotated[Whole, Field(ge=1, le=10**9)] | None = None  # between joins
    at_once: SeatCount = 1  # how many join each time


class Inactivity(Settings):
    """With this `chance`, the player in each of `seats` stops some `steps` after they start."""

    chance: Fraction = 1.0  # that a player stops
    steps: Range  # how long after they start
    seats: Annotated[Distinct[SeatNumber], limited_to(limits.MAX_PLAYERS)] | None = None  # or all
    caretaker: str | None = None  # the spec of a built-in bot that takes over
