"""Everything that one player knows, as Python values: from a live world, or from a replay."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ..tables.rulebook import GameNames
from . import values
from .atlas import Atlas
from .determinize.information_set import InformationSet, information_set_of
from .political_values import Politics, read_politics
from .values import Army, City, KnownCity, Place, Report, as_mappings, by_place, place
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
    incoming: tuple[IncomingAttack, ...]  # on their own and their allies' cities
    allies: tuple[AlliedCity, ...]
    rivals: tuple[KnownCity, ...]
    events: tuple[KnownCity, ...]
    reports: tuple[Report, ...]  # oldest first
    terrain: dict[Place, str] = field(default_factory=dict)  # of the tiles in sight
    # These two are empty unless the scenario has `fog: false`.
    other_cities: tuple[City, ...] = ()  # the allies, rivals and events, in full
    other_armies: tuple[Army, ...] = ()  # all that are not the player's
    politics: Politics | None = None  # in a game that has it
    _information_set: InformationSet | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, worlds: Worlds, index: int, player: int) -> Self:
        """What a player knows in one of many worlds. Not a stable interface."""
        known = information_set_of(worlds, index, player)
        book, facts, ring = known.book, known.facts[0], as_mappings(known.reports)
        count, terrain = int(facts["player"]["report_count"]), {}
        reports = (ring[number % len(ring)] for number in range(max(0, count - len(ring)), count))
        if book.terrains:
            atlas = Atlas(book, np.asarray(worlds.open(index).ground))
            terrain = atlas.terrain_where(atlas.seen_from(map(place, known.team_tiles)))
        return cls(
            second=int(facts["second"]),
            player=player,
            players_alive=int(facts["players_alive"]),
            rounds_played=int(facts["rounds_played"]),
            step_rounds=int(facts["step_rounds"]),
            cities=tuple(values.read_city(book, row) for row in by_place(known.cities)),
            armies=tuple(read_armies(book, known.armies)),
            incoming=read_incoming(known.attacks),
            **read_others(book, as_mappings(known.others), known.alliance),
            reports=tuple(values.read_report(book, row) for row in reports),
            terrain=terrain,
            other_cities=tuple(values.read_city(book, row) for row in by_place(known.open_cities)),
            other_armies=tuple(read_armies(book, known.open_armies)),
            politics=read_politics(book, worlds.open(index), player, known.politics),
            _information_set=known,
        )


def read_armies(names: GameNames, rows: Iterable[Any]) -> list[Army]:
    """From records whose `home` is a tile."""
    ordered = sorted(rows, key=lambda row: (place(row["home"]), row["slot"]))
    return [values.read_army(names, row, row["home"]) for row in ordered]


def read_incoming(rows: Iterable[Any]) -> tuple[IncomingAttack, ...]:
    attacks = (
        IncomingAttack(int(row["arrival_second"]), place(row["source"]), place(row["tile"]))
        for row in rows
    )
    return tuple(sorted(attacks))


def read_others(names: GameNames, rows: Iterable[Any], team: Container[int]) -> dict[str, Any]:
    """The `allies`, `rivals` and `events` among the cities in sight that are not the player's."""
    allies, others = [], []
    for row in by_place(rows):
        if int(row["owner"]) in team:
            allies.append(
                AlliedCity(*values.public_facts(names, row), int(row["troop_population"]))
            )
        else:
            others.append(KnownCity(*values.public_facts(names, row)))
    return {
        "allies": tuple(allies),
        "rivals": tuple(city for city in others if city.event is None),
        "events": tuple(city for city in others if city.event is not None),
    }
