"""The keys that let players come and go: late joiners, and those who stop playing."""

from typing import Annotated

from pydantic import Field

from . import limits
from .game import Range
from .schema import Distinct, Fraction, Settings, Whole, limited_to
from .setups import SeatNumber

SeatCount = Annotated[Whole, Field(ge=1, le=limits.MAX_PLAYERS)]


class Joining(Settings):
    """The first `at_start` seats begin the game. The others join in order of seat.

    Without `every_steps`, only `World.add_player` admits them.
    """

    at_start: SeatCount
    every_steps: Annotated[Whole, Field(ge=1, le=10**9)] | None = None
    at_once: SeatCount = 1


class Inactivity(Settings):
    """With this `chance`, the player in each of `seats` stops some `steps` after they start."""

    chance: Fraction = 1.0
    steps: Range
    seats: Annotated[Distinct[SeatNumber], limited_to(limits.MAX_PLAYERS)] | None = None
    caretaker: str | None = None
