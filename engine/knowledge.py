"""Everything that one player knows, as plain Python values. Lists are in order of place or time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fiefdom.engine.imagination.dossier import Dossier, dossier_of
from fiefdom.engine.land.atlas import Atlas
from fiefdom.engine.plain import (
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
from fiefdom.engine.rulebook import Rulebook
from fiefdom.engine.worlds import Worlds

if TYPE_CHECKING:
    from fiefdom.engine.world import World


@dataclass(frozen=True, order=True)
class IncomingAttack:
    arrival_second: int
    source: Place
    target: Place


@dataclass(frozen=True)
class AlliedCity(KnownCity):
    troop_population: int


@dataclass(frozen=True)
class Knowledge:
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
    _dossier: Dossier | None = field(default=None, repr=False, compare=False)  # as records

    def imagine(self, seed: int | None = None) -> "World":
        """A whole world that agrees with this knowledge. The rest is drawn from `seed`."""
        from fiefdom.engine.imagination.building import imagine

        return imagine(self._dossier, seed)


def knowledge_of(worlds: Worlds, index: int, player: int) -> Knowledge:
    """The player's dossier, in plain values."""
    dossier = dossier_of(worlds, index, player)
    book, facts = dossier.book, dossier.facts[0]
    first, size = int(facts["player"]["team"]), int(facts["player"]["team_size"])
    landmarks, team = by_place(dossier.landmarks), range(first, first + size)
    allied = [row for row in landmarks if int(row["owner"]) in team]
    others = [KnownCity(*public_facts(book, r)) for r in landmarks if int(r["owner"]) not in team]
    armies = sorted(dossier.armies, key=lambda row: (place(row["home"]), row["slot"]))
    incoming = (
        IncomingAttack(int(omen["arrival_second"]), place(omen["source"]), place(omen["tile"]))
        for omen in dossier.omens
    )
    return Knowledge(
        second=int(facts["second"]),
        player=player,
        players_alive=int(facts["players_alive"]),
        rounds_played=int(facts["rounds_played"]),
        step_rounds=int(facts["step_rounds"]),
        cities=tuple(read_city(book, row) for row in by_place(dossier.cities)),
        armies=tuple(read_army(book, row, row["home"]) for row in armies),
        incoming=tuple(sorted(incoming)),
        allies=tuple(
            AlliedCity(*public_facts(book, row), int(row["troop_population"])) for row in allied
        ),
        rivals=tuple(city for city in others if city.event is None),
        events=tuple(city for city in others if city.event is not None),
        reports=_reports(dossier),
        terrain=_terrain_in_sight(book, worlds.open(index), dossier.lookouts),
        _dossier=dossier,
    )


def _reports(dossier: Dossier) -> tuple[Report, ...]:
    count, ring = int(dossier.facts["player"]["report_count"][0]), dossier.reports
    numbers = range(max(0, count - len(ring)), count)
    return tuple(read_report(dossier.book, ring[number % len(ring)]) for number in numbers)


def _terrain_in_sight(book: Rulebook, world: Any, lookouts: Iterable[int]) -> dict[Place, str]:
    if not book.scenario.game.terrain:
        return {}
    atlas = Atlas(book, world.ground)
    return atlas.terrain_where(atlas.seen_from(map(place, lookouts)))
