"""Everything that one player knows, as plain Python values. Lists are in order of place or time."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from fiefdom.engine import entries
from fiefdom.engine.codes import Mission
from fiefdom.engine.imagination.dossier import Dossier, dossier_of
from fiefdom.engine.land.atlas import Atlas
from fiefdom.engine.layout import open_world
from fiefdom.engine.plain import (
    Army,
    City,
    KnownCity,
    Place,
    Report,
    place,
    public_facts,
    read_army,
    read_city,
    read_report,
)
from fiefdom.engine.reports import oldest_report, report_row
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
    book, buffer = worlds.book_of(index), worlds.settled(index)
    world: Any = open_world(buffer)
    known = np.zeros(len(world.cities), bool)
    entries.find_known(book.table, buffer, player, known)
    rows = sorted(world.cities[known], key=lambda row: place(row["tile"]))
    own = [row for row in rows if row["owner"] == player]
    first, size = (int(world.players[player][key]) for key in ("team", "team_size"))
    team = range(first, first + size)
    allied = [row for row in rows if row["owner"] != player and int(row["owner"]) in team]
    others = [KnownCity(*public_facts(book, row)) for row in rows if int(row["owner"]) not in team]
    count = int(world.players[player]["report_count"])
    numbers = range(oldest_report(book.rules, world, player), count)
    dossier = dossier_of(worlds, index, player)
    incoming = (
        IncomingAttack(int(omen["arrival_second"]), place(omen["source"]), place(omen["tile"]))
        for omen in dossier.omens
    )
    return Knowledge(
        second=int(world.second),
        player=player,
        players_alive=int(world.players_alive),
        cities=tuple(read_city(book, row) for row in own),
        armies=tuple(army for row in own for army in armies_of(book, world, row)),
        incoming=tuple(sorted(incoming)),
        allies=tuple(
            AlliedCity(*public_facts(book, row), int(row["troop_population"])) for row in allied
        ),
        rivals=tuple(city for city in others if city.event is None),
        events=tuple(city for city in others if city.event is not None),
        reports=tuple(
            read_report(book, world.reports[report_row(book.rules, player, number)])
            for number in numbers
        ),
        terrain=_terrain_in_sight(book, world, own + allied),
        _dossier=dossier,
    )


def _terrain_in_sight(book: Rulebook, world: Any, cities: list[Any]) -> dict[Place, str]:
    if not book.scenario.game.terrain:
        return {}
    atlas = Atlas(book, world.ground)
    return atlas.terrain_where(atlas.seen_from(place(row["tile"]) for row in cities))


def armies_of(book: Rulebook, world: Any, city: Any) -> list[Army]:
    rows = city["links"]["armies"][city["missions"] != Mission.UNUSED]
    return [read_army(book, world.armies[row], city) for row in rows]
