"""A view as Python values, for agents that are written to be read.

`view.rivals[2]` is the city that the actions "attack:rival2:..." aim at, and so on for each slot.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..actions.dispatch import WAIT
from ..jit.records import table
from ..round import entries
from ..state.codes import NONE, Mission
from ..state.rows import FIRST_SUPPORT
from ..state.terrain import VOID
from ..tables.rulebook import Rulebook
from ..view.build import ViewRow
from . import values
from .political_values import Politics, read_politics
from .values import City, Intel, KnownCity, Place, optional, place
from .worlds import Worlds


@dataclass(frozen=True)
class Threat:
    """The attacks that are on their way, and the first of them."""

    count: int
    arrival_second: int
    source: Place
    target: Place


@dataclass(frozen=True)
class Sighting(KnownCity):
    """A rival city or an event tile, and what the player's reports say of it."""

    attacks_under_way: int  # from the current city
    attacks_incoming: int  # from it, on any of the player's cities
    attacked_second: int | None  # when the player last attacked it
    attack_won: bool
    hostile_second: int | None  # when it last attacked the player
    intel: Intel | None


@dataclass(frozen=True)
class Holding:
    """Another of the player's cities, or an ally's."""

    place: Place
    points: int
    troop_population: int
    threat: Threat | None


@dataclass(frozen=True)
class March:
    """An army of the current city."""

    mission: str  # "attack", "support", "stationed" or "return"
    target: Place
    arrival_second: int
    population: int
    threat: Threat | None  # to the city that it supports


@dataclass(frozen=True)
class View:
    """What a player sees when choosing an action, as named values."""

    second: int
    player: int
    players_alive: int
    rounds_played: int  # of this step's
    step_rounds: int
    points: int
    city_count: int
    income: int  # an hour, of all resources in all cities
    troop_population: int
    team_points: int  # these two are of the player and any allies
    team_cities: int
    threat: Threat | None  # to any of the player's cities
    last_raid: Intel | None  # the last army to attack the player; without fog, any on their way
    city: City  # the current city
    city_threat: Threat | None
    rivals: tuple[Sighting, ...]
    events: tuple[Sighting, ...]
    hostile: tuple[Sighting, ...]  # one that is out of sight has no owner, nation or points
    own: tuple[Holding, ...]
    allies: tuple[Holding, ...]
    sites: tuple[Place, ...]
    attacks: tuple[March, ...]
    supports: dict[int, March]  # by slot
    legal_actions: tuple[str, ...]
    # These two are empty in a game without terrain.
    terrain: dict[Place, str]  # under the current city and the sites
    routes: dict[Place, float]  # how far the city's armies must walk to each slot
    politics: Politics | None = None  # in a game that has it


def look(worlds: Worlds, index: int, player: int) -> tuple[Any, Any]:
    """A table of one view record, and its mask, for a living player."""
    record = table(ViewRow, 1, sizes=worlds.book.sizes)
    mask = np.empty(len(worlds.book.action_names), np.int8)
    entries.look(worlds.book_of(index).table, worlds.buffers[index], player, record, mask)
    return record, mask


def view_of(worlds: Worlds, index: int, player: int) -> View:
    book, (records, mask) = worlds.book_of(index), look(worlds, index, player)
    record, slots, teams = records[0], book.scenario.slots, book.scenario.has_allies
    allied = record["own"][slots.own : book.rules.friend_slots]
    moving = worlds.table("players")["turns_left"][index, player] > 0
    legal = np.flatnonzero(mask) if moving else [WAIT]
    targets, missions = record["targets"], record["city"]["missions"].tolist()
    sites = record["aims"]["tiles"]["sites"][: slots.sites]
    marches = {
        slot: _read_march(record["marches"][slot], Mission(mission))
        for slot, mission in enumerate(missions)
        if mission != Mission.UNUSED
    }

    def sightings(first: int, count: int) -> tuple[Sighting, ...]:
        rows = _present(targets[first : first + count])
        details = record["target_details"][first:]
        return tuple(_read_sighting(book, *pair) for pair in zip(rows, details, strict=False))

    public = "second", "players_alive", "rounds_played", "step_rounds"
    totals = *public, "player", "points", "income", "troop_population"
    return View(
        **{name: record[name].item() for name in totals},
        city_count=int(record["aims"]["city_count"]),
        team_points=int(record["team_points" if teams else "points"]),
        team_cities=int(record["team_cities"] if teams else record["aims"]["city_count"]),
        threat=_read_threat(record["threat"]),
        last_raid=values.read_intel(book, record["last_raid"], record["raid_details"]),
        city=values.read_city(book, record["city"]),
        city_threat=_read_threat(record["city_threat"]),
        rivals=sightings(0, slots.rivals),
        events=sightings(slots.rivals, book.rules.event_slots),
        hostile=sightings(slots.rivals + book.rules.event_slots, slots.hostile),
        own=tuple(_read_holding(row) for row in _present(record["own"][: slots.own])),
        allies=tuple(_read_holding(row) for row in _present(allied)),
        sites=tuple(place(tile) for tile in sites if tile != NONE),
        attacks=tuple(march for slot, march in marches.items() if slot < FIRST_SUPPORT),
        supports={
            slot - FIRST_SUPPORT: march for slot, march in marches.items() if slot >= FIRST_SUPPORT
        },
        legal_actions=tuple(book.action_names[action] for action in legal),
        terrain=_read_terrain(book, record),
        routes=_read_routes(record),
        politics=read_politics(book, worlds.open(index), player),
    )


def _read_terrain(book: Rulebook, record: Any) -> dict[Place, str]:
    land = record["land"]
    ways = land["ways"][["end", "ground"]][: land["way_count"]].tolist()
    kinds = [(record["city"]["tile"], land["ground"]), *ways]
    return {place(tile): book.terrains[kind - 1] for tile, kind in kinds if kind != VOID}


def _read_routes(record: Any) -> dict[Place, float]:
    land, home = record["land"], record["city"]["tile"]
    ways = land["ways"][["start", "end", "length"]][: land["way_count"]].tolist()
    return {place(end): length for start, end, length in reversed(ways) if start == home}


def _present(rows: Any) -> list[Any]:
    return [row for row in rows if row["tile"] != NONE]


def _read_sighting(book: Rulebook, row: Any, details: Any) -> Sighting:
    return Sighting(
        *values.public_facts(book, row),
        attacks_under_way=int(row["attacks_under_way"]),
        attacks_incoming=int(row["attacks_incoming"]),
        attacked_second=optional(row["attacked_second"]),
        attack_won=bool(row["attack_won"]),
        hostile_second=optional(row["hostile_second"]),
        intel=values.read_intel(book, row["intel"], details),
    )


def _read_threat(row: Any) -> Threat | None:
    count, source, tile, second = row.item()
    return Threat(count, second, place(source), place(tile)) if count else None


def _read_holding(row: Any) -> Holding:
    points, troops = int(row["points"]), int(row["troop_population"])
    return Holding(place(row["tile"]), points, troops, _read_threat(row["threat"]))


def _read_march(row: Any, mission: Mission) -> March:
    second, population = int(row["arrival_second"]), int(row["population"])
    threat = _read_threat(row["threat"])
    return March(mission.name.lower(), place(row["tile"]), second, population, threat)
