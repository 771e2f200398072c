"""Everything that one player knows, as plain Python values. Lists are in order of place or time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from ..tables.rulebook import Rulebook
from .atlas import Atlas
from .determinize.information_set import InformationSet, information_set_of
from .values import (
    Army,
    City,
    KnownCity,
    Place,
    Report,
    by_place,
    place,
    public_facts,
    read_army,
    read_city,
    read_report,
)
from .worlds import Worlds


@dataclass(frozen=True, order=True)
class IncomingAttack:
    arrival_second: int
    source: Place
    target: Place


@dataclass(frozen=True)
class AlliedCity(KnownCity):
    troop_population: int


@dataclass(frozen=True)
class KnownFacts:
    """The fields of `Knowledge`, which is defined beside the `World` that it can make."""

    second: int
    player: int
    players_alive: int
    rounds_played: int  # of this step's
    step_rounds: int
    cities: tuple[City, ...]  # the player's own
    armies: tuple[Army, ...]
    incoming: tuple[IncomingAttack, ...]  # on the team's cities
    allies: tuple[AlliedCity, ...]
    rivals: tuple[KnownCity, ...]
    events: tuple[KnownCity, ...]
    reports: tuple[Report, ...]  # oldest first
    terrain: dict[Place, str] = field(default_factory=dict)  # of the tiles in sight
    _information_set: InformationSet | None = field(
        default=None, repr=False, compare=False
    )  # as records

    @classmethod
    def of(cls, worlds: Worlds, index: int, player: int) -> Self:
        """What a player knows in one of many worlds. Not a stable interface."""
        known = information_set_of(worlds, index, player)
        book, facts = known.book, known.facts[0]
        first, size = int(facts["player"]["team"]), int(facts["player"]["team_size"])
        landmarks, team = by_place(known.landmarks), range(first, first + size)
        allied = [row for row in landmarks if int(row["owner"]) in team]
        others = [
            KnownCity(*public_facts(book, r)) for r in landmarks if int(r["owner"]) not in team
        ]
        armies = sorted(known.armies, key=lambda row: (place(row["home"]), row["slot"]))
        incoming = (
            IncomingAttack(
                int(attack["arrival_second"]), place(attack["source"]), place(attack["tile"])
            )
            for attack in known.attacks
        )
        return cls(
            second=int(facts["second"]),
            player=player,
            players_alive=int(facts["players_alive"]),
            rounds_played=int(facts["rounds_played"]),
            step_rounds=int(facts["step_rounds"]),
            cities=tuple(read_city(book, row) for row in by_place(known.cities)),
            armies=tuple(read_army(book, row, row["home"]) for row in armies),
            incoming=tuple(sorted(incoming)),
            allies=tuple(
                AlliedCity(*public_facts(book, row), int(row["troop_population"])) for row in allied
            ),
            rivals=tuple(city for city in others if city.event is None),
            events=tuple(city for city in others if city.event is not None),
            reports=_reports(known),
            terrain=_terrain_in_sight(book, worlds.open(index), known.lookouts),
            _information_set=known,
        )


def _reports(known: InformationSet) -> tuple[Report, ...]:
    count, ring = int(known.facts["player"]["report_count"][0]), known.reports
    numbers = range(max(0, count - len(ring)), count)
    return tuple(read_report(known.book, ring[number % len(ring)]) for number in numbers)


def _terrain_in_sight(book: Rulebook, world: Any, lookouts: Iterable[int]) -> dict[Place, str]:
    if not book.scenario.game.terrain:
        return {}
    atlas = Atlas(book, world.ground)
    return atlas.terrain_where(atlas.seen_from(map(place, lookouts)))
