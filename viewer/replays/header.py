"""What a replay says of its game, beside the tables. Reading it needs no rule and no schema."""

from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from fiefdom.configs import limits
from fiefdom.configs.errors import WrongKeyError
from fiefdom.configs.schema.base import Name, Number, Seconds, Settings, Whole, require_known
from fiefdom.engine.state.seeds import SEED_RANGE
from fiefdom.engine.tables.rulebook import GameNames

from ..stored_scenario import read

FIRST_HAPPENINGS = 31  # in Fiefdom 1.0
MAX_TURNS = 2**29
MAX_PLAYER_STEPS = 2**26  # the numbers in one series

Count = Annotated[Whole, Field(ge=0)]


class Names(Settings):
    """What the tables' codes stand for."""

    resources: Annotated[list[Name], Field(min_length=1, max_length=limits.MAX_RESOURCES)]
    units: Annotated[list[Name], Field(max_length=limits.MAX_UNITS)]
    buildings: Annotated[list[Name], Field(max_length=limits.MAX_BUILDINGS)]
    nations: Annotated[list[Name], Field(max_length=limits.MAX_NATIONS)]
    events: Annotated[list[Name], Field(max_length=limits.MAX_EVENTS)]
    technologies: Annotated[list[Name], Field(max_length=limits.MAX_TECHNOLOGIES)]
    terrains: Annotated[list[Name], Field(max_length=limits.MAX_TERRAINS)]
    actions: Annotated[list[str], Field(min_length=1, max_length=limits.MAX_ACTIONS)]
    builds: list[list[Name]]  # by nation, its buildings
    words: Annotated[list[Name], Field(max_length=limits.MAX_WORDS, exclude_if=not_)] = []

    def of_game(self) -> GameNames:
        """As the engine's readers take them."""
        return GameNames(**self.model_dump(exclude={"actions"}))

    @model_validator(mode="after")
    def _check_builds(self) -> Self:
        if len(self.builds) != len(self.nations):
            raise WrongKeyError(("builds",), "needs a list for each nation")
        for nation, buildings in enumerate(self.builds):
            require_known("building", buildings, self.buildings, ("builds", nation))
        return self


class Seat(Settings):
    """Who played a seat, and how they stood at the last step."""

    label: str
    agent: str  # its versioned name or its path, with its parameters
    nation: Name
    team: Annotated[Count, Field(lt=limits.MAX_PLAYERS)]  # without teams, the seat
    rank: Annotated[Whole, Field(ge=1, le=limits.MAX_PLAYERS)] | None
    outcome: Annotated[Number, Field(ge=-1, le=1)]
    out_second: Count | None
    illegal_actions: Count
    forfeit: str | None = None  # its cause, in a tournament. All ranks and outcomes allow for it


class Call(Settings):
    """Something that no action stands for, done when `turn` turns had been taken."""

    turn: Count
    second: Count  # as it returned; this places it in a stretch where nobody has a turn


class ExactOrder(Call):
    """Of `World.order`."""

    player: Count
    order: dict[str, Any]


class TurnOrder(Call):
    """An exact order that took its player's turn in the next round, where the action is a wait."""

    mover: Count
    order: dict[str, Any]


class Advance(Call):
    """Of `World.advance`, or one step of a longer call."""

    seconds: Seconds


class Admission(Call):
    """Of `World.add_player`."""

    joiner: Name | None  # the nation that was asked for
    direction: Name | None = None


Intervention = ExactOrder | TurnOrder | Advance | Admission


class Header(Settings):
    scenario: dict[str, Any]  # resolved; a record only, so that the file outlasts the schema
    name: str  # the scenario's
    seed: Annotated[Count, Field(lt=SEED_RANGE)]
    version: str  # of the Fiefdom that played it
    map_size: Annotated[Whole, Field(ge=1, le=limits.MAX_MAP_SIZE)]
    tiles: Literal["square", "hex"]
    step_seconds: Seconds
    sight: Annotated[Number, Field(gt=0, le=2 * limits.MAX_MAP_SIZE)] | None
    report_cap: Annotated[Whole, Field(ge=1, le=limits.MAX_REPORTS)]
    steps: Count
    turns: Annotated[Count, Field(le=MAX_TURNS)]  # of all players, waits too
    ending: Name | None  # None if the game was cut short
    names: Names
    players: Annotated[list[Seat], Field(min_length=1, max_length=limits.MAX_PLAYERS)]
    interventions: list[Intervention]
    cut_at: tuple[Count, Count] | None = None  # in mid-step: the rounds played, of how many
    # How many kinds of journal entry its Fiefdom had. Verifying leaves out those added since.
    happenings: Count = Field(FIRST_HAPPENINGS, exclude_if=lambda count: count == FIRST_HAPPENINGS)
    politics: bool = Field(False, exclude_if=not_)  # without it, the file has no political columns
    absent: frozenset[str] = Field(frozenset(), exclude=True)  # each "table.column" added since

    @property
    def fog(self) -> bool:
        return self.scenario.get("fog") is not False

    @property
    def has_alliances(self) -> bool:
        """Whether they can form and break, so that there is a league table."""
        return self.politics and bool(read(self.scenario, "game.alliances", {}))

    @model_validator(mode="after")
    def _check_players(self) -> Self:
        nations = [seat.nation for seat in self.players]
        require_known("nation", nations, self.names.nations, ("players",))
        if self.steps * len(self.players) > MAX_PLAYER_STEPS:
            raise ValueError(f"steps times players pass the limit of {MAX_PLAYER_STEPS:,}")
        return self
