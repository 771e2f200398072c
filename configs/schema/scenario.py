"""The schema of a scenario: a game, a map, a number of players and a way to end."""

import hashlib
import json
import math
from itertools import accumulate
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from .. import limits
from ..errors import KeyPath, WrongKeyError
from .base import (
    Description,
    Fraction,
    Name,
    Named,
    Number,
    Seconds,
    Settings,
    Whole,
    count_or,
    limited_to,
    require_known,
)
from .frontier import Frontier
from .game import Game
from .game_checks import check_game
from .map_checks import check_drawn, check_generated
from .seats import Goal, Handicaps, Inactivity, Joining, LearnerSetup, StartingCity
from .terrain import Map

MAX_WORLD_REPORTS = 16 * limits.MAX_PLAYERS  # each takes about 1 kB from the start of a game
LABELS = ("name", "description", "icon", "colour", "rule_features")  # keys that do not affect play

CheckedGame = Annotated[Game, AfterValidator(check_game)]
Positive = Annotated[Whole, Field(ge=1, le=10**9)]
SlotCount = Annotated[Whole, Field(ge=0, le=limits.MAX_SLOTS)]
Distance = Annotated[Number, Field(ge=1, le=limits.MAX_MAP_SIZE)]


class Placement(Settings):
    """Where players start: in rings of blocks around the centre, or mirrored through it."""

    kind: Literal["rings", "mirrored"] = "rings"  # mirrored is for two players or two equal teams
    block_size: Annotated[Whole, Field(ge=2, le=64)] = 5  # in tiles; event tiles use blocks too
    cities_per_block: Positive = 9  # rings: the most players that start in one block
    min_distance: Distance = 6.0  # mirrored: between the two starts
    max_distance: Distance = 8.0  # at least min_distance + 2
    within: Annotated[Whole, Field(ge=1, le=16)] = 2  # mirrored: spread of a team, in tiles


class EndConditions(Settings):
    """The game ends at the first of these. By `conquest`, it ends when one side is left."""

    conquest: bool = True  # one side, of several, is left
    steps: Positive | None = None  # this many have passed; null is no time limit
    players_out: Positive | None = None  # this many are out
    points: Positive | None = None  # a player has this many
    cities_gained: Positive | None = None  # a player has founded and captured this many


class Slots(Settings):
    """How many of each thing a view shows. They set the observation's and action table's size."""

    rivals: Annotated[Whole, Field(ge=1, le=limits.MAX_RIVAL_SLOTS)] = 4  # rival cities
    hostile: SlotCount = 0  # other cities that are attacking the player or lately did
    own: SlotCount = 3  # the player's other cities
    allies: SlotCount = 3  # allied cities; with own, 8 at most
    # open invitations, in a game with alliances
    invitations: Annotated[Whole, Field(ge=0, le=limits.MAX_INVITATIONS)] = 2
    events: SlotCount = 2  # event tiles
    sites: SlotCount = 3  # free tiles to found on
    site_radius: Annotated[Whole, Field(ge=1, le=16)] = 4  # how far away a site may be


class Variants(Settings):
    """Each game draws one of these variants of the game's numbers, as `fiefdom.vary` makes them."""

    count: Annotated[Whole, Field(ge=1, le=limits.MAX_SCENARIOS)]  # how many there are
    spread: Fraction = 0.2  # numbers are multiplied by 1 / (1 + spread) to 1 + spread
    first: Annotated[Whole, Field(ge=0, le=10**15)] = 0  # the seed of the first; the others follow
    reserved: bool = False  # the benchmark's, which `vary` cannot make and no environment plays


def essence(value: Any) -> Any:
    """Settings as plain values, without labels and without what is at its default."""
    if isinstance(value, BaseModel):
        given = {name: essence(item) for name, item in sorted(vars(value).items())}
        fields = type(value).model_fields
        if isinstance(value, Map) and value.drawing:
            given["drawing"] = value.rows
        usual = {
            name: essence(fields[name].get_default(call_default_factory=True)) for name in given
        }
        return {
            name: given[name] for name in given if name not in LABELS and given[name] != usual[name]
        }
    if isinstance(value, dict):
        return {key: essence(item) for key, item in value.items()}
    return [essence(item) for item in value] if isinstance(value, list | tuple) else value


def digest_of(settings: BaseModel) -> str:
    """A hash of all that affects play. A key that a later version adds does not change it."""
    return hashlib.sha256(json.dumps(essence(settings)).encode()).hexdigest()[:16]


class Scenario(Settings):
    """Everything that a world is made from, except its seed."""

    name: str = "custom"
    description: Description = ""
    game: CheckedGame
    players: Annotated[Whole, Field(ge=1, le=limits.MAX_PLAYERS)]  # seats, late joiners included
    map_size: Annotated[Whole, Field(ge=3, le=limits.MAX_MAP_SIZE)]  # tiles along each side
    map: Map = Map.model_construct()
    frontier: Frontier | None = None
    placement: Placement = Placement.model_construct()
    nations: list[Name] | None = None  # one for each seat; null deals them from the seed
    teams: Annotated[list[Positive], limited_to(limits.MAX_TEAMS)] | None = None  # their sizes
    joining: Joining | None = None
    inactivity: Inactivity | None = None
    turns: Literal["simultaneous", "sequential"] = "simultaneous"  # within a step
    step_seconds: Annotated[Seconds, Field(le=10**6)]  # how far the clock moves in a step
    cities_per_step: Annotated[int | str, count_or("all", most=1000)] = 1  # turns of each player
    ending: EndConditions
    slots: Slots = Slots.model_construct()
    fog: bool = True  # false shows every city and army to all, in the same spaces
    variants: Variants | None = None  # null plays the game as it is written
    rule_features: bool = False  # end observations with the game's numbers
    starting_cities: Annotated[Named[StartingCity], limited_to(limits.MAX_STARTING_CITIES)] = {}
    handicaps: Handicaps = {}  # by seat
    goal: Goal | None = None
    learner: LearnerSetup = LearnerSetup.model_construct()

    @property
    def digest(self) -> str:
        """A hash of all that affects play. A key that a later version adds does not change it."""
        return digest_of(self)

    @property
    def sight(self) -> float | None:
        """How far a city sees, in tiles. None is the whole map."""
        return self.game.sight if self.fog else None

    @property
    def block_rings(self) -> int:
        """How many rings of whole blocks fit around the central block."""
        return (self.map_size // self.placement.block_size - 1) // 2

    @property
    def sides(self) -> list[range]:
        """The seats of each team. Without teams, each seat is a side."""
        sizes = self.teams or [1] * self.players
        return [range(end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True)]

    @property
    def team_by_seat(self) -> tuple[int, ...]:
        """Each seat's place in `sides`."""
        return tuple(team for team, seats in enumerate(self.sides) for _ in seats)

    @property
    def has_allies(self) -> bool:
        """Whether a player can have any, as teammates or by an alliance."""
        return bool(self.teams or self.game.alliances)

    @property
    def players_at_start(self) -> int:
        return self.joining.at_start if self.joining else self.players

    @property
    def cities_at_start(self) -> int:
        seats = [city.seat for city in self.starting_cities.values()]
        return self.players_at_start + len(seats) - len(set(seats))

    @property
    def has_generated_map(self) -> bool:
        return bool(self.game.terrain) and self.map.drawing is None and self.frontier is None

    @model_validator(mode="before")
    @classmethod
    def _refuse_keys_of_a_game(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key in Game.model_fields and key not in cls.model_fields:
                raise WrongKeyError((key,), f"is a key of the game, and goes under it: game.{key}")
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.nations is not None:
            require_known("nation", self.nations, self.game.nations, ("nations",))
            if len(self.nations) != self.players:
                raise WrongKeyError(
                    ("nations",), f"lists {len(self.nations)} seats for {self.players} players"
                )
        if (self.ending.players_out or 0) >= self.players:
            raise WrongKeyError(
                ("ending", "players_out"), f"must be under players ({self.players})"
            )
        self._check_teams()
        self._check_attendance()
        self._check_map()
        self._check_reports()
        self._check_event_periods()
        self._check_alliance_periods()
        self._check_setup()
        return self

    def _check_teams(self) -> None:
        if self.has_allies and self.slots.own + self.slots.allies > limits.MAX_SLOTS:
            raise WrongKeyError(
                ("slots", "allies"), f"and slots.own may come to {limits.MAX_SLOTS} together"
            )
        if self.teams is None:
            return
        if self.game.alliances:
            raise WrongKeyError(("teams",), "are alliances for good; set game.alliances to null")
        if len(self.teams) < 2:
            raise WrongKeyError(("teams",), "lists the size of each team, so at least two numbers")
        if sum(self.teams) != self.players:
            raise WrongKeyError(("teams",), f"seat {sum(self.teams)} of {self.players} players")

    def _check_attendance(self) -> None:
        if self.players_at_start > self.players:
            raise WrongKeyError(("joining", "at_start"), f"is above players ({self.players})")
        if self.joining and (self.goal or self.placement.kind == "mirrored"):
            raise WrongKeyError(("joining",), "goes with neither a goal nor mirrored placement")
        for name, city in self.starting_cities.items():
            if self.players_at_start <= city.seat < self.players:
                raise WrongKeyError(("starting_cities", name, "seat"), "joins after the start")
        if not self.inactivity:
            return
        steps = self.inactivity.steps
        if steps.max > 10**9:
            raise WrongKeyError(("inactivity", "steps"), f"must lie between 0 and {10**9:,}")
        if (last := max(self.inactivity.seats or [0])) >= self.players:
            raise WrongKeyError(
                ("inactivity", "seats"), f"seats are 0 to {self.players - 1}, not {last}"
            )

    def _check_frontier(self, frontier: Frontier) -> None:
        frontier.check(self.game, self.players, self.map_size)
        clashes: dict[KeyPath, object] = {
            ("map", "drawing"): self.map.drawing is not None,
            ("map", "starts"): self.map.starts,
            ("placement", "kind"): self.placement.kind == "mirrored",
        }
        for path, clashing in clashes.items():
            if clashing:
                raise WrongKeyError(path, "cannot go with 'frontier', which places players itself")
        if self.cities_at_start > self.players_at_start:
            raise WrongKeyError(("starting_cities",), "with 'frontier' a seat starts with one city")

    def _check_map(self) -> None:
        if self.frontier:
            self._check_frontier(self.frontier)
            return
        if not self.game.terrain and essence(self.map):
            raise WrongKeyError(("map",), "needs a game that lists types under 'terrain'")
        if self.map.drawing is not None:
            check_drawn(self.game, self.map, self.map_size, self.players, self.cities_at_start)
            return
        if self.has_generated_map:
            check_generated(self.game, self.map)
        if self.placement.kind == "mirrored":
            self._check_mirrored()
        else:
            self._check_rings()

    def _check_setup(self) -> None:
        if self.goal and self.players != 2:
            raise WrongKeyError(("goal",), f"is for games of 2 players, not of {self.players}")
        self._check_seat(("goal", "seat"), self.goal.seat if self.goal else None)
        self._check_seat(("learner", "seat"), self.learner.seat)
        for seat in self.handicaps:
            self._check_seat(("handicaps", str(seat)), seat)
        for name, city in self.starting_cities.items():
            self._check_seat(("starting_cities", name, "seat"), city.seat)
            for nation in [self.nations[city.seat]] if self.nations else self.game.nations:
                city.check(self.game, nation, ("starting_cities", name))
        if self.cities_at_start > self.map_size**2:
            raise WrongKeyError(("map_size",), f"too small for {self.cities_at_start} cities")

    def _check_seat(self, path: KeyPath, seat: int | None) -> None:
        if (seat or 0) >= self.players:
            raise WrongKeyError(path, f"seats are 0 to {self.players - 1}, not {seat}")

    def _check_mirrored(self) -> None:
        placement = self.placement
        half = self.players // 2
        if self.players != 2 and self.teams != [half, half]:
            raise WrongKeyError(
                ("players",),
                "placement.kind 'mirrored' seats 2 players or 2 equal teams; others use 'rings'",
            )
        if half > (placement.within + 1) ** 2:
            raise WrongKeyError(("placement", "within"), f"is too small for a team of {half}")
        if half > 1 and placement.min_distance <= (apart := math.sqrt(8) * placement.within):
            raise WrongKeyError(
                ("placement", "min_distance"), f"must be above {apart:.3g} to keep the teams apart"
            )
        if self.map.tiles == "hex" and self.map_size % 2:
            raise WrongKeyError(("map_size",), "must be even, for hexes to mirror")
        if placement.max_distance < placement.min_distance + 2:
            raise WrongKeyError(("placement", "max_distance"), "must be min_distance + 2 or more")
        if self.map_size - 1 < placement.min_distance + 2:
            raise WrongKeyError(
                ("map_size",),
                f"too small to start {placement.min_distance:g} tiles apart; "
                f"use {int(placement.min_distance + 3.999)} or more",
            )

    def _check_rings(self) -> None:
        size, per_block = self.placement.block_size, self.placement.cities_per_block
        if per_block > size * size:
            raise WrongKeyError(
                ("placement", "cities_per_block"), f"a block has only {size * size} tiles"
            )
        across = 1
        while across * across * per_block < self.players:
            across += 2
        if self.map_size < across * size:
            raise WrongKeyError(
                ("map_size",), f"too small for {self.players} players; use {across * size} or more"
            )

    def _check_reports(self) -> None:
        most = MAX_WORLD_REPORTS // self.players
        if self.game.caps.reports > most:
            raise WrongKeyError(
                ("game", "caps", "reports"), f"with {self.players:,} players the limit is {most}"
            )

    def _check_event_periods(self) -> None:
        events = self.game.events
        periods: dict[tuple[str, ...], int | None] = {
            ("events", name, "regrow_seconds"): event.regrow_seconds
            for name, event in events.items()
        }
        if events:
            periods["spawning", "period_seconds"] = self.game.spawning.period_seconds
        for path, seconds in periods.items():
            if seconds is not None and seconds < self.step_seconds:
                raise WrongKeyError(
                    ("game", *path), f"is shorter than one step ({self.step_seconds} seconds)"
                )

    def _check_alliance_periods(self) -> None:
        for key in ("invitation_seconds", "notice_seconds") if self.game.alliances else ():
            if getattr(self.game.alliances, key) <= self.step_seconds:
                raise WrongKeyError(
                    ("game", "alliances", key),
                    f"must be longer than one step ({self.step_seconds} seconds), "
                    "or it would run out before the others have a turn",
                )
